from iris_desktop.gallery.records import Event, Person, Sample

PASSPHRASE = "correct horse"


def add(gallery, name, samples=2):
    person = Person(name)
    made = [
        Sample(f"crop of {name}".encode() * 300, {"side": "left"}, {"v": f"template of {name}".encode()})
        for _ in range(samples)
    ]
    with gallery.edit() as edit:
        edit.add_person(person)
        edit.add_samples(person.id, made)
        edit.log(Event("enrolled", person.id))
    return person


def delete(gallery, person):
    with gallery.edit() as edit:
        edit.delete_person(person.id)


def contents(gallery):
    people = {person: sorted(gallery.samples(person.id), key=lambda sample: sample.id) for person in gallery.people()}
    return people, list(gallery.events())
