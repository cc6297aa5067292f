"""Turns an exception inside MkDocs, its theme or Markdown into a problem of the page at hand."""

import traceback

from mkdocs.structure.pages import Page

from lectorium.cache.environment import BUILDER
from lectorium.core.problems import Problem
from lectorium.core.settings import Settings


def page_problem(error: Exception, settings: Settings) -> Problem | None:
    """None if no page was being worked on, or if the fault is the builder's own."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    pages = [page for frame in frames if isinstance(page := frame.f_locals.get("page"), Page)]
    if not pages or frames[-1].f_code.co_filename.startswith(str(BUILDER)):
        return None
    cause = f"MkDocs cannot build this page: {type(error).__name__}: {error}"
    advice = "Check its links, and settings such as `hide`, `icon` and `template` at its top."
    return Problem(
        settings.path_of(pages[-1].file.src_uri), 1, cause.partition(" in search")[0], advice
    )
