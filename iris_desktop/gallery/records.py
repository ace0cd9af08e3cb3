"""What a gallery holds. Templates are opaque, versioned bytes here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any
from uuid import uuid4

from iris_desktop.errors import IrisError

MAX_NAME_LENGTH = 200  # characters


class GalleryError(IrisError):
    pass


class MissingGalleryError(GalleryError):
    pass


class LockedGalleryError(GalleryError):
    """No key at hand opens the gallery, but a passphrase would."""


class UnknownPersonError(GalleryError):
    def __init__(self, person_id: str) -> None:
        super().__init__(f"Nobody in the gallery has the ID {person_id}.")


def new_id() -> str:
    return str(uuid4())


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise GalleryError("A person needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise GalleryError(f"A name can have at most {MAX_NAME_LENGTH} characters.")
    return name


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    id: str = field(default_factory=new_id)
    reference: str = ""  # the operator's own ID for them, such as a badge number
    expires: str | None = None  # ISO date of the last day on which they are named
    consent: str | None = None  # the text that they agreed to
    enrolled: str = field(default_factory=now)

    @property
    def expired(self) -> bool:
        return self.expires is not None and date.fromisoformat(self.expires) < date.today()


@dataclass(frozen=True)
class Sample:
    """One picture of one eye."""

    crop: bytes  # an encoded image
    details: Mapping[str, Any]  # circles, side and camera
    templates: Mapping[str, bytes | None]  # by version; None where that version could not be made
    id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Event:
    kind: str  # enrolled, deleted, match, no_match or unusable
    person_id: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    time: str = field(default_factory=now)
    id: str = field(default_factory=new_id)
