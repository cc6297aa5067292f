"""Finds the formats, asks each for its files, and makes those through the cache.

A format is a folder in formats/ whose `plan.py` has `output_files(edition)`.
"""

import json
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec

from lectorium import formats
from lectorium.cache.environment import cores
from lectorium.cache.store import COURSE, Store, digest, key_of
from lectorium.core.document import Document
from lectorium.core.edition import Edition, OutputFile
from lectorium.core.problems import CourseError, Problem


def output_files(edition: Edition, store: Store, environment: str) -> list[OutputFile]:
    """The files of every format, in the order of their links. None is made until asked for."""

    def make(file: OutputFile) -> bytes:
        identities = [_identity(document, edition) for document in file.documents]
        own = edition.settings
        course = own.title, own.description, own.author, own.site_url, own.paper, edition.locale
        key = key_of(environment, course, identities, file.inputs())
        stored = store.remember(
            owner_of(file), key_of(file.path, edition.locale.language), key, partial(_encoded, file)
        )
        warnings, _, content = stored.partition(b"\n")
        for warning in json.loads(warnings):
            edition.warn(Problem(**warning))
        return content

    files = (file for plan in _plans() for file in plan(edition))
    cached = (replace(file, make=partial(make, file)) for file in files)
    return sorted(cached, key=lambda file: file.rank)


def owner_of(file: OutputFile) -> str:
    """The path of its page, or `COURSE`."""
    return COURSE if file.is_whole_course else file.documents[0].path


def make_all(files: Sequence[OutputFile]) -> tuple[list[tuple[OutputFile, bytes]], list[Problem]]:
    """The files that could be made, and the problems of the others."""
    # Threads are enough, because Typst works without the interpreter's lock.
    with ThreadPoolExecutor(cores()) as pool:
        biggest_first = sorted(files, key=lambda file: -sum(len(d.html) for d in file.documents))
        jobs = [(file, pool.submit(file.content)) for file in biggest_first]
    made, problems = [], set[Problem]()
    for file, job in jobs:
        try:
            made.append((file, job.result()))
        except CourseError as error:
            problems.update(error.problems)
    return made, sorted(problems)


@cache
def _plans() -> list[Callable[[Edition], Iterable[OutputFile]]]:
    folders = pkgutil.iter_modules(formats.__path__, f"{formats.__name__}.")
    modules = (f"{folder.name}.plan" for folder in folders if folder.ispkg)
    return [import_module(module).output_files for module in modules if find_spec(module)]


def _encoded(file: OutputFile) -> bytes:
    """A line of its warnings, which a cached build must repeat, and then its content."""
    made = file.make()
    content, warnings = (made, []) if isinstance(made, bytes) else made
    return json.dumps(warnings, default=vars).encode() + b"\n" + content


def _identity(document: Document, edition: Edition) -> object:
    """All that a document gives to the files made from it."""
    images = [(image, digest(edition.read(image) or b"")) for image in document.images]
    trees = digest("".join([document.html, *map("".join, document.states.values())]).encode())
    return vars(document) | {"html": trees, "states": None, "downloads": None}, images
