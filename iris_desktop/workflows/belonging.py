"""Whether shots are of one person. They are if their irises match, one face showed them, or their regions tie them."""

from collections.abc import Callable, Sequence
from itertools import zip_longest

from iris_desktop.codes import Reason
from iris_desktop.matching import iris_rules
from iris_desktop.matching.fusion import Face, differ, readable, region_chance, support
from iris_desktop.matching.region_rules import TYING_REGION, UNLIKE_REGION
from iris_desktop.segmentation.quality import USABLE_CHANCE
from iris_desktop.workflows.shots import RefusedError, Shot

type Group = list[Shot]


class UntiedError(RefusedError):
    """Two eyes that may be one person's left and right, but nothing shows it."""

    def __init__(self, first: Shot, second: Shot) -> None:
        super().__init__(Reason.UNTIED_EYES)
        self.pair = first, second


def _is_left(shot: Shot) -> bool | None:
    """By the best sign that there is. For a lone eye that is a guess."""
    if shot.side:
        return shot.side == "left"
    return shot.codes.region.left if shot.codes.region else None


def by_face(shots: Sequence[Shot]) -> list[Group]:
    faces: dict[object, Group] = {}
    for shot in shots:
        faces.setdefault(shot.face, []).append(shot)
    return list(faces.values())


def probes(shots: Sequence[Shot]) -> list[Face]:
    """Each shot with its partner from the same face, as a camera would see them."""
    faces: list[Face] = []
    for face in by_face(shots):
        sides = ([shot.codes for shot in face if (shot.side == "left") == left] for left in (False, True))
        faces += [[eye for eye in pair if eye] for pair in zip_longest(*sides)]
    return faces


def tied(one: Sequence[Shot], other: Sequence[Shot]) -> bool:
    supports = (support(face, [shot.codes for shot in other]) for face in probes(one))
    return any(found.by_iris or found.by_region(TYING_REGION) for found in supports)


def _joined(groups: list[Group], belong: Callable[[Group, Group], bool]) -> list[Group]:
    """Merges groups until none belongs to another. Earlier groups stay earlier."""
    for later in range(1, len(groups)):
        for earlier in range(later):
            if belong(groups[later], groups[earlier]):
                merged = [*groups[:earlier], groups[earlier] + groups[later], *groups[earlier + 1 : later]]
                return _joined(merged + groups[later + 1 :], belong)
    return groups


def _sides(group: Group) -> set[str]:
    return {shot.side for shot in group if shot.side}


def _same_iris(one: Group, other: Group) -> bool:
    """Within one person, where an iris need only be told from the other eye's."""
    theirs = [shot.codes.iris for shot in other if shot.codes.iris]
    their_sides = {_is_left(shot) for shot in other} - {None}
    for shot in one:
        if (iris := shot.codes.iris) and theirs:
            on_their_side = _is_left(shot) in their_sides and not iris_rules.unlike(iris, theirs)
            if on_their_side or iris_rules.same_iris(iris, theirs).any():
                return True
    return False


def _irises(shots: Group) -> list[Group]:
    return _joined([[shot] for shot in shots if readable(shot.codes)], _same_iris)


def _check_irises(shots: Group) -> None:
    irises = _irises(shots)
    if len(irises) > 2:
        raise RefusedError(Reason.TOO_MANY_IRISES)
    if len(irises) == 2 and _sides(irises[0]) & _sides(irises[1]):
        raise RefusedError(Reason.DIFFERENT_PEOPLE)


def _may_be_other_eye(person: Group, stray: Group) -> bool:
    one_eye_each = all(len(_sides(group)) < 2 and len(_irises(group)) < 2 for group in (person, stray))
    return one_eye_each and not _sides(person) & _sides(stray)


def _plainly_another(person: Group, stray: Group) -> bool:
    if all(any(readable(shot.codes) for shot in group) for group in (person, stray)):
        return True
    return all(differ(face, [shot.codes for shot in person], UNLIKE_REGION) for face in probes(stray))


def _usable(group: Group) -> bool:
    return any(region_chance(face) >= USABLE_CHANCE or any(map(readable, face)) for face in probes(group))


def _outweighs(person: Group, stray: Group) -> bool:
    if len(by_face(stray)) < len(by_face(person)):
        return True
    return len(by_face(stray)) == 1 and not _may_be_other_eye(person, stray) and _usable(person) and not _usable(stray)


def by_eye(shots: Sequence[Shot]) -> list[Group]:
    """One person's shots, divided between their eyes."""
    sided = [[shot for shot in shots if _is_left(shot) == left] for left in (False, True)]
    unsided = [[shot] for shot in shots if _is_left(shot) is None]
    return _joined([group for group in sided if group] + unsided, _same_iris)


def of_one_person(shots: Sequence[Shot], kept: Sequence[Shot], both_eyes: bool) -> list[Shot]:
    """The shots that belong with each other and with those `kept`. Raises `RefusedError` if others are there too.

    A picture too poor to be tied or told apart is passed over, if more pictures agree without it, or if it stands
    alone beside a usable one. With `both_eyes`, the user says that two eyes which nothing ties are one person's.
    """
    groups = _joined(([list(kept)] if kept else []) + by_face(shots), tied)
    if not kept:
        groups.sort(key=lambda group: (-len(by_face(group)), -max(shot.merit for shot in group)))
    person, *strays = groups
    for stray in strays:
        another, outweighed = _plainly_another(person, stray), _outweighs(person, stray)
        other_side = bool({*map(_is_left, stray)} - {*map(_is_left, person)} - {None})
        if _may_be_other_eye(person, stray) and both_eyes and (another or other_side or not outweighed):
            person = person + stray
        elif another or not outweighed:
            _refuse(person, stray, [*kept, *shots])
    _check_irises(person)
    return [shot for shot in person if all(shot is not old for old in kept)]


def _refuse(person: Group, stray: Group, everything: Group) -> None:
    if len(_irises(everything)) > 2:
        raise RefusedError(Reason.TOO_MANY_IRISES)
    if _may_be_other_eye(person, stray):
        raise UntiedError(person[0], stray[0])
    raise RefusedError(Reason.DIFFERENT_PEOPLE)
