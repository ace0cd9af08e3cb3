"""Opens the gallery that a command names."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from iris_desktop.cli.console import PASSPHRASE_VARIABLE, Console
from iris_desktop.gallery.records import GalleryError, LockedGalleryError, is_stand_in
from iris_desktop.gallery.retention import prune_log
from iris_desktop.gallery.store import Gallery
from iris_desktop.settings import Settings
lazy from iris_desktop.workflows.gallery_cache import GalleryCache, open_cache


def open_gallery(arguments: Namespace, console: Console, create: bool = False, prune: bool = True) -> Gallery:
    gallery = _unlocked(arguments, console, create)
    if prune:
        prune_log(gallery)
    return gallery


def _unlocked(arguments: Namespace, console: Console, create: bool) -> Gallery:
    try:
        return Gallery(arguments.gallery, create=create, passphrase=os.environ.get(PASSPHRASE_VARIABLE) or None)
    except LockedGalleryError as error:
        if not sys.stdin.isatty() or os.environ.get(PASSPHRASE_VARIABLE):
            raise GalleryError(f"{error} Its passphrase goes in {PASSPHRASE_VARIABLE}.") from None
        return Gallery(arguments.gallery, passphrase=console.passphrase("the gallery"))


@contextmanager
def cache_of(arguments: Namespace, console: Console, create: bool = False) -> Iterator[GalleryCache]:
    strictness = arguments.strictness or Settings.load().strictness
    with open_gallery(arguments, console, create) as gallery:
        cache = open_cache(gallery, strictness, console.progress)
        if cache.damaged or any(map(is_stand_in, cache.people.values())):
            console.note("Some of the gallery's records were damaged. 'iris-desktop doctor' checks them all.")
        yield cache


def claimed_id(arguments: Namespace, cache: GalleryCache) -> str | None:
    """The gallery's own id for whomever --claim names. An empty claim is an error, never a claim of nobody."""
    if arguments.claim is None:
        return None
    person = cache.gallery.find(arguments.claim)
    if person.expected:
        raise GalleryError(f"{person.name} is expected, but not enrolled yet.")
    return person.id
