"""Searches a whole picture for eyes: by way of faces, and then for close-ups that show no whole face."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

from iris_desktop.codes import Objection
from iris_desktop.segmentation.face_finder import propose_faces
from iris_desktop.segmentation.finder import Sweep, propose, sweeps
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.layout import SURE_EYE, dwarfed, faces_among, off_faces, real_eyes, taken
from iris_desktop.segmentation.outline import CLOSE_RADIUS, TYPICAL_PUPIL_RATIO, Outline, read_outline
from iris_desktop.segmentation.pyramid import Pyramid
from iris_desktop.segmentation.reading import read_eye, with_landmarks

MIN_RADIUS = 8.0  # pixels, of an iris found with no face around it
SURE_FACE = 2.0  # the face finder's logit from which one clear eye is enough
LIKELY_EYE = 0.5  # the landmarker's belief that confirms a proposed eye
MAX_REJECTIONS = 5  # per sweep, so that a cluttered picture costs little more than a plain one
SIZE_RANGE = 4.0  # eyes this many times smaller than the largest are background, and not looked for
FACE_RANGE = 8.0  # the same for whole faces, one of whose eye sockets may have been taken for the large iris
NEARER = 3.0  # with a whole face in view, eyes with no face are sought only if this many times larger, or close


@dataclass(frozen=True)
class Rejection:
    circle: Circle
    objection: Objection
    belief: float | None = None  # that it is an open eye; None if no network was asked


type Witness = Callable[[Rejection], object]


def _unheard(_: Rejection) -> None:
    pass


def _rejection(outline: Outline, objection: Objection) -> Rejection:
    return Rejection(outline.limbus, objection, outline.open)


def _inside(small: Circle, large: Circle) -> bool:
    """A ring light in a pupil, or a pupil in its iris, can pass for an eye, and must give way to the eye around it."""
    return small.r < 0.6 * large.r and small.distance(large) < large.r


def worth_sweeping(sweep: Sweep, known: Sequence[Circle]) -> bool:
    if any(sweep.handover_radius < min(NEARER * first.r, 2 * CLOSE_RADIUS) for first, _ in faces_among(known)):
        return False
    return all(sweep.largest_radius * SIZE_RANGE > circle.r for circle in known)


def _stands_alone(outline: Outline) -> bool:
    """A close eye that the segmenter cannot outline may be only a pupil, and is left to the sweeps."""
    return not outline.sketched or outline.limbus.r < CLOSE_RADIUS


def eyes_in_faces(
    pyramid: Pyramid, known: Sequence[Circle], witness: Witness = _unheard, suspected: Sequence[Circle] = ()
) -> list[Outline]:
    """The eyes, open or closed, that the face finder adds to those already known.

    Faces far smaller than a known or `suspected` eye are not sought, which spares a close-up the costliest search.
    """
    found: list[Outline] = []
    largest = max((circle.r for circle in (*known, *suspected)), default=0.0)
    for face in propose_faces(pyramid, largest / FACE_RANGE):
        others = [*known, *(outline.limbus for outline in found)]
        places = [(orbit, Circle(orbit.x, orbit.y, orbit.unit)) for orbit in face.eyes]
        new = [orbit for orbit, place in places if not (taken(place, others) or dwarfed(place, others))]
        outlines = [read_eye(pyramid, orbit) for orbit in new]
        likely = [outline.open + outline.closed > LIKELY_EYE for outline in outlines]
        clear = off_faces(outlines, others)
        for outline, is_eye, off_face in zip(outlines, likely, clear, strict=True):
            if not is_eye:
                witness(_rejection(outline, Objection.NOT_AN_EYE))
            elif not (all(likely) or (face.logit > SURE_FACE and _stands_alone(outline))):
                witness(_rejection(outline, Objection.UNSURE_FACE))
            elif not off_face:
                witness(_rejection(outline, Objection.ON_A_FACE))
            elif taken(outline.limbus, others):
                witness(_rejection(outline, Objection.TAKEN))
            else:
                found.append(outline)
                others.append(outline.limbus)
    return found


def _sifted(outlines: Sequence[Outline], kept: Sequence[bool], objection: Objection, witness: Witness) -> list[Outline]:
    for outline, keep in zip(outlines, kept, strict=True):
        if not keep:
            witness(_rejection(outline, objection))
    return list(compress(outlines, kept))


def _objection_to_outline(outline: Outline, others: Sequence[Circle]) -> Objection | None:
    if outline.open <= SURE_EYE:
        return Objection.CLOSED if outline.shut else Objection.NOT_AN_EYE
    if outline.limbus.r < MIN_RADIUS:
        return Objection.TOO_SMALL
    return Objection.TAKEN if taken(outline.limbus, others) else None


def eyes_in_sweep(
    pyramid: Pyramid, sweep: Sweep, known: Sequence[Circle], witness: Witness = _unheard
) -> list[Outline]:
    """The open eyes that one sweep adds to those already known."""
    found: list[Outline] = []
    rejections = 0
    for proposal in propose(sweep):
        pupil = proposal.circle.scaled(TYPICAL_PUPIL_RATIO)
        rivals = [outline for outline in found if not _inside(outline.limbus, pupil)]
        others = [*known, *(outline.limbus for outline in rivals)]
        if taken(proposal.circle, others):
            witness(Rejection(proposal.circle, Objection.TAKEN))
            continue
        outline = read_outline(pyramid, proposal.circle, doubtful=True)
        objection = _objection_to_outline(outline, others)
        if objection is None:
            found = [*rivals, outline]
            continue
        witness(_rejection(outline, objection))
        rejections += 1
        if rejections == MAX_REJECTIONS:
            break
    found = [with_landmarks(pyramid, outline) for outline in found]
    with_likeliest = [*known, *(outline.limbus for outline in found[:2])]
    return _sifted(found, off_faces(found, with_likeliest), Objection.ON_A_FACE, witness)


def locate_eyes(pyramid: Pyramid, witness: Witness = _unheard) -> list[Outline]:
    """Every open eye, and the closed eyes of whole faces. Largest first. `witness` hears of each place turned down."""
    coarsest, *finer = sweeps(pyramid)
    close = eyes_in_sweep(pyramid, coarsest, [], witness)
    found = eyes_in_faces(pyramid, [], witness, suspected=[outline.limbus for outline in close])
    confirmed = [outline.limbus for outline in close if outline.landmarks]
    apart = [not any(_inside(outline.limbus, eye) for eye in confirmed) for outline in found]
    found = _sifted(found, apart, Objection.TAKEN, witness)
    in_faces = [outline.limbus for outline in found]
    close = _sifted(close, off_faces(close, in_faces), Objection.ON_A_FACE, witness)
    found += [outline for outline in close if not taken(outline.limbus, in_faces)]
    for sweep in finer:
        known = [outline.limbus for outline in found]
        if worth_sweeping(sweep, known):
            found += eyes_in_sweep(pyramid, sweep, known, witness)
    real = _sifted(found, real_eyes([outline.limbus for outline in found], found), Objection.OUT_OF_PLACE, witness)
    return sorted(real, key=lambda outline: -outline.limbus.r)
