"""A report as tables and figures, written as text or as one self-contained HTML page."""

import io
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from operator import methodcaller
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
lazy from matplotlib.figure import Figure  # slow to import

from iris_desktop.arrays import Picture
from iris_desktop.errors import IrisError
from iris_desktop.files import check_replaceable, replacing, starts_with
from iris_desktop.workers import in_workers

STYLE = """body{font:15px/1.45 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 1rem;color:#1b2430}
table{border-collapse:collapse;margin:.5rem 0}
th,td{padding:.3rem .8rem;border-bottom:1px solid #d5dbe3;text-align:right}td+td{white-space:nowrap}
th:first-child,td:first-child{text-align:left}h2{font-size:1.1rem;margin:2rem 0 .2rem}p{margin:.2rem 0;color:#4a5565}
figure{display:inline-block;margin:.4rem;vertical-align:top}figcaption{font-size:.8rem;max-width:500px;overflow-wrap:anywhere}"""
HTML_START = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="iris-desktop">'
JSON_START = '{\n "generator": "iris-desktop"'
LINE_STYLES = ("-", "--", "-.", ":")

_matplotlib = Lock()  # it is not safe for threads


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def text(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = [
            "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip() for line in lines
        ]
        return "\n".join(filter(None, [self.title, self.note, *body]))

    def html(self) -> str:
        rows = [
            [f"<th>{escape(cell)}</th>" for cell in self.header],
            *([f"<td>{escape(cell)}</td>" for cell in row] for row in self.rows),
        ]
        body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
        return f"<h2>{escape(self.title)}</h2><p>{escape(self.note)}</p><table>{body}</table>"


def _figure(kind: str, data: bytes, caption: str) -> str:
    image = f'<img alt="{escape(caption)}" src="data:image/{kind};base64,{b64encode(data).decode()}">'
    return f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>"


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, tuple[Sequence[float], Sequence[float]]]
    log_x: bool = False

    def html(self) -> str:
        with _matplotlib:
            return _figure("svg+xml", self._svg(), self.title)

    def _svg(self) -> bytes:
        figure = Figure((5.2, 3.5))
        figure.subplots_adjust(left=0.14, right=0.97, bottom=0.14, top=0.97)  # a fitted layout would draw it twice
        axes = figure.add_subplot(xlabel=self.x_label, ylabel=self.y_label, xscale="log" if self.log_x else "linear")
        for number, (label, (xs, ys)) in enumerate(self.lines.items()):
            axes.plot(xs, ys, LINE_STYLES[number % len(LINE_STYLES)], label=label, marker="o" if len(xs) < 16 else "")
        axes.grid(alpha=0.3)
        axes.legend(fontsize=8)
        figure.savefig(drawing := io.BytesIO(), format="svg")
        return drawing.getvalue()


@dataclass(frozen=True)
class Photo:
    caption: str
    picture: Picture

    def html(self) -> str:
        return _figure("jpeg", cv2.imencode(".jpg", self.picture)[1].tobytes(), self.caption)


@dataclass(frozen=True)
class Report:
    title: str
    data: dict[str, Any]
    tables: Sequence[Table]
    figures: Mapping[str, Sequence[Plot | Photo]] = field(default_factory=dict)  # by heading

    def text(self) -> str:
        return "\n\n".join([self.title, *(table.text() for table in self.tables)])

    def html(self) -> str:
        parts = [table.html() for table in self.tables]
        drawn = list(in_workers(methodcaller("html"), [one for group in self.figures.values() for one in group]))
        for heading, group in self.figures.items():
            parts += [f"<h2>{escape(heading)}</h2>", *drawn[: len(group)]]
            del drawn[: len(group)]
        title = escape(self.title)
        head = f"{HTML_START}<title>{title}</title><style>{STYLE}</style>"
        return f"{head}<h1>{title}</h1>{''.join(parts)}</html>"

    def write(self, folder: Path) -> Path:
        """Write report.json and report.html, and give the page's path."""
        check_report_folder(folder)
        data = json.dumps({"generator": "iris-desktop", **self.data}, indent=1)
        try:
            for name, content in (("report.json", data), ("report.html", self.html())):
                with replacing(folder / name) as file:
                    file.write(content.encode(errors="replace"))
        except OSError as error:
            raise IrisError(f"Cannot write the report to {folder}: {error.strerror}.") from error
        return folder / "report.html"


def check_report_folder(folder: Path) -> None:
    """A report may replace only an earlier report."""
    for name, start in (("report.json", JSON_START), ("report.html", HTML_START)):
        check_replaceable(folder / name, "an earlier report", starts_with(start.encode()))
