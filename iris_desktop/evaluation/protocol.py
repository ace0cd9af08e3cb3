"""The evaluation of every method on one labelled set."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import batched
from typing import Any

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.debugging.references import References
from iris_desktop.evaluation import metrics
from iris_desktop.evaluation.layouts import Labelled
from iris_desktop.evaluation.metrics import Pairs
from iris_desktop.evaluation.readings import Reading, read_all
from iris_desktop.evaluation.scoring import Plan, Scores
from iris_desktop.matching.fusion import Face
from iris_desktop.matching.register import Entry, Register
from iris_desktop.matching.threshold import threshold
from iris_desktop.methods.catalogue import IRIS_CODE, METHODS, Method
from iris_desktop.methods.hamming import distance
from iris_desktop.progress import Progress
from iris_desktop.workers import in_workers

CURVE_POINTS, HISTOGRAM_BINS, WORST_PAIRS, MAX_RANK = 200, 60, 4, 20
FACES_AT_ONCE = 64  # searched for in one job


@dataclass(frozen=True)
class _PairedEyes:
    """The eye on each side of every pair, and how often each resample draws each eye."""

    probe: Array
    gallery: Array
    draws: Array

    def pairs(self, distances: Array, chosen: Array | bool = True) -> tuple[Pairs, Pairs]:
        same = self.probe == self.gallery
        genuine, impostor = (
            Pairs.sorted(distances[keep], self.probe[keep].astype(int), self.gallery[keep].astype(int))
            for keep in (chosen & same, chosen & ~same)
        )
        return genuine, impostor

    def rates(self, part: tuple[Array, Array | bool]) -> dict[str, Any] | None:
        """`part` is one method's distances, and which of the pairs count."""
        return metrics.verification(*self.pairs(*part), self.draws)


class _Trial:
    """A set's pictures, and the pairs of them that every method is judged on."""

    def __init__(self, entries: Sequence[Labelled], readings: Sequence[Reading]) -> None:
        self.entries, self.readings = entries, readings
        _, self.first, self.eyes = np.unique([entry.eye for entry in entries], return_index=True, return_inverse=True)
        self.draws = metrics.resampled_eyes(len(self.first))
        self.probes = np.setdiff1d(np.arange(len(entries)), self.first)
        self.plan = Plan(self.eyes, self.first)
        self.probe, self.gallery = self.plan.probe, self.plan.gallery
        eyes = self.eyes.astype(np.min_scalar_type(len(self.first)))
        self.paired = _PairedEyes(eyes[self.probe], eyes[self.gallery], self.draws)
        self.genuine = self.paired.probe == self.paired.gallery

    def splits(self) -> Iterator[tuple[str, str, Array]]:
        sessions = np.unique([entry.session for entry in self.entries], return_inverse=True)[1]
        if sessions.any():
            same = sessions[self.probe] == sessions[self.gallery]
            yield from (("session", "same", same), ("session", "different", ~same))
        for name, unit in (("size", "px"), ("lightness", "grey levels")):
            values = np.array([getattr(reading, name) for reading in self.readings])
            if np.isfinite(values).any():
                edges = np.nanquantile(values, (0, 1 / 3, 2 / 3, 1))
                thirds = np.where(np.isfinite(values), np.searchsorted(edges[1:3], values), -1)[self.probe]
                for third, word in enumerate(("lowest", "middle", "highest")):
                    yield (
                        f"iris {name}",
                        f"{word} third: {edges[third]:.0f} to {edges[third + 1]:.0f} {unit}",
                        thirds == third,
                    )


def _distributions(genuine: Pairs, impostor: Pairs) -> dict[str, list[float]]:
    finite = [pairs.distances[np.isfinite(pairs.distances)] for pairs in (genuine, impostor)]
    edges = np.histogram_bin_edges(np.concatenate(finite), HISTOGRAM_BINS)
    own, others = ((np.histogram(values, edges)[0] / max(1, len(values))).tolist() for values in finite)
    return {"edges": edges.tolist(), "genuine": own, "impostor": others}


def _worst(trial: _Trial, distances: Array, genuine: bool) -> list[dict[str, Any]]:
    rows = np.flatnonzero((trial.genuine == genuine) & (trial.probe < trial.gallery) & np.isfinite(distances))
    worst = rows[np.argsort(-distances[rows] if genuine else distances[rows])[:WORST_PAIRS]]
    files = [entry.file for entry in trial.entries]
    return [
        {"probe": files[trial.probe[row]], "gallery": files[trial.gallery[row]], "distance": float(distances[row])}
        for row in worst
    ]


def _likely_duplicates(trial: _Trial, scores: Scores) -> list[dict[str, Any]]:
    """Pairs of labels whose irises agree well enough for a name, closest first."""
    limit, found = distance(threshold(len(trial.entries))), dict[tuple[str, ...], dict[str, Any]]()
    for row in np.argsort(scores.rival_distances, kind="stable"):
        if scores.rival_distances[row] > limit:
            break
        pair = trial.entries[row], trial.entries[scores.rivals[row]]
        eyes = tuple(sorted(entry.eye for entry in pair))
        closest = {"files": [entry.file for entry in pair], "distance": float(scores.rival_distances[row])}
        found.setdefault(eyes, {"eyes": list(eyes), "pictures": 0, **closest})["pictures"] += 1
    return list(found.values())


