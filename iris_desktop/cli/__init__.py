"""The `iris-desktop` command."""
