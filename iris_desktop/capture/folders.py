"""Walks a folder as a user sees it: through links, and past hidden files and saved corrections."""

import os
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

CORRECTIONS = "iris-corrections"  # Inspect saves masks in a folder of this name, and they are not pictures of eyes


def walk(root: str, suffixes: Collection[str]) -> Iterator[str]:
    """In no fixed order: the files with these suffixes, the folders that cannot be listed, and the broken links.

    Each folder is read once, under its own name if it has one below `root`. A link to a folder above is not followed.
    """
    seen = set(Path(root).resolve().parents)
    waiting = deque([root])
    while waiting:
        folder = waiting.popleft()
        if (real := Path(folder).resolve()) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            yield folder
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name == CORRECTIONS:
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.appendleft(entry.path)
            elif os.path.isdir(entry):
                waiting.append(entry.path)  # links wait until every real folder has been read
            elif Path(entry).suffix.lower() in suffixes or _may_be_a_lost_folder(entry):
                yield entry.path


def _may_be_a_lost_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_symlink() and not Path(entry).exists() and not Path(entry).suffix
