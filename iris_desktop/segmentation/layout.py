"""Where eyes can lie, given the others in the picture."""

from collections.abc import Sequence

import numpy as np

from iris_desktop.segmentation.faces import pair_eyes
from iris_desktop.segmentation.geometry import Circle
from iris_desktop.segmentation.outline import CLOSE_RADIUS, Outline

SURE_EYE = 0.9  # a network's belief that makes a new eye
EYE_SPACING = 3.0  # limbus radii within which there is no second eye
DWARFED = 2.5  # times as large as another, from which an eye cannot be on the same face
FACE_REACH = (10.0, 10.0, 19.0)  # limbus radii from between the eyes that the face covers: sideways, up and down


def taken(circle: Circle, others: Sequence[Circle]) -> bool:
    """Whether there is an eye in this place already. One that this would dwarf does not count."""
    rivals = (other for other in others if other.r * DWARFED > circle.r)
    return any(circle.distance(other) < EYE_SPACING * max(other.r, circle.r) for other in rivals)


def dwarfed(circle: Circle, others: Sequence[Circle]) -> bool:
    """Lashes and folds beside a large eye can look like a small face."""
    return any(other.r >= DWARFED * circle.r and circle.distance(other) < FACE_REACH[0] * other.r for other in others)


def real_eyes(limbi: Sequence[Circle], outlines: Sequence[Outline | None]) -> list[bool]:
    """Which of these can be eyes, given the rest. A closed or lost eye has no outline.

    A segmenter can take a whole eye socket or a smile for an iris. The landmarker does not, and finds the true eyes.
    """
    sure = [outline.limbus for outline in outlines if outline and _is_sure(outline)]
    face_parts = [
        not (outline and outline.landmarks) and _is_face_part(limbus, sure)
        for limbus, outline in zip(limbi, outlines, strict=True)
    ]
    others = [limbus for limbus, outline, part in zip(limbi, outlines, face_parts, strict=True) if outline and not part]
    strays = _strays(limbi, sure) if faces_among(sure) else []
    return [
        not (part or limbus in strays or dwarfed(limbus, others))
        for limbus, part in zip(limbi, face_parts, strict=True)
    ]


def _strays(limbi: Sequence[Circle], sure: Sequence[Circle]) -> list[Circle]:
    """Small eyes that belong to no face with a sure eye. Beside a clear face they are earrings and furniture."""
    paired = [limbus for face in faces_among(limbi) if any(eye in sure for eye in face) for limbus in face]
    return [limbus for limbus in limbi if limbus.r < CLOSE_RADIUS and limbus not in paired]


def _is_sure(outline: Outline) -> bool:
    return outline.landmarks is not None and outline.landmarks.open > SURE_EYE


def _is_face_part(circle: Circle, sure: Sequence[Circle]) -> bool:
    """Whether this surrounds a sure eye, or lies on the face of two, while it would dwarf them."""
    dwarfs = [eye for eye in sure if DWARFED <= circle.r / eye.r < FACE_REACH[0]]
    if any(eye.distance(circle) < circle.r for eye in dwarfs):
        return True
    return any(_within_face(circle, face) for face in faces_among(sure) if any(eye in dwarfs for eye in face))


def faces_among(known: Sequence[Circle]) -> list[tuple[Circle, Circle]]:
    return [(known[face[0]], known[face[1]]) for face in pair_eyes(known) if len(face) == 2]


def _within_face(circle: Circle, face: tuple[Circle, Circle]) -> bool:
    first, second = face
    across = np.array([second.x - first.x, second.y - first.y]) / first.distance(second)
    offset = np.array([2 * circle.x - first.x - second.x, 2 * circle.y - first.y - second.y]) / (first.r + second.r)
    sideways, down = offset @ across, offset @ (-across[1], across[0])
    return bool(abs(sideways) < FACE_REACH[0] and -FACE_REACH[1] < down < FACE_REACH[2])


def _on_a_face(circle: Circle, known: Sequence[Circle]) -> bool:
    """A face has two eyes, so anything else on it is a nostril or the corner of a mouth, unless it is another face."""
    for face in faces_among(known):
        if circle in face:
            return False
        if _within_face(circle, face) and circle.r < DWARFED * face[0].r:
            return True
    return False


def off_faces(outlines: Sequence[Outline], known: Sequence[Circle]) -> list[bool]:
    """Which of these lie on no known face, or else make a sure face of their own."""
    sure = [one.limbus for one in outlines if _is_sure(one)]
    paired = [limbus for face in faces_among(sure) for limbus in face]
    return [one.limbus in paired or not _on_a_face(one.limbus, known) for one in outlines]
