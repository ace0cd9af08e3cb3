"""People, samples and the event log: storage, encryption, migrations and backup."""
