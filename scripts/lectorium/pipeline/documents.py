"""The files that a reader takes away from the site: PDFs and notebooks."""

import os
from functools import cache, partial
from html import unescape
from typing import NamedTuple
from urllib.parse import urljoin

from lectorium.cache.store import digest, key_of
from lectorium.compose.finish import Finished
from lectorium.compose.markup import without_tags
from lectorium.core import limits
from lectorium.core.page import Metadata
from lectorium.core.problems import CourseError, Problem
from lectorium.formats.notebook.recipe import files_to_bring, is_private
from lectorium.formats.pdf.plan import Document, Edition, Read, Sheet, plan
from lectorium.pipeline.build import Build, Entry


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
    notebooks = [
        Document(
            file=f"{listing.entry.place.stem}.ipynb",
            label="Notebook",
            page=listing.entry.path,
            make=partial(_notebook, build, listing, edition, read),
        )
        for listing in listings
        if listing.page["recipe"]["cells"] and listing.meta.get("notebook", True)
    ]
    return plan(sheets, edition, build.store, read) + notebooks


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


def _notebook(build: Build, listing: Listing, edition: Edition, read: Read) -> bytes:
    entry, page = listing.entry, listing.page
    files, withheld = _belongings(build, listing)
    images = [digest(read(image) or b"") for image in page["images"]]
    contents = {path: digest(content) for path, content in files.items()}
    inputs = (page["digest"], page["recipe"], page["libraries"], contents, withheld, images)

    def write() -> bytes:
        from lectorium.formats.notebook.notebook import write_notebook
        from lectorium.formats.notebook.prose import Prose

        address = edition.site_url and urljoin(edition.site_url, entry.place.url)
        reader = Prose(entry.place, address, read)
        prose = reader.between_cells(page["bare_html"])
        cells = page["recipe"]["cells"]
        if len(prose) != len(cells) + 1:
            cause = "cannot make a notebook of this page, because a cell is inside raw HTML"
            raise CourseError([Problem(entry.path, 1, cause, "Close the tags around the cell.")])
        return write_notebook(
            entry.place.stem, prose, cells, files, withheld, page["libraries"] or {}
        )

    return build.store.remember(entry.path, "notebook", key_of(edition, entry.place, inputs), write)


def _belongings(build: Build, listing: Listing) -> tuple[dict[str, bytes], list[str]]:
    """The files that a page's notebook brings, and the names of those it must not."""
    root, recipe = build.settings.root, listing.page["recipe"]

    def can_bring(path: str) -> bool:
        return not is_private(root, path) and (root / path).is_file()

    modules = [path for path in recipe["files"] if path.endswith(".py") and can_bring(path)]
    code = [cell["code"] for cell in recipe["cells"] if not cell["is_download"]]
    code += [(root / path).read_text("utf-8-sig", "replace") for path in modules]
    wanted = files_to_bring(recipe, build.runner.data_files, code)
    paths = list(filter(can_bring, wanted))
    if sum((root / path).stat().st_size for path in paths) > limits.TAKE_HOME_BYTES:
        cause = f"the notebook would carry more than {limits.TAKE_HOME_BYTES:,} bytes of files"
        advice = "Use less data, or put `notebook: false` in the page's front matter."
        raise CourseError([Problem(listing.entry.path, recipe["cells"][0]["line"], cause, advice)])
    source = "\n".join(code)
    withheld = {
        name
        for path in wanted
        if is_private(root, path) and (name := os.path.basename(path)) in source
    }
    return {path: (root / path).read_bytes() for path in paths}, sorted(withheld)
