"""Key slots. Each wraps the gallery's one data key under a secret kept outside the gallery."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

lazy import keyring
lazy import keyring.errors

from iris_desktop.files import APPLICATION, config_folder, replacing
from iris_desktop.gallery.records import GalleryError, LockedGalleryError, new_id
from iris_desktop.gallery.sealing import KEY_BYTES, Seal, SealError, checked_passphrase, key_from_passphrase

SlotKind = Literal["file", "keychain", "passphrase"]


@dataclass(frozen=True)
class KeySlot:
    id: str
    kind: SlotKind
    wrapped: bytes


def key_file(slot_id: str) -> Path:
    return config_folder() / "keys" / f"{Path(slot_id).name}.key"


def _wrap(kind: SlotKind, slot_id: str, secret: bytes, data_key: bytes) -> KeySlot:
    return KeySlot(slot_id, kind, Seal(secret).close(data_key, f"key_slots/{slot_id}"))


def passphrase_slot(data_key: bytes, passphrase: str) -> KeySlot:
    slot_id = new_id()
    return _wrap("passphrase", slot_id, key_from_passphrase(checked_passphrase(passphrase), slot_id.encode()), data_key)


def file_slot(data_key: bytes) -> KeySlot:
    slot_id, secret = new_id(), os.urandom(KEY_BYTES)
    with replacing(key_file(slot_id)) as file:
        file.write(secret)
    return _wrap("file", slot_id, secret, data_key)


def station_slot(data_key: bytes) -> KeySlot:
    """A slot in the system keychain, or in a file where the system has no keychain. A locked keychain is an error."""
    slot_id, secret = new_id(), os.urandom(KEY_BYTES)
    try:
        keyring.set_password(APPLICATION, slot_id, secret.hex())
        kept = keyring.get_password(APPLICATION, slot_id)
    except keyring.errors.NoKeyringError:
        return file_slot(data_key)
    except Exception as error:  # keyring lets the system's own errors through, such as Windows' `pywintypes.error`
        raise GalleryError(
            f"The system keychain is locked or refused the key ({error}). Unlock it and try again."
        ) from error
    if kept != secret.hex():  # a keychain that is switched off takes anything, and keeps nothing
        return file_slot(data_key)
    return _wrap("keychain", slot_id, secret, data_key)


def _keychain_secret(slot: KeySlot) -> bytes:
    try:
        secret = keyring.get_password(APPLICATION, slot.id)
    except Exception as error:  # as in `station_slot`
        raise GalleryError("the system keychain is locked or not running") from error
    if secret is None:
        raise GalleryError("its key is not in this user's keychain")
    return bytes.fromhex(secret)


def _unwrap(slot: KeySlot, passphrase: str | None) -> bytes:
    try:
        if slot.kind == "file":
            secret = key_file(slot.id).read_bytes()
        elif slot.kind == "keychain":
            secret = _keychain_secret(slot)
        elif passphrase is None:
            raise GalleryError("no passphrase was given")
        else:
            secret = key_from_passphrase(passphrase, slot.id.encode())
        return Seal(secret).open(slot.wrapped, f"key_slots/{slot.id}")
    except OSError as error:
        raise GalleryError(f"its key file {key_file(slot.id)} is missing or unreadable") from error
    except SealError, ValueError:
        wrong = "the passphrase" if slot.kind == "passphrase" else f"the key in the {slot.kind}"
        raise GalleryError(f"{wrong} is wrong") from None


def unlock(slots: Sequence[KeySlot], passphrase: str | None) -> tuple[bytes, SlotKind]:
    """The data key and the kind of slot that gave it. Slots that need no one's help are tried first."""
    reasons = []
    for slot in sorted(slots, key=lambda slot: slot.kind):
        try:
            return _unwrap(slot, passphrase), slot.kind
        except GalleryError as error:
            reasons.append(str(error))
    recoverable = any(slot.kind == "passphrase" for slot in slots)
    message = f"The gallery cannot be unlocked: {'; '.join(dict.fromkeys(reasons)) or 'it has no key slot'}."
    raise (LockedGalleryError if recoverable else GalleryError)(message)
