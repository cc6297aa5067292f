"""Runs pages again with other values on their line `SEED = 1`."""

import ast
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from lectorium.cache.environment import environment_key
from lectorium.cache.project import Project
from lectorium.cache.store import Store
from lectorium.core.page import Cell, Page
from lectorium.core.results import Results
from lectorium.core.settings import Options, Settings
from lectorium.pipeline.progress import clear_progress, show_progress
from lectorium.run.pool import Pool
from lectorium.run.runner import Runner


def seed_of(page: Page) -> int | None:
    """The whole number that a cell of the page first gives to `SEED`."""
    seeds = (literal.value for cell in page.cells for literal in _seed_literals(cell))
    return next((seed for seed in seeds if isinstance(seed, int)), None)


def with_seed(page: Page, seed: int) -> Page:
    def reseeded(cell: Cell) -> Cell:
        lines = cell.code.encode().split(b"\n")  # the tree counts columns in bytes
        for literal in _seed_literals(cell)[::-1]:
            line, start, end = lines[literal.lineno - 1], literal.col_offset, literal.end_col_offset
            lines[literal.lineno - 1] = b"%s%d%s" % (line[:start], seed, line[end:])
        return replace(cell, code=b"\n".join(lines).decode())

    parts = [reseeded(part) if isinstance(part, Cell) else part for part in page.parts]
    return replace(page, parts=parts)


def sets_seed(cell: Cell) -> bool:
    return bool(_seed_literals(cell))


@contextmanager
def trial_runner(settings: Settings) -> Iterator[Runner]:
    """A runner that leaves the course's cache alone."""
    with tempfile.TemporaryDirectory(prefix="lectorium-") as cache, closing(Pool()) as pool:
        project, store = Project(settings.root), Store(Path(cache))
        runner = Runner(settings, Options(), project, environment_key(), store, pool)
        try:
            yield runner
        finally:
            runner.close(set())
            clear_progress()


def run_all(pages: Iterable[Page], settings: Settings) -> Iterator[Results]:
    """The pages' results in their order."""
    with trial_runner(settings) as runner:
        pages = list(pages)
        started = list(zip(pages, runner.start_all(pages), strict=True))[::-1]
        total = len(started)
        while started:
            show_progress(total - len(started), total)
            page, run = started.pop()
            yield Results(page, run.result())


def _seed_literals(cell: Cell) -> list[ast.Constant]:
    literals = []
    with suppress(SyntaxError, ValueError):
        for statement in ast.parse(cell.code).body if "SEED" in cell.code else []:
            match statement:
                case ast.Assign([ast.Name("SEED")], ast.Constant(int()) as literal):
                    literals.append(literal)
                case ast.AnnAssign(ast.Name("SEED"), _, ast.Constant(int()) as literal):
                    literals.append(literal)
    return literals
