"""Plans the PDFs and notebooks in the navigation's order, and links each page to its own."""

from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from lectorium.cache.store import COURSE
from lectorium.formats.pdf.plan import Document, Edition
from lectorium.formats.web.chrome import with_chrome
from lectorium.pipeline.build import Build, Entry
from lectorium.pipeline.documents import Listing, plan_documents


def add_downloads(
    build: Build, config: MkDocsConfig, paper: str, pages: list[tuple[Page, Entry]]
) -> None:
    listings = [_listing(page, entry) for page, entry in pages]
    edition = Edition(
        title=config.site_name,
        description=config.site_description or "",
        author=config.site_author or "",
        site_url=config.site_url or "",
        language=config.theme.locale.language,
        paper=paper.lower(),
        key=build.environment,
    )
    build.documents = plan_documents(build, listings, edition)
    by_owner: dict[str, list[Document]] = {}
    for document in [] if build.options.html_only else build.documents:
        by_owner.setdefault(document.page, []).append(document)
    for (page, entry), listing in zip(pages, listings, strict=True):
        own = by_owner.get(entry.path, [])
        shared = by_owner.get(COURSE, []) if own or page.is_homepage else []
        links = [
            (file.label, get_relative_url(quote(file.file), page.url)) for file in own + shared
        ]
        page.content = with_chrome(page.content or "", links, listing.page["libraries"])


def _listing(page: Page, entry: Entry) -> Listing:
    assert entry.finished
    title = page._title_from_render or str(page.title)
    sections = tuple(str(section.title) for section in reversed(list(page.ancestors)))
    return Listing(entry, entry.finished, title, sections, dict(page.meta))
