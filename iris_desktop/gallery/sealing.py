"""Authenticated encryption of single values, each bound to the place where it is kept."""

import hmac
import json
import os
import unicodedata
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from iris_desktop.gallery.records import GalleryError

KEY_BYTES, NONCE_BYTES = 32, 12
MIN_PASSPHRASE_LENGTH = 8  # characters


class SealError(GalleryError):
    """The value was changed or moved, or the key is another's."""


class Seal:
    def __init__(self, key: bytes) -> None:
        self.key = key
        self._cipher = AESGCM(key)

    def close(self, value: bytes, place: str) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, value, place.encode())

    def open(self, sealed: bytes, place: str) -> bytes:
        try:
            return self._cipher.decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], place.encode())
        except InvalidTag, ValueError, TypeError:
            raise SealError(f"{place} fails its integrity check.") from None

    def signature(self, value: bytes, purpose: str) -> bytes:
        """32 bytes that only a holder of the key can make or recognise."""
        return hmac.digest(hmac.digest(self.key, purpose.encode(), "sha256"), value, "sha256")

    def close_json(self, value: object, place: str) -> bytes:
        return self.close(json.dumps(value).encode(), place)

    def open_json(self, sealed: bytes, place: str) -> Any:
        return json.loads(self.open(sealed, place).decode())


def checked_passphrase(passphrase: str) -> str:
    if len(passphrase) < MIN_PASSPHRASE_LENGTH:
        raise GalleryError(f"A passphrase needs at least {MIN_PASSPHRASE_LENGTH} characters.")
    return passphrase


def key_from_passphrase(passphrase: str, salt: bytes) -> bytes:
    """The cost (128 MiB) is part of the gallery and backup formats. Keyboards differ in how they compose accents."""
    return Scrypt(salt, KEY_BYTES, n=2**17, r=8, p=1).derive(unicodedata.normalize("NFKC", passphrase).encode())
