"""Scores a mask against a reference, and writes such scores as CSV."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from iris_desktop.arrays import Mask
from iris_desktop.errors import IrisError
from iris_desktop.files import check_replaceable, replacing, starts_with

SCORES = {"iou": "IoU", "precision": "precision", "recall": "recall", "e1": "E1", "e2": "E2"}
COLUMNS = ("file", "frame", *SCORES)
ENCODING = "utf-8-sig"  # spreadsheets need the mark
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

type Scores = dict[str, float | None]


def overlap(mask: Mask, reference: Mask) -> float:
    """Intersection over union; 1 if both are empty."""
    union = int(np.count_nonzero(mask | reference))
    return int(np.count_nonzero(mask & reference)) / union if union else 1.0


def mask_scores(mask: Mask, reference: Mask) -> Scores:
    """E1 and E2 are NICE.I's: the share of pixels that differ, and the mean of the two kinds of error's rates.

    Precision is None for an empty mask, and recall for an empty reference.
    """
    ours, theirs, both = (int(np.count_nonzero(part)) for part in (mask, reference, mask & reference))
    extra, missed = ours - both, theirs - both
    return {
        "iou": overlap(mask, reference),
        "precision": both / ours if ours else None,
        "recall": both / theirs if theirs else None,
        "e1": (extra + missed) / mask.size,
        "e2": (extra / max(1, mask.size - theirs) + missed / max(1, theirs)) / 2,
    }


def mean_scores(rows: Sequence[Scores]) -> Scores:
    defined = {name: [value for row in rows if (value := row[name]) is not None] for name in SCORES}
    return {name: mean(values) if values else None for name, values in defined.items()}


def describe_scores(scores: Scores) -> str:
    known = {name: value for name in SCORES if (value := scores[name]) is not None}
    return ", ".join(f"{SCORES[name]} {value:.{4 if name in ('e1', 'e2') else 3}f}" for name, value in known.items())


def check_table(path: Path) -> None:
    check_replaceable(path, "an earlier table of scores", starts_with(f"{','.join(COLUMNS)}\r\n".encode(ENCODING)))


def _inert(file: str) -> str:
    """The same path, in a form that no spreadsheet takes for a formula."""
    return os.path.join(".", file) if file.startswith(FORMULA_STARTS) else file


def write_table(path: Path, rows: Sequence[dict[str, Any]]) -> None:
    check_table(path)
    writer = csv.DictWriter(text := io.StringIO(), COLUMNS, extrasaction="ignore")
    writer.writeheader()
    writer.writerows({**row, "file": _inert(row["file"])} for row in rows)
    try:
        with replacing(path) as file:
            file.write(text.getvalue().encode(ENCODING, "replace"))
    except OSError as error:
        raise IrisError(f"Cannot write {path}: {error.strerror}.") from error
