"""Searches a whole picture for eyes."""

from collections.abc import Sequence

from iris_desktop.segmentation.finder import Sweep, propose, sweeps
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.outline import TYPICAL_PUPIL_RATIO, Outline, read_outline
from iris_desktop.segmentation.pyramid import Pyramid

MIN_RADIUS = 8.0  # pixels
SURE_EYE = 0.9  # the segmenter's belief that makes a new eye
MAX_REJECTIONS = 5  # per sweep, so that a cluttered picture costs little more than a plain one
EYE_SPACING = 3.0  # limbus radii within which there is no second eye
SIZE_RANGE = 4.0  # eyes this many times smaller than the largest are background, and not looked for


def taken(circle: Circle, others: Sequence[Circle]) -> bool:
    return any(circle.distance(other) < EYE_SPACING * max(other.r, circle.r) for other in others)


def _glint_in(small: Circle, pupil: Circle) -> bool:
    """A ring light mirrored in a pupil looks like a tiny eye, and must give way to the eye around it."""
    return small.r < 0.6 * pupil.r and small.distance(pupil) < pupil.r


def worth_sweeping(sweep: Sweep, known: Sequence[Circle]) -> bool:
    return all(sweep.largest_radius * SIZE_RANGE > circle.r for circle in known)


def eyes_in_sweep(pyramid: Pyramid, sweep: Sweep, known: Sequence[Circle]) -> list[Outline]:
    """The open eyes that one sweep adds to those already known."""
    found: list[Outline] = []
    rejections = 0
    for proposal in propose(sweep):
        pupil = proposal.circle.scaled(TYPICAL_PUPIL_RATIO)
        rivals = [outline for outline in found if not _glint_in(outline.limbus, pupil)]
        others = [*known, *(outline.limbus for outline in rivals)]
        if taken(proposal.circle, others):
            continue
        outline = read_outline(pyramid, proposal.circle)
        if outline.open > SURE_EYE and outline.limbus.r >= MIN_RADIUS and not taken(outline.limbus, others):
            found = [*rivals, outline]
        elif (rejections := rejections + 1) == MAX_REJECTIONS:
            break
    return found


def locate_eyes(pyramid: Pyramid) -> list[Outline]:
    """Every open eye, largest first."""
    found: list[Outline] = []
    for sweep in sweeps(pyramid):
        known = [outline.limbus for outline in found]
        if worth_sweeping(sweep, known):
            found += eyes_in_sweep(pyramid, sweep, known)
    return sorted(found, key=lambda outline: -outline.limbus.r)
