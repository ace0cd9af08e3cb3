"""The guided set-up's steps: find a picture, enrol yourself, see your name, and follow the dot."""

from collections.abc import Callable
from concurrent.futures import Executor
from enum import Enum, auto
from functools import partial

from iris_desktop.codes import Evidence, Reason, Sign
from iris_desktop.gallery.records import Person
from iris_desktop.workflows.enrolment_draft import EnrolmentDraft, Stage
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.outcome import Decision


class Step(Enum):
    CAMERA = auto()
    ENROL = auto()
    NAME = auto()
    CHALLENGE = auto()
    DONE = auto()


class SetUp:
    """For one thread. Slow work takes effect when `collect` is next called."""

    def __init__(self, executor: Executor, need_cache: Callable[[], GalleryCache]) -> None:
        self._new_draft = partial(EnrolmentDraft, executor, need_cache)
        self.step, self.draft = Step.CAMERA, self._new_draft()
        self.person: Person | None = None  # whoever is setting up, once they are enrolled
        self.evidence: Evidence | None = None  # that has named them
        self.followed = False

    @property
    def can_go_on(self) -> bool:
        if self.step == Step.ENROL:
            return self.draft.can_capture
        return self.step != Step.NAME or self.evidence is not None

    def go_on(self) -> None:
        if self.step == Step.ENROL:
            self.draft.start_capture()
        elif self.can_go_on and self.step != Step.DONE:
            self.step = Step(self.step.value + 1)

    def collect(self) -> None:
        """Samples are saved unseen. Someone who is enrolled already goes on as who they are."""
        draft = self.draft
        draft.collect()
        if self.step != Step.ENROL:
            return
        if draft.stage == Stage.SAVED or draft.known_as:
            self.step, self.person, self.draft = Step.NAME, draft.known_as or draft.person, self._new_draft()
        elif not draft.failed:
            draft.save()

    def observe(self, decision: Decision) -> None:
        if self.person and decision.person and decision.person.id == self.person.id:
            self.evidence = decision.evidence
            self.followed |= decision.sign_of_life == Sign.CHALLENGE
        if self.step == Step.CHALLENGE and (self.followed or Reason.CHALLENGE_FAILED in decision.reasons):
            self.step = Step.DONE
