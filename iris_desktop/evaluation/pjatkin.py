"""Tables I to III of the colour paper, on UPOL or any set of left and right eyes named like it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from iris_desktop.arrays import Array
from iris_desktop.capture.pictures import read_picture
from iris_desktop.debugging.annotation import whole_mask
from iris_desktop.evaluation.document import Report, Table
from iris_desktop.evaluation.layouts import DataSetError, read_data_set
from iris_desktop.methods import colour_pdf, pca
from iris_desktop.methods.catalogue import PCA
from iris_desktop.parallel import in_order
from iris_desktop.pipeline.view import view_still
from iris_desktop.progress import Progress, silently
from iris_desktop.workers import in_workers

SPLITS, PICTURES = 100, 3
SIDES, MASKS = ("left", "right"), ("fixed ring", "our mask")

# Recognition rates in per cent, with one and with two training images.
PUBLISHED: dict[str, dict[str, tuple[float, float]]] = {
    "Table I: single channels": {
        "left H": (64.06, 78.13),
        "left S": (75, 87.5),
        "left I": (46.88, 65.63),
        "left Y": (46.88, 65.63),
        "left Cb": (62.5, 78.13),
        "left Cr": (60.16, 75),
        "right H": (78.13, 84.38),
        "right S": (78.13, 85.94),
        "right I": (60.94, 73.44),
        "right Y": (60.94, 73.44),
        "right Cb": (65.63, 78.13),
        "right Cr": (69.53, 81.25),
    },
    "Table II: one eye": {"PCA": (60, 70), "left mean rule": (88.3, 92.2), "right mean rule": (93.8, 98.4)},
    "Table III: both eyes": {
        "both PCA": (60, 70),
        "both correlation and vote": (98.91, 100),
        "both mean rule": (94.5, 100),
    },
}


def _files(folder: Path) -> list[str]:
    """In the order side, person, picture."""
    by_eye = defaultdict(list)
    for entry in read_data_set(folder):
        by_eye[entry.eye.upper()].append(entry.file)
    people = sorted(
        {eye[:-1] for eye in by_eye if all(len(by_eye.get(eye[:-1] + side, ())) >= PICTURES for side in "LR")}
    )
    if len(people) < 2:
        raise DataSetError(
            f"This protocol needs {PICTURES} pictures of each eye, labelled as in UPOL: 001L, 001R and so on."
        )
    return [file for side in "LR" for person in people for file in by_eye[person + side][:PICTURES]]


def _features(file: str, bins: int) -> list[tuple[Array, Array]]:
    """Histograms and the grey iris, under each mask."""
    picture = read_picture(file)
    ring, view = colour_pdf.fixed_ring(picture.shape), view_still(picture)
    grey = PCA.features(view.eyes[0].eye) if view.eyes else np.zeros(PCA.stored.shape, np.float32)
    return [
        (colour_pdf.histograms(picture, ring, bins), pca.grey_vector(picture, ring)),
        (colour_pdf.histograms(picture, whole_mask(view), bins), grey),
    ]


def _trial(
    divergences: Array, correlations: Array, greys: Array, order: Array, training: int
) -> Iterator[tuple[str, Array]]:
    """Each classifier's answers on one split. `order` is side x person x picture, training pictures first."""
    people = order.shape[1]
    colour, alike, grey = [], [], []
    for side, rows in enumerate(order):
        train, test = rows[:, :training].ravel(), rows[:, training:].ravel()
        shape = (len(test), people, training, -1)
        each = divergences[side][np.ix_(test, train)].reshape(shape)
        colour.append(colour_pdf.mean_rule(each).min(2))
        alike.append(correlations[side][np.ix_(test, train)].reshape(shape).max(2)[..., :3])  # H, S and I
        grey.append(pca.distances(greys[side][test], greys[side][train]).reshape(shape[:3]).min(2))
        for channel, name in enumerate(colour_pdf.CHANNELS):
            yield f"{SIDES[side]} {name}", each[..., channel].min(2).argmin(1)
        yield f"{SIDES[side]} mean rule", colour[side].argmin(1)
        yield "PCA", grey[side].argmin(1)
    yield "both mean rule", np.mean(colour, axis=0).argmin(1)
    yield "both PCA", np.mean(grey, axis=0).argmin(1)
    yield "both correlation and vote", colour_pdf.majority_vote(np.concatenate(alike, axis=-1))


def recognition_rates(counts: Array, greys: Array, splits: int = SPLITS) -> dict[str, list[float]]:
    """Per cent right with one and with two training pictures. Inputs are side x (person, picture) x features."""
    pdfs, people = colour_pdf.pdfs(counts), counts.shape[1] // PICTURES
    divergences = np.array([colour_pdf.divergences(side, side) for side in pdfs])
    correlations = np.array([colour_pdf.correlations(side, side) for side in pdfs])
    rng, rates = np.random.default_rng(0), defaultdict[str, list[list[float]]](lambda: [[], []])
    for training in (1, 2):
        truth = np.repeat(np.arange(people), PICTURES - training)
        for _ in range(splits):
            order = rng.permuted(np.tile(np.arange(counts.shape[1]).reshape(people, PICTURES), (2, 1, 1)), axis=2)
            for name, answers in _trial(divergences, correlations, greys, order, training):
                rates[name][training - 1].append(100 * float(np.mean(answers == truth)))
    return {name: [float(np.mean(values)) for values in both] for name, both in rates.items()}


def pjatkin_report(folder: Path, progress: Progress = silently, bins: int = colour_pdf.BINS) -> Report:
    files = _files(folder)
    features = list(progress(in_workers(partial(_features, bins=bins), files), len(files), "Reading eyes"))

    def rates_under(mask: int) -> dict[str, list[float]]:
        counts, greys = (np.array([one[mask][part] for one in features]) for part in (0, 1))
        return recognition_rates(counts.reshape(2, -1, *counts.shape[1:]), greys.reshape(2, -1, greys.shape[1]))

    measured = dict(
        zip(MASKS, progress(in_order(rates_under, range(len(MASKS))), len(MASKS), "Splitting"), strict=True)
    )
    header = ["% right", *(f"{source}, {training}" for training in (1, 2) for source in ("paper", *MASKS))]
    tables = [
        Table(
            title,
            header,
            [
                [
                    name,
                    *(
                        f"{rates[at]:.1f}"
                        for at in (0, 1)
                        for rates in (paper, *(measured[mask][name] for mask in MASKS))
                    ),
                ]
                for name, paper in rows.items()
            ],
        )
        for title, rows in PUBLISHED.items()
    ]
    people = len(files) // (2 * PICTURES)
    data = {
        "paper": "pjatkin",
        "people": people,
        "splits": SPLITS,
        "bins": bins,
        "published": PUBLISHED,
        "measured": measured,
    }
    return Report(
        f"Pjatkin et al.: {people} people, {SPLITS} random splits, 1 and 2 training images, {bins} bins", data, tables
    )
