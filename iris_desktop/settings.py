"""The user's choices: a frozen value, validated when read, and changed only under a lock."""

import hashlib
import hmac
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal, Self

import msgspec
lazy from filelock import FileLock, Timeout  # it imports asyncio, which start-up need not wait for

from iris_desktop.errors import IrisError
from iris_desktop.files import config_folder, is_absent, replacing

Strictness = Literal["standard", "strict", "strictest"]
Theme = Literal["system", "light", "dark"]
LensPosition = Literal["top", "bottom", "left", "right"]

DEFAULT_CONSENT = (
    "I agree that pictures of my eyes and of the face around them, from the brows to the cheeks, and patterns computed "
    "from them, are stored in order to recognise me. I can ask for them to be deleted at any time."
)
DEFAULT_NOTICE = (
    "This camera compares your eyes with those of people who have agreed to be enrolled. "
    "No picture of you is kept unless you enrol. The time and result of visits are logged."
)
DEFAULT_NEXT_STEP = "Please see the front desk"
MIN_PIN_LENGTH = 4
MAX_RENEWAL_DAYS = 3660
LOCK_SECONDS = 5.0  # a change holds the lock for one small write

Count = Annotated[int, msgspec.Meta(ge=0)]
Pixels = Annotated[float, msgspec.Meta(ge=0)]
SaltAndDigest = Annotated[str, msgspec.Meta(pattern="^([0-9a-f]{32}:[0-9a-f]{128})?$")]


class SettingsError(IrisError):
    pass


def settings_file() -> Path:
    return config_folder() / "settings.json"


def checked_pin(pin: str) -> str:
    if len(pin) < MIN_PIN_LENGTH or not (pin.isascii() and pin.isdecimal()):
        raise SettingsError(f"A PIN is at least {MIN_PIN_LENGTH} digits.")
    return pin


def _pin_digest(pin: str, salt: bytes) -> str:
    return hashlib.scrypt(pin.encode(), salt=salt, n=2**14, r=8, p=1).hex()


@dataclass(frozen=True)
class Settings:
    """It has no `save`: writing a copy back would undo what another process changed. See `change_settings`."""

    strictness: Strictness = "standard"
    theme: Theme = "system"
    lens: LensPosition = "top"
    sounds: bool = False
    fill_light: bool = False
    consent: str = DEFAULT_CONSENT
    site: str = ""  # the name with which the kiosk greets
    notice: str = DEFAULT_NOTICE  # on privacy, always on the kiosk's screen
    next_step: str = DEFAULT_NEXT_STEP  # for whomever the kiosk cannot let in
    challenge: bool = True  # whether the kiosk and Verify ask for the gaze challenge
    renewal_days: Annotated[int, msgspec.Meta(ge=1, le=MAX_RENEWAL_DAYS)] = 30  # counting today
    welcomed: bool = False  # the guided set-up has been finished or skipped
    camera: str = ""  # the key of the camera last used
    camera_controls: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by camera key
    best_diameters: Mapping[str, Pixels] = field(default_factory=dict)  # of the iris, by camera key; 0: none works
    pin: SaltAndDigest = ""
    pin_failures: Count = 0

    @classmethod
    def load(cls) -> Self:
        path = settings_file()
        try:
            return cls() if is_absent(path) else msgspec.convert(json.loads(path.read_bytes()), cls)
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise SettingsError(f"The settings in {path} cannot be read ({error}). Mend or delete the file.") from error

    def with_camera_control(self, camera_key: str, name: str, value: float | None) -> Self:
        """None makes the control automatic."""
        manual = {other: kept for other, kept in self.camera_controls.get(camera_key, {}).items() if other != name}
        if value is not None:
            manual[name] = value
        return replace(self, camera_controls={**self.camera_controls, camera_key: manual})

    def with_pin(self, pin: str) -> Self:
        salt = os.urandom(16)
        return replace(self, pin=f"{salt.hex()}:{_pin_digest(checked_pin(pin), salt)}", pin_failures=0)

    def pin_is(self, pin: str) -> bool:
        salt, _, digest = self.pin.partition(":")
        return hmac.compare_digest(_pin_digest(pin, bytes.fromhex(salt)), digest)


type Change = Callable[[Settings], Settings]


def setting(**values: object) -> Change:
    """The change that gives these fields these values."""
    return lambda settings: replace(settings, **values)  # type: ignore[arg-type]


def change_settings(change: Change) -> Settings:
    """Read the file, apply the change and write the result, while no other process can. Gives what was saved."""
    path = settings_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=LOCK_SECONDS, mode=0o600):
            changed = msgspec.convert(asdict(change(Settings.load())), Settings)
            with replacing(path) as file:
                file.write(json.dumps(asdict(changed), indent=2).encode())
    except msgspec.ValidationError as error:
        raise SettingsError(f"That setting cannot be saved ({error}).") from error
    except Timeout as error:
        raise SettingsError(f"Another program is holding the settings in {path}. Try again.") from error
    except OSError as error:
        raise SettingsError(f"Cannot save the settings in {path}: {error.strerror}.") from error
    return changed
