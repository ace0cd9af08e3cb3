"""Every method's ranking of the gallery. These are shown beside the decision and never make it."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from itertools import islice

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.gallery.records import Person
from iris_desktop.matching.fusion import Policy, Verdict
from iris_desktop.matching.matchers import Codes
from iris_desktop.matching.threshold import region_threshold, threshold
from iris_desktop.methods import colour_pdf, eye_region, hamming, wavelet_scan
from iris_desktop.methods.catalogue import COLOUR_PDF, EYE_REGION, IRIS_CODE, METHODS, WAVELET_SCAN, Method
from iris_desktop.methods.wavelet_scan import Network
from iris_desktop.parallel import Inline
from iris_desktop.pipeline.view import Sighting
from iris_desktop.workflows.gallery_cache import GalleryCache

WHOLE_GALLERY = 300  # people; in a larger gallery the papers' methods rank only the matchers' short lists
SHORT_LIST = 20
NETWORK_PEOPLE = 12  # beyond this, ten hidden units rank worse than the plain distance, which then stands in

type Ranking = list[tuple[Person, float]]  # closest first, with distances


@dataclass(frozen=True)
class _Features:
    people: tuple[str, ...]
    owners: Array  # per sample, its person's place in `people`
    values: Array


@dataclass(frozen=True)
class ColourScore:
    """A face against one person's samples, or against a held reference."""

    key: str  # unlike a name, unique
    label: str
    divergences: Array  # per channel; with both eyes in view, their mean
    pdfs: Array  # of the sample nearest to the first eye

    @property
    def mean(self) -> float:
        return float(colour_pdf.mean_rule(self.divergences))


@dataclass(frozen=True)
class Standing:
    """How near one matcher comes to naming anyone. Unlike a distance, a higher score is more alike."""

    needed: float  # for a name, in this gallery
    best: tuple[tuple[Person, float], ...]  # highest first; empty if the matcher has nothing to read


def standings(verdict: Verdict, cache: GalleryCache, count: int) -> dict[str, Standing]:
    """By method, for the matchers that may name someone at the gallery's strictness."""
    extent = cache.extent
    scored = {IRIS_CODE.name: (threshold(extent.iris_templates, cache.strictness), verdict.iris_ranking)}
    if Policy(cache.strictness).region_names:
        scored[EYE_REGION.name] = region_threshold(extent.people), verdict.region_ranking
    found = {}
    for name, (needed, ranking) in scored.items():
        best = [(cache.people.get(key), score) for key, score in islice(ranking.items(), count)]
        found[name] = Standing(needed, tuple((person, score) for person, score in best if person))
    return found


def colour_score(key: str, label: str, eyes: Sequence[Sighting], samples: Array) -> ColourScore:
    divergences = colour_pdf.divergences(np.stack([sighting.pdfs for sighting in eyes]), samples)
    nearest = colour_pdf.mean_rule(divergences).argmin(1)
    return ColourScore(key, label, divergences[np.arange(len(eyes)), nearest].mean(0), samples[nearest[0]])


class Ranker:
    """For one thread at a time."""

    def __init__(self, cache: GalleryCache, trainer: Executor | None = None) -> None:
        """With a `trainer`, the wavelet network trains there and plain distance stands in meanwhile."""
        self._cache, self._trainer = cache, trainer or Inline()
        self._edition = -1
        self._features: dict[str, _Features] = {}
        self._network: Future[Network] | None = None

    def _load(self, method: Method, people: tuple[str, ...]) -> _Features:
        if method.name not in self._features or self._features[method.name].people != people:
            rows = self._cache.gallery.templates(people, method.version)
            places = {person: place for place, person in enumerate(people)}
            owners = np.array([places[person] for _, person, _ in rows], int)
            self._features[method.name] = _Features(people, owners, method.stack([template for _, _, template in rows]))
        return self._features[method.name]

    def _trained(self, features: _Features) -> Network | None:
        if self._network is None:
            self._network = self._trainer.submit(wavelet_scan.fixed_length_network, features.values, features.owners)
        return self._network.result() if self._network.done() else None

    def _distances(self, method: Method, eyes: Sequence[Sighting], people: tuple[str, ...], by_network: bool) -> Array:
        """Per person: each eye's nearest sample, averaged over the eyes."""
        features, nearest = self._load(method, people), np.full((len(people), len(eyes)), np.inf)
        if len(features.owners):
            probes = np.stack([method.features(sighting.eye) for sighting in eyes])
            by_network = by_network and method is WAVELET_SCAN and 1 < len(people) <= NETWORK_PEOPLE
            if by_network and (network := self._trained(features)):
                nearest[network.classes] = 1 - network.outputs(wavelet_scan.fixed_length_features(probes)).T
            else:
                np.minimum.at(nearest, features.owners, method.distances(probes, features.values).T)
        return np.asarray(nearest.mean(1))

    def search(self, eyes: Sequence[Sighting]) -> Verdict:
        """With the iris code however poor it is, so that there is always something to show."""
        return self._cache.search([Codes(sighting.code, sighting.codes.region) for sighting in eyes])

    def rank(
        self,
        eyes: Sequence[Sighting],
        methods: Sequence[str] = tuple(METHODS),
        verdict: Verdict | None = None,
        by_network: bool = True,
    ) -> dict[str, Ranking]:
        """`verdict` saves a search, if `search` has just given it.

        Without `by_network`, plain distance ranks the wavelet scan, and scikit-learn's 90 MB are not loaded.
        """
        cache = self._cache
        if self._edition != cache.edition:
            if self._network:
                self._network.cancel()
            self._edition, self._features, self._network = cache.edition, {}, None
        verdict = verdict or self.search(eyes)
        by_matcher = {
            IRIS_CODE.name: [(float(hamming.distance(score)), key) for key, score in verdict.iris_ranking.items()],
            EYE_REGION.name: [
                (float(eye_region.distance(score)), key) for key, score in verdict.region_ranking.items()
            ],
        }
        likeliest = {key for scored in by_matcher.values() for _, key in scored[:SHORT_LIST]}
        everyone = list(cache.people.values()) if cache.extent.people <= WHOLE_GALLERY else None
        enrolled = likeliest if everyone is None else {person.id for person in everyone if not person.expected}
        people = tuple(sorted(enrolled))
        rankings = {}
        for name in methods:
            if name in by_matcher:
                scored = by_matcher[name]
            else:
                distances = self._distances(METHODS[name], eyes, people, by_network)
                scored = sorted(zip(distances.tolist(), people, strict=True))
            rankings[name] = [
                (person, value) for value, key in scored if value < np.inf and (person := cache.people.get(key))
            ]
        return rankings

    def colour_samples(self, person: Person) -> Array | None:
        """The PDFs of someone in the last ranking."""
        features = self._features[COLOUR_PDF.name]
        own = (
            features.values[features.owners == features.people.index(person.id)] if person.id in features.people else []
        )
        return np.asarray(own) if len(own) else None
