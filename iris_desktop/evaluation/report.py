"""Lays out an evaluation for reading."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from iris_desktop.debugging.drawing import close_up
from iris_desktop.debugging.mask_files import Colour
from iris_desktop.debugging.references import References, view_of
from iris_desktop.evaluation.document import Photo, Plot, Report, Table
from iris_desktop.evaluation.layouts import read_data_set
from iris_desktop.evaluation.metrics import FIXED_FMRS, pairs_needed
from iris_desktop.evaluation.protocol import evaluate
from iris_desktop.methods.catalogue import METHODS
from iris_desktop.progress import Progress, silently
from iris_desktop.workers import in_workers

RATES = {
    "eer": "EER",
    "fnmr_at_fmr_0.01": "FNMR at 1% FMR",
    "fnmr_at_fmr_0.001": "at 0.1%",
    "fnmr_at_fmr_0.0001": "at 0.01%",
}
OPEN_SET_RATES = ("named_rightly", "matched_by_iris", "named_wrongly", "strangers_named")
PAIRS = ("own pairs", "other pairs")
MAX_DUPLICATES = 50  # in the table; the JSON has them all
CLOSE_UP_SIDE = 240  # pixels


def percent(figure: dict[str, float] | None) -> str:
    return (
        "–"
        if figure is None
        else "{:.1f} ({:.1f}–{:.1f})".format(*(100 * figure[key] for key in ("value", "low", "high")))
    )


def _rate_cells(result: dict[str, Any] | None) -> list[str]:
    result = result or {}
    return [
        *(f"{result.get(key, 0):,}" for key in ("genuine_pairs", "impostor_pairs")),
        *("too few" if key in result and result[key] is None else percent(result.get(key)) for key in RATES),
        "–" if result.get("d_prime") is None else f"{result['d_prime']:.2f}",
    ]


def _pairs_note(data: dict[str, Any]) -> str:
    needed = ", ".join(f"{pairs_needed(fmr):,}" for fmr in FIXED_FMRS)
    return (
        f"{'A random sample of the' if data['pairs_sampled'] else 'All'} pairs, counted each way round. "
        f"The three FNMRs need {needed} pairs of different eyes. "
        "A picture with no eye found is a rejection. Rank 1 is against each eye's first picture."
    )


def _duplicates(duplicates: list[dict[str, Any]]) -> list[Table]:
    rows = [
        [
            " and ".join(one["eyes"]),
            str(one["pictures"]),
            f"{one['distance']:.3f}",
            " and ".join(Path(file).name for file in one["files"]),
        ]
        for one in duplicates[:MAX_DUPLICATES]
    ]
    title, header = f"Likely duplicate identities: {len(duplicates)}", ["eyes", "pictures", "distance", "closest pair"]
    note = "These labels have irises that match each other. The rates below still count them as different eyes."
    return [Table(title, header, rows, note)] if rows else []


def _tables(data: dict[str, Any]) -> list[Table]:
    open_set, methods = data["open_set"], data["methods"]
    reasons = ", ".join(f"{reason} {count}" for reason, count in data["reasons"].items())
    masked = f" Pictures read under a given mask: {data['given_masks']:,}." if data["given_masks"] else ""
    splits = [
        [f"{METHODS[name].title}, {kind}, {part}", *_rate_cells(figures)]
        for name, result in methods.items()
        for kind, parts in result["splits"].items()
        for part, figures in parts.items()
    ]
    return [
        Table(
            "Pictures",
            ["pictures", "eyes", "failure to acquire, %", "unusable, %", "reasons"],
            [
                [
                    str(data["pictures"]),
                    str(data["eyes"]),
                    percent(data["failure_to_acquire"]),
                    percent(data["unusable"]),
                    reasons,
                ]
            ],
            f"Brackets hold 95% intervals from resampling eyes.{masked}",
        ),
        *_duplicates(data["likely_duplicates"]),
        Table(
            "Methods, %",
            ["method", "rank 1", *PAIRS, *RATES.values(), "d′"],
            [
                [METHODS[name].title, percent(result["rank_1"]), *_rate_cells(result)]
                for name, result in methods.items()
            ],
            _pairs_note(data),
        ),
        Table(
            "Open set at the default threshold, %",
            ["eyes enrolled", "named rightly", "by the iris", "named wrongly", "strangers named"],
            [
                [
                    str(open_set["enrolled_eyes"]),
                    *(percent(open_set[key]) for key in OPEN_SET_RATES),
                ]
            ],
            "By the iris code and the eye region, as no other method may name anyone. "
            f"Every second eye is enrolled from one picture; iris threshold {open_set['threshold']:.3f}.",
        ),
        Table(
            "Splits, %",
            ["method and pairs", *PAIRS, *RATES.values(), "d′"],
            splits,
            "Size and lightness are the probe's.",
        ),
    ]


def _photo_of(masks: References | None, pair: dict[str, Any]) -> Photo:
    return Photo(
        f"{Path(pair['probe']).name} and {Path(pair['gallery']).name}: {pair['distance']:.3f}",
        np.hstack([close_up(view_of(pair[side], masks), CLOSE_UP_SIDE) for side in ("probe", "gallery")]),
    )


def _worst_pairs(data: dict[str, Any], key: str, masks: References | None) -> list[Photo]:
    return list(in_workers(partial(_photo_of, masks), data["methods"]["iris-code"][key]))


def _plots(data: dict[str, Any], masks: References | None) -> dict[str, list[Plot | Photo]]:
    results = {METHODS[name].title: result for name, result in data["methods"].items()}
    det = {
        title: (np.maximum(result["det"]["fmr"], 1 / result["impostor_pairs"]).tolist(), result["det"]["fnmr"])
        for title, result in results.items()
    }
    cmc = {title: (range(1, len(result["cmc"]) + 1), result["cmc"]) for title, result in results.items()}
    spreads = {title: result["distributions"] for title, result in results.items()}
    return {
        "Curves": [
            Plot("Detection error trade-off", "false match rate", "false non-match rate", det, log_x=True),
            Plot("Cumulative match characteristic", "rank", "share of probes", cmc),
        ],
        "Score distributions": [
            Plot(
                title,
                "distance",
                "share of pairs",
                {kind: (spread["edges"][1:], spread[kind]) for kind in ("genuine", "impostor")},
            )
            for title, spread in spreads.items()
        ],
        "Least alike pairs of one eye, by iris code": [*_worst_pairs(data, "worst_genuine", masks)],
        "Most alike pairs of different eyes, by iris code": [*_worst_pairs(data, "worst_impostor", masks)],
    }


def evaluation_report(
    folder: Path, progress: Progress = silently, mask_folder: Path | None = None, iris_class: Colour | None = None
) -> Report:
    entries = read_data_set(folder)
    masks = References(mask_folder, [entry.file for entry in entries], iris_class) if mask_folder else None
    if masks:
        masks.require_any()
    data = {"folder": str(folder), **evaluate(entries, progress, masks)}
    return Report(f"Evaluation of {folder.resolve().name}", data, _tables(data), _plots(data, masks))
