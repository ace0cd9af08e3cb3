"""The user's choices, typed and saved."""

import hashlib
import hmac
import json
import os
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Literal, get_args, get_origin

from iris_desktop.errors import IrisError
from iris_desktop.files import config_folder, replacing

Strictness = Literal["standard", "strict", "strictest"]
Theme = Literal["system", "light", "dark"]
LensPosition = Literal["top", "bottom", "left", "right"]

DEFAULT_CONSENT = (
    "I agree that pictures of my eyes, and patterns computed from them, are stored in order to recognise me. "
    "I can ask for them to be deleted at any time."
)
MIN_PIN_LENGTH = 4


class SettingsError(IrisError):
    pass


def settings_file() -> Path:
    return config_folder() / "settings.json"


def _pin_digest(pin: str, salt: bytes) -> str:
    return hashlib.scrypt(pin.encode(), salt=salt, n=2**14, r=8, p=1).hex()


@dataclass
class Settings:
    strictness: Strictness = "standard"
    theme: Theme = "system"
    lens: LensPosition = "top"
    sounds: bool = False
    fill_light: bool = False
    consent: str = DEFAULT_CONSENT
    log_days: int = 90
    camera: str = ""  # the key of the camera last used
    camera_controls: dict[str, dict[str, float]] = field(default_factory=dict)  # by camera key
    best_diameters: dict[str, float] = field(default_factory=dict)  # iris size in pixels, by camera key; 0: none works
    pin: str = ""  # salt and digest
    pin_failures: int = 0

    @classmethod
    def load(cls) -> "Settings":
        path = settings_file()
        if not path.exists():
            return cls()
        try:
            saved = dict(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise SettingsError(f"The settings in {path} cannot be read ({error}). Mend or delete the file.") from error
        known = {one.name: one.type for one in fields(cls) if one.name in saved}
        for name, kind in known.items():
            choice = get_origin(kind) is Literal
            if not (saved[name] in get_args(kind) if choice else type(saved[name]) is (get_origin(kind) or kind)):
                raise SettingsError(f"The settings in {path} have a wrong value for '{name}': {saved[name]!r}.")
        if saved.get("log_days", 1) < 1:
            raise SettingsError(f"The settings in {path} must keep events for at least one day.")
        return cls(**{name: saved[name] for name in known})

    def save(self) -> None:
        try:
            with replacing(settings_file()) as file:
                file.write(json.dumps(asdict(self), indent=2).encode())
        except OSError as error:
            raise SettingsError(f"Cannot save the settings in {settings_file()}: {error.strerror}.") from error

    def set_pin(self, pin: str) -> None:
        if len(pin) < MIN_PIN_LENGTH or not (pin.isascii() and pin.isdecimal()):
            raise SettingsError(f"A PIN is at least {MIN_PIN_LENGTH} digits.")
        salt = os.urandom(16)
        self.pin, self.pin_failures = f"{salt.hex()}:{_pin_digest(pin, salt)}", 0

    def pin_is(self, pin: str) -> bool:
        salt, _, digest = self.pin.partition(":")
        return hmac.compare_digest(_pin_digest(pin, bytes.fromhex(salt)), digest)
