"""Restoring and repairing a gallery, up to the point where everyone in it can be named again."""

from dataclasses import dataclass

from iris_desktop.gallery.backup import Backup, Restored
from iris_desktop.gallery.damage import Damage, clear_away, find_damage
from iris_desktop.gallery.records import References
from iris_desktop.progress import Progress, silently
from iris_desktop.workflows.enrolled_twice import Pair, describe_pair, find_pairs
from iris_desktop.workflows.gallery_cache import GalleryCache


@dataclass(frozen=True)
class RestoreReport:
    """What a restore did, and what it leaves for the operator."""

    restored: Restored
    enrolled_twice: list[Pair]
    shared_ids: list[str]  # each in words
    damage: Damage

    def lines(self) -> list[str]:
        remaining = [str(self.damage)] if self.damage else []
        return [str(self.restored), *map(describe_pair, self.enrolled_twice), *self.shared_ids, *remaining]


@dataclass(frozen=True)
class RepairReport:
    """The damage before a repair, and after it."""

    found: Damage
    remaining: Damage

    def lines(self) -> list[str]:
        return [
            f"Damaged templates mended: {len(self.found.templates)}. Damaged events dropped: {len(self.found.events)}.",
            str(self.remaining) if self.remaining else "Every record is sound.",
        ]


def restore_backup(cache: GalleryCache, backup: Backup, progress: Progress = silently) -> RestoreReport:
    restored = backup.restore(cache.gallery, progress)
    cache.refresh()
    cache.rebuild(progress)
    # A restore can bring together only someone in the backup and someone outside it, so the fewer are searched for.
    searched = min(backup.person_ids, cache.people.keys() - backup.person_ids, key=len)
    return RestoreReport(
        restored=restored,
        enrolled_twice=find_pairs(cache, searched, progress),
        shared_ids=References(cache.people.values()).clashes(),
        damage=find_damage(cache.gallery, progress),
    )


def repair_gallery(cache: GalleryCache, progress: Progress = silently) -> RepairReport:
    """Mend what needs no backup."""
    found = find_damage(cache.gallery, progress)
    clear_away(cache.gallery, found)
    cache.refresh()
    cache.rebuild(progress)
    return RepairReport(found, find_damage(cache.gallery, progress) if found else found)


def find_problems(cache: GalleryCache, progress: Progress = silently) -> list[str]:
    """Whatever keeps someone from being named, or a record from being read, with its remedy."""
    damage = find_damage(cache.gallery, progress)
    if not damage:
        cache.rebuild(progress)  # after an upgrade there would be nothing to compare
    pairs = map(describe_pair, find_pairs(cache, progress=progress))
    return [*([str(damage)] if damage else []), *pairs, *References(cache.people.values()).clashes()]
