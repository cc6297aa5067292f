"""The site once more in another language, from the documents that the build already has."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from html import escape
from threading import Lock
from urllib.parse import unquote

from turbohtml import Element

from lectorium.cache.store import digest, key_of
from lectorium.compose.glossary import Glossary, link_terms, terms_in
from lectorium.core.problems import CourseError
from lectorium.formats.web.page import web_page
from lectorium.formats.web.search import INDEX
from lectorium.pipeline.assembly import Assembly
from lectorium.pipeline.page import Finished, SitePage
from lectorium.pipeline.site import Site
from lectorium.translate.document import Translator
from lectorium.translate.glossary import in_order
from lectorium.translate.locales import locale_of
from lectorium.translate.po import SITE, content_of, po_path, read_translations

NOTICE = "This is a translation. Where it is out of date, you see the English, marked [EN]."


class TranslatedSite(Assembly):
    """Keeps its files in `content`, and its problems in a build of its own. Raises CourseError."""

    def __init__(self, original: Site, language: str) -> None:
        build = copy(original.build)
        build.problems, build.notices = [], []
        super().__init__(build, original.host)
        self.original, self.language, self.content = original, language, dict[str, bytes]()
        self.locale, self.prefix = locale_of(original.settings, language), f"{language}/"
        self.key = original.key and key_of(original.key, self.locale)
        self._writing = Lock()
        self.titles = Translator(read_translations(*self._po(SITE)), self.locale)
        course, text = original.settings, self.titles.text
        note = "Stands on every page. Say here who translated it, and how to correct it."
        self.notice = text(NOTICE, note=note)
        description = course.description and text(course.description)
        self.settings = replace(
            course,
            title=text(course.title),
            description=f"{description}\n\n{self.notice}".strip(),
            site_url=course.site_url and f"{course.site_url.rstrip('/')}/{self.prefix}",
            language=language,
            is_translation=True,
        )
        # Every page needs the glossary's terms.
        pages = sorted(original.pages.values(), key=lambda page: not self._is_glossary(page))
        self.pages = {page.path: self._translated(page) for page in pages}
        self.decks = {lecture: self.pages[deck.path] for lecture, deck in original.decks.items()}
        self.arrange([self.pages[page.path] for page in original.in_order], [])

    def page_html(self, page: SitePage) -> bytes:
        html = self.finish(page).web.html
        if page.role.is_deck:  # it has no theme
            return self.framed(page, html).encode()
        if page.meta.get("translate", True):
            html += f'<p class="lx-versions lx-translation">{escape(self.notice)}</p>'
        return self._theme(page, self.framed(page, html)).encode()

    def read(self, path: str) -> bytes | None:
        """For the preview: a page or a script of its own, made only now."""
        if page := next((page for page in self.in_order if page.place.file == path), None):
            return self.page_html(page)
        if path not in self.original.build.staging.added:
            return None
        with self._writing:
            if not self.content:
                self.write()
        return self.content.get(path)

    def write(self) -> None:
        """Fills `content` with all its files but the pages and what it shares with the original."""
        if self.original.build.staging.has(INDEX):
            self.add_search_index()
        self.complete()

    def remember(
        self, page: SitePage | None, kind: str, inputs: object, make: Callable[[], bytes]
    ) -> bytes:
        return super().remember(page, f"{kind}-{self.language}", inputs, make)

    @cached_property
    def _theme(self) -> Callable[[SitePage, str], str]:
        return self.host.theme_for(self, self.titles.text)

    def _add(self, owner: str, path: str, content: bytes) -> None:
        self.content[path] = content

    def _po(self, page: str) -> tuple[str, bytes]:
        path = po_path(self.original.settings, self.language, page)
        return path, content_of(self.settings.root, path)

    def _is_glossary(self, page: SitePage) -> bool:
        return page.path == self.settings.path_of(self.settings.glossary)

    def _translated(self, page: SitePage) -> SitePage:
        original, text = self.original.finish(page), self.titles.text
        own = replace(page, sections=tuple(map(text, page.sections)))
        if not page.meta.get("translate", True):
            web = original.web._replace(html=f'<div lang="en">{original.web.html}</div>')
            meta = page.meta | {"handout": False, "notebook": False}
            return replace(own, finished=original._replace(web=web), meta=meta)
        files = [self._po(path) for path in (*original.document.borrows_from, page.path)]
        inputs = page.version, original.sources, [digest(po) for _, po in files], self.glossary
        make = partial(self._finished, page, original, files)
        made = self.remember(page, "page", inputs, make) if page.key else make()
        finished = Finished.from_json(made)
        self.build.problems += finished.lints
        self.build.notices += finished.warnings
        if self._is_glossary(page):
            terms = terms_in(finished.document.tree(self.locale))
            self.glossary = Glossary(unquote(page.place.url), terms, self.language)
        is_heading = original.web.title == page.title
        title = finished.web.title if is_heading and finished.web.title else text(page.title)
        meta = {
            key: text(value) if key == "description" else value for key, value in page.meta.items()
        }
        return replace(own, finished=finished, title=title, meta=meta)

    def _finished(
        self, page: SitePage, original: Finished, files: list[tuple[str, bytes]]
    ) -> bytes:
        """Its `lints` are the faults of the translation."""
        linked = set[str]()
        glossary = self.glossary if page.meta.get("glossary", True) else None

        def link(prose: Element) -> None:
            if glossary:
                link_terms(prose, glossary, page.place, linked)

        translator = Translator(
            {key: one for file in files for key, one in read_translations(*file).items()},
            self.locale,
            link,
        )
        document = translator.document(original.document)
        document = in_order(document, self.locale) if self._is_glossary(page) else document
        web = web_page(document, self.locale, self._notebook_layout)
        found = translator.warnings, translator.problems
        return Finished(document, web, {}, *found, {}, original.code_links).to_json()


def add_editions(site: Site) -> None:
    """Adds a folder for each language to the staged site, once the original is complete."""
    build, staging = site.build, site.build.staging
    shared = dict(_shared_files(site))
    for language in site.settings.languages:
        try:
            edition = TranslatedSite(site, language)
        except CourseError as error:
            build.problems += error.problems
            continue
        edition.write()
        pages = {page.place.file: edition.page_html(page) for page in edition.pages.values()}
        build.problems += edition.build.problems
        build.notices += edition.build.notices
        for path, content in (shared | pages | edition.content).items():
            if not staging.add(edition.prefix + path, content):
                cause = f"the edition would replace the site's {edition.prefix}{path}"
                build.problems.append(site.settings.problem("languages:", cause, "Move that file."))


def _shared_files(site: Site) -> Iterator[tuple[str, bytes]]:
    """Styles, scripts, pictures and the like."""
    own = {file.path for file in site.files} | {"404.html", "sitemap.xml", site.host.signature}
    for file in filter(lambda file: file.is_file(), site.folder.rglob("*")):
        if (path := file.relative_to(site.folder).as_posix()) not in own:
            yield path, file.read_bytes()
