"""What the operator asks of the station. The window owns this value, and sends a new one at each change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.methods.catalogue import IRIS_CODE
from iris_desktop.pipeline.view import Sighting
from iris_desktop.settings import Settings
from iris_desktop.workflows.latest import Ticket


@dataclass(frozen=True, eq=False)
class Reference:
    """An unsaved snapshot of one face's colours, to compare the live eye with."""

    pdfs: Array  # of each eye

    @classmethod
    def of(cls, eyes: Sequence[Sighting]) -> Self:
        return cls(np.stack([sighting.pdfs for sighting in eyes]))


@dataclass(frozen=True)
class Controls:
    """The defaults are fit for a public place: they show and keep nothing of anyone but the result."""

    claim: str | None = None  # the id of the one person who may be named
    paused: bool = False  # nobody is identified
    scores: bool = False  # whether the gallery is ranked for the panels
    replay: bool = False  # whether the last seconds of video are kept
    reference: Reference | None = None
    method: str = IRIS_CODE.name  # whose best candidates the panels follow
    capture: Ticket | None = None  # each new ticket starts a guided capture, and None ends it
    check: Ticket | None = None  # the same for a camera check
    linger: bool = False  # keeps the demo's visitor in place
    kiosk: bool = False
    challenge: bool = False  # asks for the gaze challenge, whatever the settings

    def need_challenge(self, settings: Settings) -> bool:
        return self.challenge or (settings.challenge and (self.kiosk or self.claim is not None))

    def in_public(self) -> Controls:
        """All that outlasts locking the kiosk. A control added later is dropped unless it is named here."""
        return Controls(claim=self.claim, method=self.method, kiosk=self.kiosk)
