"""Notices a library that was edited in place, which its version does not show."""

import os
import sys
from collections.abc import Iterable

from lectorium.cache.environment import BUILDER, library_folders
from lectorium.cache.store import COURSE, Store, digest, key_of

LIBRARIES = "libraries:"  # the dependency that every page has on them
PREFIX = "<prefix>"
UNKNOWN = "unknown"  # until a page has run


def remember_library_files(store: Store, files: Iterable[str]) -> bool:
    """Adds to the files that pages have loaded, and returns whether any was new."""
    known: list[str] | None = store.load(COURSE, "libraries")
    prefix, python = os.path.join(sys.prefix, ""), os.path.dirname(os.__file__)
    folders = tuple(library_folders())
    names = {
        file.replace(prefix, PREFIX, 1)  # so that the list holds in another checkout
        for file in files
        if not file.startswith(str(BUILDER))
        and (file.startswith(folders) or not file.startswith(python))
    }
    if known is not None and names.issubset(known):
        return False
    store.save(COURSE, "libraries", sorted(names.union(known or [])))
    return True


def library_edits(store: Store) -> str:
    """A digest of the loaded files that are newer than the last installation.

    Reading all of them would take longer than many a build.
    """
    names: list[str] | None = store.load(COURSE, "libraries")
    if names is None:
        return UNKNOWN
    entries = (entry for folder in library_folders() for entry in os.scandir(folder))
    installed = max((e.stat().st_mtime for e in entries if e.name.endswith("-info")), default=0)
    edits, prefix = {}, os.path.join(sys.prefix, "")
    for name in names:
        path = name.replace(PREFIX, prefix, 1)
        try:
            if os.stat(path).st_mtime > installed:
                with open(path, "rb") as file:
                    edits[name] = digest(file.read())
        except OSError:
            continue
    return key_of(edits)
