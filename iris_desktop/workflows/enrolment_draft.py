"""An enrolment on its way from a typed name to a saved person: the Enrol page's states and rules."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person, checked_person, now
from iris_desktop.logs import presentable
from iris_desktop.messages import advice
from iris_desktop.progress import Progress, silently
from iris_desktop.workflows import enrolment
from iris_desktop.workflows.belonging import UntiedError
from iris_desktop.workflows.from_files import shots_from
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.guided_capture import Capture
from iris_desktop.workflows.latest import Latest, Ticket
from iris_desktop.workflows.shots import RefusedError, Shot

type Shots = tuple[Shot, ...]


class _Checked(NamedTuple):
    shots: Shots
    untied: tuple[Shot, Shot] | None = None


class Stage(Enum):
    DETAILS = auto()
    CAPTURING = auto()
    CHECKING = auto()
    REVIEW = auto()
    SAVING = auto()
    SAVED = auto()


class EnrolmentDraft:
    """One person's details, consent and samples. It is never reused, so its results can reach nobody else's.

    It is for one thread. Slow work runs on the executor, and takes effect when `collect` is next called.
    """

    def __init__(
        self,
        executor: Executor,
        need_cache: Callable[[], GalleryCache],
        existing: Person | None = None,
        replacing: bool = False,
    ) -> None:
        """With an `existing` person, the samples are added to theirs or, if `replacing`, take their place.

        Someone who is only expected is enrolled as a newcomer is, starting from their listed details.
        """
        self.existing, self.replacing = None if existing and existing.expected else existing, replacing
        self.person = existing or Person("")
        self.consent: str | None = None  # the text that was agreed to
        self.stage, self.status = Stage.DETAILS, ""
        self.failed = False  # whether the status tells of a failure
        self.known_as: Person | None = None  # whose eyes these are, if they were refused as enrolled already
        self.shots: Shots = ()
        self.capture: Ticket | None = None  # what the station is asked for
        self._need_cache = need_cache
        self._work = Latest[_Checked](executor)
        self._caveat = ""
        self.untied: tuple[Shot, Shot] | None = None  # eyes that the operator must call one person's before saving

    @property
    def mistake(self) -> str:
        """What is wrong with the details, once there is a name."""
        try:
            if self.person.name:
                checked_person(self.person)
        except IrisError as error:
            return str(error)
        return ""

    @property
    def hint(self) -> str:
        """What the operator has still to do, or should know, before a capture."""
        if not self.person.name:
            return "Type a name to begin."
        if not self.mistake and checked_person(self.person).expired:
            return "That last valid day has passed, so they will get no name until they are renewed."
        return "Read the text out, and tick the box if they agree." if self.consent is None else ""

    @property
    def ready(self) -> bool:
        return bool(self.person.name) and not self.mistake and self.consent is not None

    @property
    def editable(self) -> bool:
        return self.stage not in (Stage.SAVING, Stage.SAVED)

    @property
    def can_capture(self) -> bool:
        return self.ready and self.stage in (Stage.DETAILS, Stage.REVIEW)

    @property
    def can_save(self) -> bool:
        return self.ready and self.stage == Stage.REVIEW

    @property
    def begun(self) -> bool:
        """Whether dropping it would lose anything that the operator did."""
        typed = self.existing is None and bool(self.person.name or self.person.reference)
        return self.editable and (typed or self.consent is not None or self.stage != Stage.DETAILS)

    def describe(self, person: Person) -> None:
        if self.editable and self.existing is None:
            self.person = person

    def agree(self, consent: str | None) -> None:
        if self.editable:
            self.consent = consent

    def start_capture(self) -> None:
        if self.can_capture:
            self._enter(Stage.CAPTURING, "Capturing. Ask them to follow the large text.")
            self.capture = Ticket()

    def stop_capture(self) -> None:
        """Nobody is watching who stands at the camera. Everything else is kept."""
        self.capture = None
        if self.stage == Stage.CAPTURING:
            self._enter(Stage.DETAILS, "The capture was stopped when you left this page.")

    def follow_capture(self, ticket: Ticket | None, capture: Capture, still: bool) -> None:
        """Take in the station's news of the capture that it was given this ticket for."""
        if self.stage != Stage.CAPTURING or ticket != self.capture:
            return
        if capture.stage == "done":
            self._check(lambda: capture.shots, "No sign of life was checked." if still else "")
        elif capture.stage == "failed":
            self._enter(Stage.DETAILS, advice(capture.reasons), failed=True)

    def read_files(self, files: Sequence[str], progress: Progress = silently) -> None:
        if files and self.editable:
            self.capture = None
            self._check(partial(self._shots_in_files, files, progress), "Photos are not checked for a sign of life.")

    def save(self, both_eyes: bool = False) -> None:
        """`both_eyes` is the operator's word on the `untied` pair."""
        if self.can_save and (both_eyes or not self.untied):
            self._enter(Stage.SAVING, "Saving…", self.shots)
            self._work.ask(Stage.SAVING, partial(self._store, both_eyes))

    def collect(self) -> None:
        """Take in finished work, unless the draft has left the stage that asked for it."""
        try:
            checked = self._work.take(self.stage)
        except Exception as error:
            self._fail(presentable(error))
            return
        if checked is None:
            return
        shots, self.untied = checked
        if self.stage == Stage.SAVING:
            self._enter(Stage.SAVED, f"✓ {self.person.name} is saved.")
        else:
            self._enter(Stage.REVIEW, f"Check the samples, then save. {self._caveat}".strip(), shots)

    def _enter(self, stage: Stage, status: str, shots: Shots = (), failed: bool = False) -> None:
        self.stage, self.status, self.shots = stage, status, shots
        self.failed, self.known_as = failed, None

    def _fail(self, error: IrisError) -> None:
        if self.stage == Stage.SAVING:
            self._enter(Stage.REVIEW, f"{self.person.name} is not saved. {error}", self.shots, failed=True)
        else:
            self.capture = None
            self._enter(Stage.DETAILS, f"Nothing was saved. {error}", failed=True)
        self.known_as = error.owner if isinstance(error, RefusedError) else None

    def _check(self, gather: Callable[[], Shots], caveat: str) -> None:
        self._enter(Stage.CHECKING, "Checking the samples…")
        self._caveat = caveat
        self._work.ask(Stage.CHECKING, lambda: self._checked(gather()))

    # These run on the executor, and read only what cannot change meanwhile.

    def _shots_in_files(self, files: Sequence[str], progress: Progress) -> Shots:
        shots = []
        for file in progress(files, len(files), "Reading photos"):
            try:
                shots += shots_from(file, self._need_cache(), liveness=True)
            except IrisError as error:
                raise IrisError(f"{Path(file).name}: {error}") from error
        return tuple(shots)

    def _checked(self, shots: Shots) -> _Checked:
        """They must be of one person, and of nobody else who is enrolled."""
        cache = self._need_cache()
        enrolment.check_unknown(cache, shots, self.existing.id if self.existing else None)
        kept = enrolment.kept_shots(cache, self.existing.id) if self.existing and not self.replacing else []
        try:
            enrolment.choose(shots, kept, both_eyes=False)
        except UntiedError as doubt:
            enrolment.choose(shots, kept, both_eyes=True)
            return _Checked(shots, doubt.pair)
        return _Checked(shots)

    def _store(self, both_eyes: bool) -> _Checked:
        cache = self._need_cache()
        if self.existing:
            enrolment.add_samples(cache, self.existing.id, self.shots, self.replacing, both_eyes)
        else:
            enrolment.enrol(cache, replace(self.person, consent=self.consent, enrolled=now()), self.shots, both_eyes)
        return _Checked(self.shots)


class EnrolmentDesk:
    """The open draft, and those that were put aside while they were being saved."""

    def __init__(self, executor: Executor, need_cache: Callable[[], GalleryCache]) -> None:
        self._new_draft = partial(EnrolmentDraft, executor, need_cache)
        self._aside: list[EnrolmentDraft] = []
        self.draft = self._new_draft()
        self.failures: list[str] = []  # of drafts put aside; they stand until the next person is saved

    def begin(self, existing: Person | None = None, replacing: bool = False) -> None:
        """Drop everything unsaved. A save that is under way goes on."""
        if self.draft.stage == Stage.SAVING:
            self._aside.append(self.draft)
        self.draft = self._new_draft(existing, replacing)

    def collect(self) -> bool:
        """Take in finished work. True if the open draft was saved, in which case a blank one has taken its place."""
        draft = self.draft
        draft.collect()
        if draft.stage == Stage.SAVED:
            self.begin()
            self.draft.status, self.failures = draft.status, []
        for aside in self._aside:
            aside.collect()
        self.failures += [aside.status for aside in self._aside if aside.stage == Stage.REVIEW]
        self._aside = [aside for aside in self._aside if aside.stage == Stage.SAVING]
        return draft.stage == Stage.SAVED
