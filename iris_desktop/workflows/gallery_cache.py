"""A gallery's people and their codes in memory, kept in step with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import batched
from sys import intern
from threading import RLock

from iris_desktop.codes import Evidence
from iris_desktop.gallery.records import GalleryError, Person
from iris_desktop.matching.fusion import Extent, Face, Policy, Verdict
from iris_desktop.matching.matchers import Codes
from iris_desktop.matching.register import USUAL_SEARCHES, VERSIONS, Register
from iris_desktop.pipeline.templates import current_versions, missing_templates
from iris_desktop.progress import Progress, silently
from iris_desktop.settings import Strictness

# SQLAlchemy is slow to import, and the first frame need not wait for it
lazy from iris_desktop.gallery.edits import Edit
lazy from iris_desktop.gallery.store import Changes, Gallery


class GalleryCache:
    """Safe to share between threads."""

    def __init__(self, gallery: Gallery, strictness: Strictness = "standard") -> None:
        self.gallery, self._policy = gallery, Policy(strictness)
        self.people: dict[str, Person] = {}
        self.unreadable: dict[str, str] = {}  # samples with no current code of either matcher, and whose they are
        self.outdated: frozenset[str] = frozenset()  # people who lack some method's current templates
        self.revision = -1  # of the gallery, when last read
        self._stamp: str | None = None  # of that revision
        self.damaged: set[str] = set()  # people in whom a damaged template was met
        self.edition = 0  # rises whenever a search's answer could change, and not for a line in the log
        self._register, self._lock, self._refreshing = Register(), RLock(), RLock()
        self.refresh()

    @property
    def extent(self) -> Extent:
        with self._lock:
            return self._register.extent

    @property
    def strictness(self) -> Strictness:
        return self._policy.strictness

    def set_strictness(self, strictness: Strictness) -> None:
        self._set_policy(replace(self._policy, strictness=strictness))

    def name_only_by(self, evidence: Evidence | None) -> None:
        self._set_policy(replace(self._policy, only=evidence))

    def _set_policy(self, policy: Policy) -> None:
        with self._lock:
            if policy != self._policy:
                self._policy = policy
                self.edition += 1

    def refresh(self) -> None:
        """Take in what has changed, and only that."""
        with self._refreshing:
            revision = self.gallery.revision()
            if self.gallery.stamp(self.revision) != self._stamp:  # another gallery, or another copy, is in its place
                with self._lock:
                    self.people, self.unreadable, self._register, self.revision = {}, {}, Register(), -1
                    self.edition += 1
            if revision != self.revision:
                since = self.revision
                with self.gallery.changes(since, VERSIONS) as changes:
                    self._apply(changes)
                self.damaged |= changes.damaged
                self.outdated |= changes.damaged | self.gallery.owners_lacking(current_versions(), since)
                self.revision, self._stamp = changes.revision, changes.stamp

    def warm_up(self, searches: int = USUAL_SEARCHES) -> None:
        self._register.warm_up(searches)

    @contextmanager
    def checked_edit(self) -> Iterator[Edit]:
        """An edit during which the cache holds all that came before it, so that what a search finds stays true."""
        # Slow work comes first: others wait for an open edit, and a server ends one that stays idle.
        self.refresh()
        with self.gallery.edit() as edit:
            self.refresh()
            yield edit
        self.refresh()

    def _apply(self, changes: Changes) -> None:
        people, removed = dict(changes.people), list(changes.removed_samples)
        with self._lock:
            for key, person in people.items():
                if person is None:
                    self.people.pop(key, None)
                else:
                    self.people[intern(key)] = person
            for sample in removed:
                self._register.remove(sample)
                self.unreadable.pop(sample, None)
            self.edition += bool(people or removed)
        for batch in batched(changes.samples, 2000, strict=False):
            with self._lock:
                self._register.add([(sample, intern(person), templates) for sample, person, templates in batch])
                for sample, person_id, templates in batch:
                    if any(templates.values()):
                        self.unreadable.pop(sample, None)
                    else:
                        self.unreadable[sample] = person_id
                self.edition += 1

    def rebuild(self, progress: Progress = silently) -> None:
        """Make this release's templates where they are lacking. Each person is one commit, so it can be stopped."""
        owners = sorted(self.outdated)
        if not owners:
            return
        for person_id in progress(owners, len(owners), "Rebuilding templates"):
            with self._refreshing:
                self.outdated -= {person_id}  # first, so that a sample which arrives meanwhile puts them back
            try:
                self._rebuild_person(person_id)
            except GalleryError:
                if person_id not in self.damaged:  # one damaged template on a read-only disk must not stop the rest
                    raise
        self.refresh()

    def _rebuild_person(self, person_id: str) -> None:
        made = {sample.id: missing_templates(sample) for sample in self.gallery.samples(person_id)}
        if any(made.values()):
            with self.gallery.edit() as edit:
                for sample_id, templates in made.items():
                    if templates:
                        edit.set_templates(person_id, sample_id, templates)

    def search(self, face: Face, iris_short_list: int | None = None) -> Verdict:
        """The verdict on one face's eyes."""
        with self._lock:
            return self._register.search(face, self._policy, iris_short_list)

    def mirror_images(self, face: Face) -> tuple[str, ...]:
        with self._lock:
            return self._register.mirror_images(face)

    def identify(self, face: Face) -> Verdict:
        """`search`, and for a face that matches nobody, whether a mirror is to blame."""
        verdict = self.search(face)
        return verdict if verdict.matched else replace(verdict, mirrored=bool(self.mirror_images(face)))

    def samples_of(self, person_id: str) -> list[Codes]:
        with self._lock:
            return self._register.samples_of(person_id)

    def evidence_for(self, person_id: str) -> Evidence | None:
        """What this person's samples can name them by."""
        iris, region = person_id in self._register.irises.owners, person_id in self._register.regions.owners
        if iris and region:
            return Evidence.BOTH
        if iris or region:
            return Evidence.IRIS if iris else Evidence.EYE_REGION
        return None


def open_cache(gallery: Gallery, strictness: Strictness, progress: Progress = silently) -> GalleryCache:
    """A cache with every template current, for work that cannot go on while they are rebuilt."""
    cache = GalleryCache(gallery, strictness)
    cache.rebuild(progress)
    return cache
