"""Starts loading the pages' libraries before anything else is known about the course."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from lectorium.cache.project import Project
from lectorium.run.imports import ImportScanner
from lectorium.run.pool import Pool

SNIPPET = re.compile(r"""8<-+ +\\?["']([^"':\\]+)\.py""")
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
    text = "\n".join(texts)
    # Pages have not been read yet, so take the lines that look like imports, in JSON too.
    lines = [
        line.strip(' \t>",').removesuffix("\\n") for line in text.split("\n") if "import " in line
    ]
    lines += (f"import {path.replace('/', '.')}" for path in SNIPPET.findall(text))
    if modules := ImportScanner(project.root, project.files).reachable("\n".join(lines)):
        pool.preload(modules)
