"""Runs a deck's values in its lecture's process, after the lecture's last cell."""

from concurrent.futures import Future
from dataclasses import replace

from lectorium.core.page import Page
from lectorium.core.program import program_of
from lectorium.core.results import Run


def joined(lecture: Page, deck: Page | None) -> Page:
    """A page to run, whose steps are the lecture's and then the deck's."""
    if deck is None or not deck.runnable:
        return lecture
    return replace(lecture, parts=lecture.parts + deck.parts)


def shares(run: Future[Run], lecture: Page) -> tuple[Future[Run], Future[Run]]:
    """The lecture's part of their joint run, and the deck's."""
    count, own, rest = len(program_of(lecture)), Future[Run](), Future[Run]()

    def divide(done: Future[Run]) -> None:
        for share, steps in ((own, slice(count)), (rest, slice(count, None))):
            try:
                whole = done.result()
                share.set_result({**whole, "steps": whole["steps"][steps]})
            except BaseException as error:
                share.set_exception(error)

    run.add_done_callback(divide)
    return own, rest
