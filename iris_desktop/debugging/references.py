"""Finds each picture's mask in a folder of masks: corrections, exports, or another tool's."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from iris_desktop.arrays import Mask
from iris_desktop.capture.pictures import PICTURE_SUFFIXES, files_under, read_picture
from iris_desktop.capture.source import SourceError
from iris_desktop.debugging.annotation import Annotation, Outlines
from iris_desktop.debugging.mask_files import Colour, read_mask
from iris_desktop.debugging.naming import MASK_ENDING, frame_stem, unique_stem
from iris_desktop.debugging.records import read_stored
from iris_desktop.errors import IrisError
from iris_desktop.pipeline.view import View, view_still

type Key = tuple[str, ...]  # subfolders, then a file's name without its suffix


def _key(*parts: str) -> Key:
    """File systems differ in case, and in how they spell accents."""
    return tuple(normalize("NFC", part).casefold() for part in parts)


def _outlines_beside(mask: Path) -> Sequence[Outlines] | None:
    """From the record that Inspect and `segment` write beside a mask. Another tool's JSON there has none."""
    try:
        return read_stored(mask.with_name(f"{mask.stem.removesuffix(MASK_ENDING)}.json")).outlines
    except SourceError:
        return None


class References:
    """The masks for a list of input files. The folder is listed once, and may be flat or mirror the inputs' folders."""

    def __init__(self, folder: Path, files: Sequence[str], iris_class: Colour | None = None) -> None:
        if not folder.is_dir():
            raise IrisError(f"{folder} is not a folder of masks.")
        self.folder, self.iris_class = folder, iris_class
        self._masks: defaultdict[Key, list[Path]] = defaultdict(list)
        for path in sorted(map(Path, files_under(folder)), key=lambda path: path.suffix.lower() != ".png"):
            if path.suffix.lower() in PICTURE_SUFFIXES:
                self._masks[_key(*path.parent.relative_to(folder).parts, path.stem)].append(path)
        self._claims: defaultdict[Path, set[str]] = defaultdict(set)
        for file in files:
            # A video's claim to its first frame's mask stands for the rest.
            for frame in (None, 0):
                if found := self._first(file, frame):
                    self._claims[found].add(os.path.realpath(file))

    def _candidates(self, file: str, frame: int | None) -> Iterator[Path]:
        """Those that share more of the input's folders come first."""
        path = Path(os.path.abspath(file))  # noqa: PTH100  # links keep their own names
        stems = [frame_stem(stem, frame) for stem in (unique_stem(file), path.name, path.stem)]
        names = _key(*(stem + ending for ending in (MASK_ENDING, "") for stem in stems))
        folders = _key(*path.parent.parts[1:])
        for start in range(len(folders) + 1):
            for name in names:
                yield from self._masks.get((*folders[start:], name), ())

    def _first(self, file: str, frame: int | None) -> Path | None:
        own = os.path.realpath(file)
        return next((path for path in self._candidates(file, frame) if os.path.realpath(path) != own), None)

    @property
    def found(self) -> int:
        """How many of the inputs have a mask."""
        return sum(map(len, self._claims.values()))

    def require_any(self) -> None:
        if not self.found:
            raise IrisError(f"No mask in {self.folder} is named after an input, as NAME_mask.png or NAME.png.")

    def find(self, file: str, frame: int | None = None) -> Path | None:
        path = self._first(file, frame)
        if path and len(claims := self._claims.get(path, ())) > 1:
            raise SourceError(
                f"{path} could be the mask of {len(claims)} inputs. Put each mask in a subfolder like its input's."
            )
        return path

    def mask(self, file: str, frame: int | None, shape: tuple[int, ...]) -> Mask | None:
        path = self.find(file, frame)
        return read_mask(path, shape, self.iris_class) if path else None

    def applied(self, file: str, view: View) -> View:
        """A still's view under its mask, and under the outlines saved beside that. With no mask, it is unchanged."""
        path = self.find(file)
        if path is None:
            return view
        mask = read_mask(path, view.picture.shape, self.iris_class)
        return Annotation.given(view, mask, _outlines_beside(path)).view


def view_of(file: str, masks: References | None) -> View:
    view = view_still(read_picture(file))
    return masks.applied(file, view) if masks else view
