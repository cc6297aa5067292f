"""Runs a deck's values in its lecture's process, after the lecture's last cell."""

from concurrent.futures import Future
from dataclasses import replace

from lectorium.core.page import Page
from lectorium.core.program import program_of
from lectorium.core.results import Results, Run


def joined(lecture: Page, deck: Page | None) -> Page:
    """A page to run, whose steps are the lecture's and then the deck's."""
    if deck is None or not deck.runnable:
        return lecture
    return replace(lecture, parts=lecture.parts + deck.parts)


def divided(run: Run, lecture: Page, deck: Page | None) -> list[Results]:
    """The results of each, from their joint run."""
    own, rest = _halves(run, lecture)
    return [Results(lecture, own), *([Results(deck, rest)] if deck else [])]


def shares(run: Future[Run], lecture: Page) -> list[Future[Run]]:
    """The lecture's part of their joint run, and the deck's."""
    futures = [Future[Run](), Future[Run]()]

    def divide(done: Future[Run]) -> None:
        try:
            for future, half in zip(futures, _halves(done.result(), lecture), strict=True):
                future.set_result(half)
        except BaseException as error:
            for future in futures:
                future.set_exception(error)

    run.add_done_callback(divide)
    return futures


def _halves(run: Run, lecture: Page) -> tuple[Run, Run]:
    count = len(program_of(lecture))
    return {**run, "steps": run["steps"][:count]}, {**run, "steps": run["steps"][count:]}
