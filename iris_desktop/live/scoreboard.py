"""The scores on the live panels: rankings once a second, divergences on every frame that is read."""

from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial

from iris_desktop.arrays import Array
from iris_desktop.gallery.records import GalleryError
from iris_desktop.live.controls import Controls
from iris_desktop.methods import wavelet_scan
from iris_desktop.methods.catalogue import COLOUR_PDF, EYE_REGION, IRIS_CODE, WAVELET_SCAN
from iris_desktop.pipeline.analysis import Analysis
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.latest import Latest
from iris_desktop.workflows.ranking import ColourScore, Ranker, Ranking, Standing, colour_score, standings

RANKING_PACE = 1.0  # seconds between rankings of one face
FIRST_PACE = 0.3  # the same until there is one to show, and when an iris comes into reach or leaves it
TOP = 3  # candidates whose divergences are followed
REFERENCE_KEY, REFERENCE_LABEL = "reference", "Held reference"


@dataclass(frozen=True, eq=False)
class Scores:
    """What the panels draw. It never decides anything."""

    pdfs: Array | None = None  # of the subject's first eye
    coefficients: Array | None = None  # its wavelet approximation
    colours: tuple[ColourScore, ...] = ()  # the held reference, then the best candidates
    rankings: dict[str, Ranking] = field(default_factory=dict)
    standings: dict[str, Standing] = field(default_factory=dict)


NO_SCORES = Scores()


@dataclass(frozen=True)
class _Ranked:
    tracks: frozenset[int]
    edition: int
    rankings: dict[str, Ranking]
    standings: dict[str, Standing]
    samples: list[tuple[str, str, Array]]  # id, name and PDFs


class Scoreboard:
    """Scores one source's frames against one gallery."""

    def __init__(self, searcher: Executor, trainer: Executor) -> None:
        self._ranking, self._trainer = Latest[_Ranked | None](searcher), trainer
        self._ranker: Ranker | None = None  # used only on the searcher
        self._ranked: _Ranked | None = None
        self._asked: object = None
        self._asked_at = float("-inf")

    def score(self, analysis: Analysis, cache: GalleryCache | None, controls: Controls) -> Scores:
        eyes = analysis.view.subject
        if not eyes:
            return NO_SCORES
        ranked = self._current_ranking(analysis, cache, controls.method) if cache else None
        against = [(REFERENCE_KEY, REFERENCE_LABEL, controls.reference.pdfs)] if controls.reference else []
        against += ranked.samples if ranked else []
        scan = wavelet_scan.fixed_length_vector(eyes[0].eye.texture)
        return Scores(
            pdfs=eyes[0].pdfs,
            coefficients=wavelet_scan.approximation(scan, wavelet_scan.FIXED_LEVEL),
            colours=tuple(colour_score(key, label, eyes, samples) for key, label, samples in against[:TOP]),
            rankings=ranked.rankings if ranked else {},
            standings=ranked.standings if ranked else {},
        )

    def _current_ranking(self, analysis: Analysis, cache: GalleryCache, method: str) -> _Ranked | None:
        """The last ranking stays on show between two, for as long as the face and the gallery are the same."""
        time, edition = analysis.frame.time, cache.edition
        question = analysis.tracks, edition, method
        asking = question, any(eye.iris for eye in analysis.view.face)
        pace = RANKING_PACE if self._ranked and asking == self._asked else FIRST_PACE
        if cache.extent.people and not self._ranking.busy and time - self._asked_at >= pace:
            self._ranking.ask(question, partial(self._rank, analysis, cache, edition, method))
            self._asked, self._asked_at = asking, time
        ranked = self._ranking.take(question) or self._ranked
        self._ranked = ranked if ranked and ranked.edition == edition and ranked.tracks & analysis.tracks else None
        return self._ranked

    def _rank(self, analysis: Analysis, cache: GalleryCache, edition: int, method: str) -> _Ranked | None:
        """Runs on the searcher."""
        self._ranker = self._ranker or Ranker(cache, self._trainer)
        eyes, face = analysis.view.subject, analysis.view.face
        no_iris = not any(eye.iris for eye in face)  # an unreadable one ranks at random
        verdict = cache.search(face) if face and no_iris else self._ranker.search(eyes)
        try:
            rankings = self._ranker.rank(eyes, verdict=verdict, by_network=method == WAVELET_SCAN.name)
        except GalleryError:  # the gallery's own thread reports it
            return None
        if no_iris:
            verdict = replace(verdict, iris_ranking={})
            if method == IRIS_CODE.name:
                method = EYE_REGION.name if rankings[EYE_REGION.name] else COLOUR_PDF.name
        best = [(person, self._ranker.colour_samples(person)) for person, _ in rankings[method][:TOP]]
        return _Ranked(
            tracks=analysis.tracks,
            edition=edition,
            rankings={name: ranking[:TOP] for name, ranking in rankings.items()},
            standings=standings(verdict, cache, TOP),
            samples=[(person.id, person.name, pdfs) for person, pdfs in best if pdfs is not None],
        )
