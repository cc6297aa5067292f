"""What the web format makes from all pages together: the search index and the topics' quizzes."""

from collections.abc import Sequence
from html import unescape

from lectorium.core.nodes import parse
from lectorium.formats.web.progress import progress_html
from lectorium.formats.web.search import IndexedPage, index_script
from lectorium.pipeline.page import SitePage


def search_index(pages: Sequence[SitePage], glossary_path: str, language: str) -> str:
    """A page's front matter may say `search: {exclude: true}` or `search: {boost: 2}`."""
    indexed = []
    for page in pages:
        options = given if isinstance(given := page.meta.get("search"), dict) else {}
        if page.finished and not options.get("exclude"):
            boost = options.get("boost")
            indexed.append(
                IndexedPage(
                    page.place,
                    _title(page),
                    _topic(page),
                    page.finished.web.sections,
                    boost=boost if isinstance(boost, int | float) else 1,
                    is_aside=not page.meta.get("book", True),
                    is_glossary=page.path == glossary_path,
                )
            )
    return index_script(indexed, language)


def progress_panel(pages: Sequence[SitePage]) -> str:
    return progress_html(
        (_topic(page) or _title(page), page.place.url, page.finished.web.questions)
        for page in pages
        if page.finished and page.finished.web.questions and page.meta.get("book", True)
    )


def _title(page: SitePage) -> str:
    return unescape((page.finished and page.finished.web.title) or "") or parse(page.title).text


def _topic(page: SitePage) -> str:
    return parse(page.sections[-1]).text if page.sections else ""
