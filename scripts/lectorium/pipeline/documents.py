"""The files that a reader takes away from the site: PDFs and notebooks."""

from functools import cache
from html import unescape
from typing import NamedTuple

from lectorium.compose.finish import Finished
from lectorium.compose.markup import without_tags
from lectorium.core.page import Metadata
from lectorium.formats.pdf.plan import Document, Edition, Sheet, plan
from lectorium.pipeline.build import Build, Entry
from lectorium.pipeline.notebooks import plan_notebooks


class Listing(NamedTuple):
    """A page as the site's navigation knows it."""

    entry: Entry
    page: Finished
    title: str  # HTML
    sections: tuple[str, ...]
    meta: Metadata


def plan_documents(build: Build, listings: list[Listing], edition: Edition) -> list[Document]:
    """The listings are in reading order. Nothing is made until a document's `make` is called."""
    # The preview may replace the site meanwhile, and a document must match its key in the cache.
    read = cache(build.staging.read)
    sheets = [_sheet(listing) for listing in listings if listing.meta.get("handout", True)]
    notebooks = plan_notebooks(build, listings, edition, read)
    return [*plan(sheets, edition, build.store, read), *notebooks]


def _sheet(listing: Listing) -> Sheet:
    entry, page = listing.entry, listing.page
    return Sheet(
        path=entry.path,
        url=entry.place.url,
        stem=entry.place.stem,
        title=unescape(without_tags(listing.title)),
        html=page["bare_html"],
        digest=page["digest"],
        source=entry.source,
        sections=listing.sections,
        has_exercises=page["has_exercises"],
        images=tuple(page["images"]),
        in_book=listing.meta.get("book", True),
        compact=listing.meta.get("handout") == "compact",
    )
