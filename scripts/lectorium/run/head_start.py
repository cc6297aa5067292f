"""Starts loading the pages' libraries before anything else is known about the course."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from lectorium.cache.project import Project
from lectorium.run.imports import ImportScanner
from lectorium.run.pool import Pool

ENOUGH_PAGES = 20  # to see which libraries a course uses; the rest load when a page needs them


@contextmanager
def head_start(project: Project, is_cold: bool) -> Iterator[Pool]:
    with closing(Pool()) as pool:
        if is_cold:
            preload_likely(pool, project)
        yield pool


def preload_likely(pool: Pool, project: Project) -> None:
    pages = [path for path in project.files if path.endswith((".md", ".ipynb")) and "/" in path]
    texts = []
    for path in pages[:ENOUGH_PAGES]:
        with (
            suppress(OSError),
            (project.root / path).open(encoding="utf-8", errors="replace") as file,
        ):
            texts.append(file.read(100_000))
    if modules := ImportScanner(project.root, project.files).reachable("\n".join(texts)):
        pool.preload(modules)
