"""iris-desktop enroll"""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from iris_desktop.capture.pictures import all_files
from iris_desktop.cli.batch import each_result
from iris_desktop.cli.console import REFUSED, Console
from iris_desktop.cli.opening import cache_of
from iris_desktop.codes import Reason
from iris_desktop.errors import IrisError
from iris_desktop.gallery.records import Person, checked_name, checked_person
from iris_desktop.workers import processes_for
from iris_desktop.workflows import enrolment
from iris_desktop.workflows.belonging import tied
from iris_desktop.workflows.expected import Roll, import_guests
from iris_desktop.workflows.from_files import shots_from, shots_from_still
from iris_desktop.workflows.gallery_cache import GalleryCache
from iris_desktop.workflows.guest_list import read_guest_list
from iris_desktop.workflows.people import name_before_paths
from iris_desktop.workflows.shots import RefusedError, Shot

type Outcome = list[Shot] | RefusedError
FATAL = {Reason.SEVERAL_FACES}  # this refuses the person, not only the file


def _outcome(shots_in: Callable[[str], list[Shot]], file: str) -> Iterator[Outcome]:
    try:
        yield shots_in(file)
    except RefusedError as refusal:
        yield refusal


def _outcomes(
    files: Sequence[str], cache: GalleryCache, liveness: bool, console: Console
) -> Iterator[tuple[str, Outcome]]:
    from_any = partial(shots_from, cache=cache, liveness=liveness, progress=console.progress)
    return each_result(files, partial(_outcome, from_any), console, for_stills=partial(_outcome, shots_from_still))


def _gather(outcomes: Sequence[tuple[str, Outcome]], console: Console) -> list[Shot]:
    shots = [shot for _, outcome in outcomes if isinstance(outcome, list) for shot in outcome]
    refusals = [(file, outcome) for file, outcome in outcomes if isinstance(outcome, RefusedError)]
    for file, refusal in refusals:
        console.note(f"{file}: not used. {refusal}")
    reasons = dict.fromkeys(reason for _, refusal in refusals for reason in refusal.reasons)
    if not shots or FATAL & reasons.keys():
        raise RefusedError(*(sorted(FATAL & reasons.keys()) or reasons))
    return shots


def _new_eyes(cache: GalleryCache, person: Person, shots: Sequence[Shot]) -> list[Shot]:
    """The shots of an eye of which this person has no sample yet."""
    kept = enrolment.kept_shots(cache, person.id)
    return [shot for shot in shots if not tied([shot], kept)]


def _store(
    cache: GalleryCache, person: Person, shots: Sequence[Shot], rerun: bool, both_eyes: bool
) -> tuple[Person, int]:
    """Who got the samples, and how many. On a rerun that may be the folder's owner from an earlier run."""
    if not rerun and person.id in cache.people:
        return person, enrolment.add_samples(cache, person.id, shots, both_eyes=both_eyes)
    try:
        if person.id in cache.people and not cache.people[person.id].expected:
            enrolment.check_unknown(cache, shots)
            raise RefusedError(Reason.DIFFERENT_PEOPLE)  # the folder has their ID, but shows none of their eyes
        return person, enrolment.enrol(cache, person, shots, both_eyes)
    except RefusedError as refusal:
        owner = _earlier_self(refusal, person) if rerun else None
        if owner and (added := _new_eyes(cache, owner, shots)):
            return owner, enrolment.add_samples(cache, owner.id, added, both_eyes=both_eyes)
        raise


def _earlier_self(refusal: RefusedError, person: Person) -> Person | None:
    owner = refusal.owner
    same = owner and (owner.id == person.id if person.reference else owner.name == person.name)
    return owner if same else None


def _paths(arguments: Namespace) -> list[str]:
    return arguments.words if arguments.add_to else arguments.words[1:]


def _from_one_folder(arguments: Namespace) -> bool:
    """Whether the pictures lie together as one person's, so that marks of left and right in their names tie them."""
    return arguments.from_folder is not None or [os.path.isdir(path) for path in _paths(arguments)] == [True]


