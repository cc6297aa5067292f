"""Starts loading the pages' libraries before anything else is known about the course.

Pages have not been read yet, so their text is only skimmed. A wrong guess costs time and no more.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from lectorium.cache.project import Project
from lectorium.cache.store import COURSE, Store, key_of
from lectorium.run.imports import ImportScanner
from lectorium.run.pool import Pool

SOURCES = (".md", ".ipynb", ".py")
SNIPPET = re.compile(r"""8<-+ +\\?["']([^"':\\]+)\.py""")
CODE = re.compile(r"(?s)```python run[^\n]*(.*?)```|\{\{(.*?)\}\}")
ENOUGH_PAGES = 20  # to see which libraries a course uses; the rest load when a page needs them


@contextmanager
def head_start(project: Project, store: Store) -> Iterator[Pool]:
    with closing(Pool()) as pool:
        # For each source, when it was last changed and a digest of its code.
        before: dict[str, tuple[int, str]] = store.load(COURSE, "skimmed") or {}
        if not before:
            preload_likely(pool, project)
        now = {
            path: before[path]
            if path in before and before[path][0] == changed
            else (changed, _code_digest(project, path))
            for path, (_, changed, *_) in project.files.items()
            if path.endswith(SOURCES)
        }
        edited = [path for path in now if path not in before or before[path][1] != now[path][1]]
        if before and edited:
            preload_likely(pool, project, edited)
        yield pool
        if now != before:
            store.save(COURSE, "skimmed", now)


def preload_likely(pool: Pool, project: Project, paths: Iterable[str] = ()) -> None:
    """Loads what these files import, or else what the course's first pages do."""
    pages = (path for path in project.files if path.endswith(SOURCES[:2]) and "/" in path)
    text = "\n".join(_text(project, path) for path in [*(paths or pages)][:ENOUGH_PAGES])
    lines = [
        line.strip(' \t>",').removesuffix("\\n") for line in text.split("\n") if "import " in line
    ]
    lines += (f"import {path.replace('/', '.')}" for path in SNIPPET.findall(text))
    if lines:
        pool.preload([])  # Python starts up while the imports are followed
        pool.preload(ImportScanner(project.root, project.files).reachable("\n".join(lines)))


def _code_digest(project: Project, path: str) -> str:
    text = _text(project, path)
    return key_of(sorted(CODE.findall(text)) if path.endswith(".md") else text)


def _text(project: Project, path: str) -> str:
    with suppress(OSError), (project.root / path).open(encoding="utf-8", errors="replace") as file:
        return file.read(200_000)
    return ""