def _figures(trial: _Trial, scores: Scores, rates: dict[str, Any] | None, splits: dict[str, Any]) -> dict[str, Any]:
    distances, places, probe_eyes = scores.distances, scores.ranks[trial.probes], trial.eyes[trial.probes]
    genuine, impostor = trial.paired.pairs(distances)
    fmr, fnmr = metrics.error_curve(genuine, impostor)
    points = np.unique(len(fmr) - np.geomspace(1, len(fmr), CURVE_POINTS).astype(int))
    return {
        "rank_1": metrics.share(places == 1, probe_eyes, trial.draws),
        "cmc": [float(np.mean(places <= rank)) for rank in range(1, min(MAX_RANK, len(trial.first)) + 1)],
        **(rates or {}),
        "det": {"fmr": fmr[points].tolist(), "fnmr": fnmr[points].tolist()},
        "distributions": _distributions(genuine, impostor),
        "splits": splits,
        "worst_genuine": _worst(trial, distances, True),
        "worst_impostor": _worst(trial, distances, False),
    }


def _each_methods_figures(trial: _Trial, scores: dict[Method, Scores]) -> dict[str, Any]:
    listed = list(trial.splits())
    choices: list[Array | bool] = [True, *(chosen for _, _, chosen in listed)]
    rates = in_workers(trial.paired.rates, [(own.distances, chosen) for own in scores.values() for chosen in choices])
    figures = {}
    with closing(rates):
        for method, own in scores.items():
            overall, splits = next(rates), dict[str, dict[str, Any]]()
            for kind, name, _ in listed:
                splits.setdefault(kind, {})[name] = next(rates)
            figures[method.name] = _figures(trial, own, overall, splits)
    return figures


def _names(enrolled: Sequence[Entry], faces: Sequence[Face]) -> list[tuple[int, bool]]:
    """The eye that each face is taken for, or -1, and whether the iris said so."""
    register = Register()
    register.add(enrolled)
    return [(int(verdict.person_id or -1), verdict.by_iris) for verdict in map(register.search, faces)]


def _open_set(trial: _Trial) -> dict[str, Any]:
    """The product's own decision, with the first usable picture of every second eye enrolled."""
    entries, enrolled = list[Entry](), dict[int, int]()
    for row, (eye, reading) in enumerate(zip(trial.eyes.tolist(), trial.readings, strict=True)):
        if eye % 2 == 0 and not reading.reasons and enrolled.setdefault(eye, row) == row:
            entries += [(f"{row}/{at}", str(eye), codes.templates()) for at, codes in enumerate(reading.face)]
    rows = np.setdiff1d(np.arange(len(trial.eyes)), list(enrolled.values()))
    faces = [trial.readings[row].face for row in rows.tolist()]
    batches = list(batched(faces, FACES_AT_ONCE, strict=False))
    answers = [answer for batch in in_workers(partial(_names, entries), batches) for answer in batch]
    named, by_iris = np.array(answers).reshape(-1, 2).T
    iris_templates = sum(templates[IRIS_CODE.version] is not None for _, _, templates in entries)
    eyes = trial.eyes[rows]
    known = eyes % 2 == 0
    return {
        "threshold": float(distance(threshold(iris_templates))),
        "enrolled_eyes": len(enrolled),
        "probes_of_enrolled": int(known.sum()),
        "probes_of_strangers": int((~known).sum()),
        "named_rightly": metrics.share((named == eyes)[known], eyes[known], trial.draws),
        "matched_by_iris": metrics.share(((named == eyes) & (by_iris == 1))[known], eyes[known], trial.draws),
        "named_wrongly": metrics.share(((named != eyes) & (named >= 0))[known], eyes[known], trial.draws),
        "strangers_named": metrics.share((named >= 0)[~known], eyes[~known], trial.draws),
    }


def evaluate(entries: Sequence[Labelled], progress: Progress, masks: References | None) -> dict[str, Any]:
    readings = read_all(entries, progress, masks)
    trial = _Trial(entries, readings)
    templates = {method: [reading.templates.get(name) for reading in readings] for name, method in METHODS.items()}
    scores = trial.plan.score(templates, progress)
    return {
        "pictures": len(entries),
        "eyes": len(trial.first),
        "failure_to_acquire": metrics.share(
            np.array([not reading.templates for reading in readings]), trial.eyes, trial.draws
        ),
        "unusable": metrics.share(np.array([bool(reading.reasons) for reading in readings]), trial.eyes, trial.draws),
        "reasons": dict(Counter(reason for reading in readings for reason in reading.reasons)),
        "errors": [
            {"file": entry.file, "error": one.error} for entry, one in zip(entries, readings, strict=True) if one.error
        ],
        "given_masks": masks.found if masks else 0,
        "pairs_sampled": trial.plan.sampled,
        "methods": _each_methods_figures(trial, scores),
        "likely_duplicates": _likely_duplicates(trial, scores[IRIS_CODE]),
        "open_set": _open_set(trial),
    }