def _save(
    cache: GalleryCache, person: Person, outcomes: Sequence[tuple[str, Outcome]], arguments: Namespace, console: Console
) -> None:
    rerun = arguments.from_folder is not None
    record: dict[str, object] = {"name": person.name, "id": None, "reference": person.reference}
    record |= {"enrolled": False, "samples": 0, "reasons": []}
    try:
        shots = _gather(outcomes, console)
        marked = _from_one_folder(arguments) and {shot.side for shot in shots} == {"left", "right"}
        person, count = _store(cache, person, shots, rerun, arguments.both_eyes or marked)
    except RefusedError as refusal:
        record["reasons"] = list(refusal.reasons)
        if rerun and (owner := _earlier_self(refusal, person)):
            console.say({**record, "id": owner.id}, f"{person.name}: already enrolled.")
        else:
            console.say({**record, "message": str(refusal)}, f"{person.name}: not enrolled. {refusal}", REFUSED)
    else:
        text = f"{person.name}: {count} new sample{'' if count == 1 else 's'}, ID {person.reference or person.id}"
        console.say({**record, "id": person.id, "enrolled": True, "samples": count}, text)


def _people_folders(root: Path) -> list[Path]:
    """With any that cannot be reached, such as a broken link, so that reading them reports the fact."""
    try:
        visible = [path for path in root.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    except OSError as error:
        raise IrisError(f"{root} cannot be read: {error.strerror}.") from error
    return sorted(path for path in visible if not os.path.isfile(path))


def _from_folder(arguments: Namespace, console: Console) -> None:
    root: Path = arguments.from_folder
    folders = _people_folders(root)
    if arguments.words or not folders:
        raise IrisError(
            "--from-folder takes no other paths." if folders else f"{root} has no subfolders, one for each person."
        )
    owners = {file: folder for folder in folders for file in all_files([folder])}
    guests = read_guest_list(arguments.details, arguments.encoding, arguments.dates).guests if arguments.details else []
    with cache_of(arguments, console, create=True) as cache, processes_for(len(owners)):
        if guests:
            console.note(str(import_guests(cache.gallery, guests, console.progress)))
            cache.refresh()
        roll = Roll(cache.people.values())
        outcomes = _outcomes(list(owners), cache, not arguments.no_liveness, console)
        searches = 2 * len(owners)  # for each picture and its mirror image
        for folder, run in groupby(outcomes, lambda outcome: owners[outcome[0]]):
            theirs = list(run)
            cache.warm_up(searches)
            searches -= 2 * len(theirs)
            try:
                person = roll.called(folder.name) or Person(checked_name(folder.name))
            except IrisError as error:
                console.fail(error, str(folder))
                continue
            if guests and person.id not in cache.people and not roll.has_name(folder.name):
                console.fail(IrisError(f"{arguments.details} has nobody of this name or ID."), str(folder))
            else:
                _save(cache, person, theirs, arguments, console)


def run(arguments: Namespace, console: Console) -> None:
    if (arguments.reference or arguments.expires) and (arguments.from_folder or arguments.add_to):
        raise IrisError("--id and --expires are for one new person. With --from-folder, give --details FILE.")
    if arguments.details and not arguments.from_folder:
        raise IrisError("--details goes with --from-folder.")
    if arguments.from_folder:
        _from_folder(arguments, console)
        return
    paths = _paths(arguments)
    if not paths:
        raise IrisError("Give a name (or --add-to ID) and at least one picture or video, or use --from-folder DIR.")
    newcomer = None
    if not arguments.add_to:
        name = name_before_paths(arguments.words[0])
        newcomer = checked_person(Person(name, reference=arguments.reference, expires=arguments.expires))
    with cache_of(arguments, console, create=newcomer is not None) as cache:
        person = newcomer or cache.gallery.find(arguments.add_to)
        if outcomes := list(_outcomes(all_files(paths), cache, not arguments.no_liveness, console)):
            _save(cache, person, outcomes, arguments, console)
