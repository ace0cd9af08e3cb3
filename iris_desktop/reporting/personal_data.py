"""What a person can ask for: a copy of all that is held on them, and a receipt for its deletion."""

import io
import json
import zipfile
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from iris_desktop.codes import EventKind
from iris_desktop.gallery.records import Event, Person, Receipt, Sample
from iris_desktop.reporting.days import local_time
from iris_desktop.reporting.event_log import LOG_SHEET, log_entry
from iris_desktop.reporting.sheets import exporting
lazy from iris_desktop.gallery.store import Gallery

EXPLANATION = """This is everything that an Iris Desktop gallery holds on one person. It is not encrypted.

person.json   Their name, IDs and expiry, and the words that they agreed to.
events.csv    Each line of the log that is about them, in local time.
samples/      The pictures of their eyes. Beside each, a .json file says where the eye lies in the picture and which
              camera took it, and holds the patterns computed from it, in Base64.
"""
BACKUPS_REMAIN = "Backups and exports made before this time are not changed by it."


def _sample_files(stem: str, sample: Sample) -> dict[str, bytes]:
    details: dict[str, Any] = dict(sample.details)
    files = {f"{stem}-iris.jpg": sample.crop}
    if wide := details.get("wide"):
        files[f"{stem}-region.jpg"] = b64decode(wide["picture"])
        details["wide"] = {name: value for name, value in wide.items() if name != "picture"}
    templates = {version: b64encode(made).decode() for version, made in sample.templates.items() if made}
    return files | {f"{stem}.json": json.dumps({**details, "templates": templates}, indent=2).encode()}


def _comment_of(file: IO[bytes]) -> bytes:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment
    except zipfile.BadZipFile:
        return b""


def export_person(gallery: Gallery, person: Person, path: Path) -> dict[str, int]:
    """Write a ZIP file, and log that. Gives the numbers of samples and events in it."""
    samples = gallery.samples(person.id)
    rows = [log_entry(event, {person.id: person}).row for event in gallery.find_events(person_ids=[person.id])]
    files = {
        "README.txt": EXPLANATION.encode(),
        "person.json": json.dumps(asdict(person), indent=2, ensure_ascii=False).encode(errors="backslashreplace"),
        "events.csv": LOG_SHEET.encoded(rows),
    }
    for number, sample in enumerate(samples, 1):
        files |= _sample_files(f"samples/{number}", sample)
    content, mark = io.BytesIO(), f"Iris Desktop: the data of {person.id}".encode()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = mark
        for name, data in files.items():
            archive.writestr(name, data)
    with exporting(path, "an earlier export of this person", lambda file: _comment_of(file) == mark) as file:
        file.write(content.getvalue())
    with gallery.edit() as edit:
        edit.log(Event(EventKind.EXPORTED, person.id, {"exported": "One person's data"}))
    return {"samples": len(samples), "events": len(rows)}


def receipt_record(receipt: Receipt) -> dict[str, object]:
    person = receipt.person
    return {
        "id": person.id,
        "deleted": True,
        "name": person.name,
        "reference": person.reference,
        "receipt": receipt.number,
        "time": receipt.time,
        "samples": receipt.samples,
        "events": receipt.events,
    }


def receipt_lines(receipt: Receipt) -> list[str]:
    person = receipt.person
    return [
        f"Deleted {person.name} (ID {person.reference or person.id}) at {local_time(receipt.time)}.",
        f"  Erased: details, consent, and all pictures and patterns of their eyes (samples: {receipt.samples}).",
        f"  Lines of the log that no longer say who it was: {receipt.events}.",
        f"  {BACKUPS_REMAIN}",
        f"  Receipt {receipt.number}",
    ]


def receipts_text(receipts: Sequence[Receipt]) -> str:
    return "\n\n".join("\n".join(receipt_lines(receipt)) for receipt in receipts) + "\n"


def write_receipts(path: Path, receipts: Sequence[Receipt]) -> None:
    """A receipt cannot be made again, so it replaces no other."""
    content = receipts_text(receipts).encode(errors="replace")
    with exporting(path, "this same receipt", lambda file: file.read(len(content) + 1) == content) as file:
        file.write(content)
