"""lectorium check --seeds"""

import os
import posixpath
from argparse import Namespace
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from lectorium.cli.console import report
from lectorium.cli.main import DONE, PROBLEMS
from lectorium.core.page import Claim, Page, is_percent_format
from lectorium.core.problems import CourseError, Problem, UsageError, counted
from lectorium.core.settings import Settings
from lectorium.hosts.mkdocs.drive import read_settings
from lectorium.pipeline.decks import divided, joined
from lectorium.pipeline.seeds import run_all, seed_of, with_seed
from lectorium.read.deck import DECK_NAME, role_of
from lectorium.read.page import read_page

TOLERATED = 1 / 20  # the share of seeds on which a conclusion may fail
ADVICE = (
    "Say what holds on any sample, or word it as a fact about this one and write"
    " {{ observe … }} for {{ assert … }}."
)


def run(arguments: Namespace) -> int:
    settings = replace(read_settings(arguments.config_file), typed_numbers="off")
    pages = _pages(arguments.pages or [settings.docs], settings)
    if unreadable := [problem for page in pages for problem in page.problems]:
        raise CourseError(unreadable)
    count = arguments.seeds
    seeded = [(page, own) for page in pages if (own := seed_of(page)) is not None]
    if not seeded:
        raise UsageError("no page has a cell with a line such as SEED = 1, so nothing can vary.")
    decks = {page.path: _deck_of(page, settings) for page, _ in seeded}
    trials = [with_seed(page, own + step) for page, own in seeded for step in range(1, count + 1)]
    runs = run_all((joined(trial, decks[trial.path]) for trial in trials), settings)
    outcomes = (
        (seed_of(trial), results)
        for whole, trial in zip(runs, trials, strict=True)
        for results in divided(whole.run, trial, decks[trial.path])
    )

    failures: dict[tuple[str, int, str], dict[int | None, Problem]] = defaultdict(dict)
    for seed, results in outcomes:
        for token, step in results.by_token.items():
            part = results.page.part(token)
            is_claim = isinstance(part, Claim) and not step.get("failed")
            if isinstance(part, Claim) and part.is_about_sample:
                continue
            for trouble in step.get("troubles", [])[:1]:
                problem = results.problem(token, trouble)
                problem = replace(problem, advice=ADVICE) if is_claim else problem
                failures[results.page.path, part.line, token][seed] = problem

    frequent: list[Problem] = []
    rare: list[Problem] = []
    for by_seed in failures.values():
        seed, first = next(iter(by_seed.items()))
        cause = f"on {len(by_seed)} of {counted(count, 'seed')}, {first.cause}"
        problem = replace(first, cause=cause, detail=f"With SEED = {seed}:\n{first.detail}".strip())
        (frequent if len(by_seed) > TOLERATED * count else rare).append(problem)
    report(sorted(frequent), sorted(rare))
    print(f"Ran {counted(len(seeded), 'page')} with {counted(count, 'other seed')}.")
    return PROBLEMS if frequent else DONE


def _deck_of(lecture: Page, settings: Settings) -> Page | None:
    path = posixpath.join(posixpath.dirname(lecture.path), DECK_NAME)
    if not (settings.root / path).is_file():
        return None
    content = (settings.root / path).read_bytes()
    if role_of(path, content, [lecture.path], is_listed=False).lecture:
        return read_page(path, content, settings, lecture)
    return None


def _pages(places: list[Path], settings: Settings) -> list[Page]:
    pages = []
    for place in places:
        if not place.exists():
            raise UsageError(f"{place} does not exist. Name a page, or a folder of pages.")
        for file in filter(Path.is_file, [place, *sorted(place.rglob("[!.]*"))]):
            if file.suffix not in (".md", ".ipynb", ".py") or ".ipynb_checkpoints" in file.parts:
                continue
            content = file.read_bytes()
            if b"SEED" in content and (file.suffix != ".py" or is_percent_format(content)):
                path = Path(os.path.relpath(file, settings.root)).as_posix()
                pages.append(read_page(path, content, settings))
    return pages
