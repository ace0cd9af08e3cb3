"""The wavelet paper's protocol and Figures 12 to 14, on CASIA v2 or any set with 20 pictures an eye."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.capture.pictures import read_picture
from iris_desktop.evaluation.document import Plot, Report, Table
from iris_desktop.evaluation.layouts import DataSetError, read_data_set
from iris_desktop.methods import wavelet_scan as wavelet
from iris_desktop.methods.catalogue import WAVELET_SCAN
from iris_desktop.methods.pca import principal_axes
from iris_desktop.methods.wavelet_scan import PAPER_LEVEL, PAPER_THRESHOLD, Network
from iris_desktop.pipeline.view import view_still
from iris_desktop.progress import Progress, silently
from iris_desktop.segmentation.operator_only import segment_by_operator
from iris_desktop.workers import in_workers

CLASSES, PICTURES, TRAINING = 7, 20, 100
CLASS_CHOICES, SEEDS, FOLDS = 5, 2, 3
LEVELS = (6, 7, 8, 9, 10, 11, 12)
THRESHOLDS = (0, 300, PAPER_THRESHOLD, 1000, 1500, 2000, 2500, 3000, 3500, 4000)
TUNED_LEVELS, TUNED_DROPS = (6, 8, 10), (0.0, 0.1, 0.5)  # the second: shares of coefficients under the threshold

PUBLISHED = {  # error in per cent
    "MWPD, level 10, threshold 309.5": 0.0,
    "MWPD, level 10, threshold 300": 0.7,
    "MWPD, level 6, threshold 309.5": 5.7,
    "SWPD, level 7": 32.7,
    "SWPD, level 11": 3.6,
}
TUNED, FIXED = "MWPD, level and threshold chosen on training data", "Fixed-length variant"


@dataclass(frozen=True)
class _Split:
    classes: Array  # of the 140 pictures
    train: Array
    seed: int

    def errors(self, answers: Array) -> tuple[float, float]:
        """Per cent wrong among the test pictures, and among all."""
        wrong = answers != self.classes
        return 100 * float(np.delete(wrong, self.train).mean()), 100 * float(wrong.mean())

    def run(self, features: Array) -> tuple[float, float]:
        return self.errors(Network(features[self.train], self.classes[self.train], self.seed).classify(features))

    def mistakes_in_validation(self, features: Array, limit: float) -> int:
        """Among the training pictures, each held out once. Counting stops when there are more than `limit`."""
        wrong = 0
        for fold in range(FOLDS):
            held, rest = self.train[fold::FOLDS], np.delete(self.train, np.s_[fold::FOLDS])
            inputs = _narrowed(features, rest)
            network = Network(inputs[rest], self.classes[rest], self.seed)
            wrong += int((network.classify(inputs[held]) != self.classes[held]).sum())
            if wrong > limit:
                break
        return wrong


def _narrowed(features: Array, train: Array) -> Array:
    """Without the directions in which the training pictures do not differ, where a network has nothing to learn."""
    if features.shape[1] <= TRAINING:
        return features
    axes = principal_axes(features[train] - features[train].mean(0))
    return features @ axes if axes.size else features


def _tuned(split: _Split, nodes: dict[int, Array]) -> tuple[int, float]:
    """The level and threshold that validate best; the lowest, if several do."""
    fewest, chosen = np.inf, (0, 0.0)
    for level in sorted(TUNED_LEVELS, reverse=True):  # the quickest to train come first, and cut the rest short
        for drop in TUNED_DROPS:
            threshold = float(np.quantile(nodes[level][split.train], drop)) if drop else 0.0
            wrong = split.mistakes_in_validation(wavelet.scan(nodes[level], threshold), fewest)
            fewest, chosen = min((fewest, chosen), (wrong, (level, threshold)))
    return chosen


def _mwpd(level: int, threshold: float) -> str:
    return f"MWPD, level {level}, threshold {threshold:g}"


def _vectors(file: str) -> tuple[Array, Array]:
    """The paper's vector, and the variant's, which is blank if no eye is found."""
    picture = read_picture(file)
    eyes = view_still(picture).eyes
    fixed = WAVELET_SCAN.features(eyes[0].eye) if eyes else np.zeros(WAVELET_SCAN.stored.shape, np.float32)
    return wavelet.iris_vector(picture, segment_by_operator(picture)), fixed


def _trial(job: tuple[list[tuple[Array, Array]], int]) -> dict[str, Any]:
    vectors, seed = job
    rng = np.random.default_rng(seed)
    dealt = rng.permuted(np.arange(len(vectors)).reshape(CLASSES, PICTURES), axis=1).T.ravel()  # each class in turn
    split = _Split(np.repeat(np.arange(CLASSES), PICTURES), np.sort(dealt[:TRAINING]), seed)
    cut, fixed = wavelet.cut_to_shortest([paper for paper, _ in vectors]), np.array([variant for _, variant in vectors])
    nodes = {0: cut}
    for level in range(max(*LEVELS, *TUNED_LEVELS)):
        nodes[level + 1] = wavelet.approximation(nodes[level], 1)
    errors = {f"SWPD, level {level}": split.run(nodes[level]) for level in LEVELS}

    def after_scan(level: int, threshold: float) -> tuple[float, float]:
        scanned = wavelet.scan(nodes[level], threshold)
        unchanged = level in LEVELS and np.array_equal(scanned, nodes[level])
        return errors[f"SWPD, level {level}"] if unchanged else split.run(scanned)

    for setting in {*((level, PAPER_THRESHOLD) for level in LEVELS), *((PAPER_LEVEL, one) for one in THRESHOLDS)}:
        errors[_mwpd(*setting)] = after_scan(*setting)
    level, threshold = _tuned(split, nodes)
    errors[TUNED] = after_scan(level, threshold)
    network = wavelet.fixed_length_network(fixed[split.train], split.classes[split.train], seed)
    errors[FIXED] = split.errors(network.classify(wavelet.fixed_length_features(fixed)))
    return {
        "seed": seed,
        "errors": errors,
        "chosen": {"level": level, "threshold": threshold},
        "vector_length": cut.shape[1],
        "share_under_paper_threshold": float(np.mean(np.abs(nodes[PAPER_LEVEL]) <= PAPER_THRESHOLD)),
    }


def _plots(mean: dict[str, list[float]]) -> list[Plot]:
    def curves(label: str, xs: tuple[float, ...], names: list[str]) -> dict[str, Any]:
        return {
            f"{label}, {part}": (xs, [mean[name][at] for name in names])
            for at, part in enumerate(("40 test", "all 140"))
        }

    by_level = curves("MWPD", LEVELS, [_mwpd(level, PAPER_THRESHOLD) for level in LEVELS])
    by_threshold = curves("MWPD", THRESHOLDS, [_mwpd(PAPER_LEVEL, threshold) for threshold in THRESHOLDS])
    standard = curves("SWPD", LEVELS, [f"SWPD, level {level}" for level in LEVELS])
    return [
        Plot("Figure 12: MWPD against level", "decomposition level", "error, %", by_level),
        Plot("Figure 13: MWPD against threshold, at level 10", "threshold", "error, %", by_threshold),
        Plot("Figure 14: MWPD and SWPD", "decomposition level", "error, %", by_level | standard),
    ]


def sarhan_report(folder: Path, progress: Progress = silently) -> Report:
    by_eye = defaultdict(list)
    for entry in read_data_set(folder):
        by_eye[entry.eye].append(entry.file)
    eyes = sorted(eye for eye, files in by_eye.items() if len(files) >= PICTURES)
    if len(eyes) < CLASSES:
        raise DataSetError(
            f"This protocol needs {CLASSES} eyes with {PICTURES} pictures each; {folder} has {len(eyes)}."
        )
    rng = np.random.default_rng(0)
    choices = [sorted(rng.choice(eyes, CLASSES, replace=False).tolist()) for _ in range(CLASS_CHOICES)]
    files = sorted({file for choice in choices for eye in choice for file in by_eye[eye][:PICTURES]})
    vectors = dict(zip(files, progress(in_workers(_vectors, files), len(files), "Reading eyes"), strict=True))
    runs = [(choices[seed // SEEDS], seed) for seed in range(CLASS_CHOICES * SEEDS)]
    jobs = [([vectors[file] for eye in choice for file in by_eye[eye][:PICTURES]], seed) for choice, seed in runs]
    results = progress(in_workers(_trial, jobs), len(jobs), "Training networks")
    trials = [{"classes": choice, **result} for (choice, _), result in zip(runs, results, strict=True)]
    errors = {name: np.array([trial["errors"][name] for trial in trials]) for name in trials[0]["errors"]}
    mean = {name: values.mean(0).tolist() for name, values in errors.items()}

    def table(title: str, names: list[str], note: str = "") -> Table:
        rows = [
            [
                name,
                f"{PUBLISHED[name]:.1f}" if name in PUBLISHED else "–",
                *(f"{value:.1f}" for value in mean[name]),
                f"{errors[name][:, 0].min():.1f} to {errors[name][:, 0].max():.1f}",
            ]
            for name in names
        ]
        return Table(title, ["error, %", "paper", "40 test", "all 140", "test, range"], rows, note)

    dropped = 100 * np.mean([trial["share_under_paper_threshold"] for trial in trials])
    lengths = [trial["vector_length"] for trial in trials]
    note = f"Vectors were cut to {min(lengths):,} to {max(lengths):,} pixels (paper: 29,510). "
    note += f"At level 10, {dropped:.1f}% of coefficients fall under 309.5."
    tables = [
        table("Summary", [*PUBLISHED, TUNED, FIXED], note),
        table(
            "Figures 12 and 14: by level",
            [name for level in LEVELS for name in (_mwpd(level, PAPER_THRESHOLD), f"SWPD, level {level}")],
        ),
        table("Figure 13: by threshold", [_mwpd(PAPER_LEVEL, threshold) for threshold in THRESHOLDS]),
    ]
    data = {"paper": "sarhan", "published": PUBLISHED, "mean_error_test_and_all": mean, "trials": trials}
    return Report(
        f"Sarhan: {CLASS_CHOICES} choices of {CLASSES} classes, {SEEDS} seeds each",
        data,
        tables,
        {"Figures": _plots(mean)},
    )
