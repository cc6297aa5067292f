"""The files that a reader takes away from the site: PDFs and notebooks."""

from functools import cache
from html import unescape
from typing import TYPE_CHECKING

from lectorium.compose.markup import without_tags
from lectorium.formats.pdf.plan import Document, Edition, Sheet, plan
from lectorium.pipeline.notebooks import plan_notebooks
from lectorium.pipeline.page import SitePage

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build


def plan_documents(build: "Build", pages: list[SitePage], edition: Edition) -> list[Document]:
    """The pages are in reading order. Nothing is made until a document's `make` is called."""
    # The preview may replace the site meanwhile, and a document must match its key in the cache.
    read = cache(build.staging.read)
    sheets = [_sheet(page) for page in pages if page.meta.get("handout", True)]
    notebooks = plan_notebooks(build, pages, edition, read)
    return [*plan(sheets, edition, build.store, read), *notebooks]


def _sheet(page: SitePage) -> Sheet:
    finished = page.finished
    assert finished
    return Sheet(
        path=page.path,
        url=page.place.url,
        stem=page.place.stem,
        title=unescape(without_tags(page.title)),
        html=finished["bare_html"],
        digest=finished["digest"],
        source=page.source,
        sections=page.sections,
        has_exercises=finished["has_exercises"],
        images=tuple(finished["images"]),
        in_book=page.meta.get("book", True),
        compact=page.meta.get("handout") == "compact",
    )
