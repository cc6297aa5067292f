"""Puts finished pages together as a site in one language: references, downloads and search."""

import json
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from lectorium.cache.store import COURSE, key_of
from lectorium.compose.glossary import Glossary
from lectorium.compose.references import References
from lectorium.core.edition import Edition, OutputFile
from lectorium.core.problems import Problem
from lectorium.formats.web.assets import SETTINGS, settings_script
from lectorium.formats.web.charts import SCRIPTS
from lectorium.formats.web.chrome import language_switch, with_chrome
from lectorium.formats.web.deck import deck_page
from lectorium.formats.web.search import INDEX
from lectorium.pipeline.formats import make_all, output_files, owner_of
from lectorium.pipeline.host import Host
from lectorium.pipeline.links import check_links
from lectorium.pipeline.listings import Listings
from lectorium.pipeline.overview import progress_panel, search_index
from lectorium.pipeline.page import Finished, SitePage
from lectorium.translate.locales import locale_of

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build


class Assembly:
    def __init__(self, build: "Build", host: Host) -> None:
        self.build, self.host, self.settings = build, host, host.settings
        self.folder = build.staging.folder  # where the host writes
        self.key: str | None = None  # covers all that shapes a page, but its source and results
        self.pages: dict[str, SitePage] = {}
        self.decks: dict[str, SitePage] = {}  # by their lecture's path
        self.glossary: Glossary | None = None
        self.locale = locale_of(self.settings, self.settings.language)
        self.prefix = ""  # an edition's folder
        self.listings = Listings(build)
        self.files: list[OutputFile] = []
        self.references = References([], self.locale)
        self.navigation_links: list[str] = []
        self.in_order: list[SitePage] = []
        self._downloads: dict[str, list[OutputFile]] = {}  # by page

    def finish(self, page: SitePage) -> Finished:
        assert page.finished
        return page.finished

    def finished(self) -> list[tuple[SitePage, Finished]]:
        return [(page, page.finished) for page in self.pages.values() if page.finished]

    def arrange(self, pages: list[SitePage], links: list[str]) -> None:
        """Plans the downloads, from the pages in reading order. `links` are the navigation's."""
        build, self.in_order, self.navigation_links = self.build, pages, links
        self.references = References((done.document for _, done in self.finished()), self.locale)
        documents = []
        for page in pages:
            own = self.finish(page).document
            own = replace(own, html=self.references.filled(own.html))
            title = own.title or page.title
            documents.append(replace(own, title=title, sections=page.sections, metadata=page.meta))
        edition = Edition(
            self.settings,
            self.locale,
            documents,
            # The preview may replace the site meanwhile, and a file must match its cache key.
            read=cache(build.staging.read),
            source_of=lambda document: self.pages[document.path].source,
            warn=build.notices.append,
        )
        self.files = output_files(edition, build.store, build.environment)
        for file in [] if build.options.html_only else self.files:
            self._downloads.setdefault(owner_of(file), []).append(file)

    def framed(self, page: SitePage, html: str) -> str:
        """The page's content with its download links above and its library versions below."""
        own = self._downloads.get(page.path, [])
        shared = self._downloads.get(COURSE, []) if own or page.is_home else []
        links = [(file.label, page.place.address_of(file.path)) for file in own + shared]
        finished = self.finish(page)
        if page.role.is_deck:
            links = [*links[: len(own)], self._way_back(page)]
            html = self.references.filled(finished.web.html)
            return deck_page(finished.document, html, links, self.locale, self.settings.title)
        links[len(own) : len(own)] = [(name, address) for name, address in finished.web.downloads]
        if deck := self.decks.get(page.path):
            links.insert(0, (self.locale.gettext("Slides"), page.place.address_of(deck.place.url)))
        progress = progress_panel(self.in_order) if page.is_home else ""
        html = self._language_switch(page) + self.references.filled(html)
        return with_chrome(html, links, finished.document.libraries, self.locale, progress)

    def _way_back(self, deck: SitePage) -> tuple[str, str]:
        if lecture := self.pages.get(deck.role.lecture):
            return self.locale.gettext("Lecture"), deck.place.address_of(lecture.place.url)
        return self.settings.title, deck.place.address_of("")

    def add_search_index(self) -> None:
        """For a host whose theme has the button of our search."""
        glossary = self.settings.path_of(self.settings.glossary)
        index = search_index(self.in_order, glossary, self.locale.language)
        self._add(self.settings.file, INDEX, index.encode())

    def remember(
        self, page: SitePage | None, kind: str, inputs: object, make: Callable[[], bytes]
    ) -> bytes:
        """Caches a piece of the host's work, for as long as its inputs and the site's key hold."""
        if self.key is None:
            return make()
        owner = page.path if page else COURSE
        return self.build.store.remember(owner, kind, key_of(self.key, inputs), make)

    def complete(self) -> None:
        """Adds the pages' other files to what the host wrote, and checks the links."""
        build = self.build
        for page, finished in self.finished():
            build.dependencies |= finished.dependencies
            for path, text in finished.web.files.items():
                self._add(page.path, path, self.references.filled(text).encode())
            for path, text in finished.document.downloads.items():
                self._add(page.path, path, b64decode(text))
        for path in {path for _, finished in self.finished() for path in finished.web.scripts}:
            script = build.store.remember(COURSE, key_of(path), build.environment, SCRIPTS[path])
            self._add(self.settings.file, path, script)
        self._add(self.settings.file, SETTINGS, settings_script(self.locale).encode())
        linked = (file for _, finished in self.finished() for file in finished.code_links.files)
        for path, content in self.listings.pages(linked):
            self._add(self.settings.file, path, content)
        build.problems += check_links(self)
        is_whole = not (build.options.preview or build.options.html_only)
        made, problems = make_all([file for file in self.files if is_whole or file.is_check])
        # A missing image, say, has been reported already.
        known = {(problem.path, problem.line) for problem in build.problems}
        build.problems += [new for new in problems if (new.path, new.line) not in known]
        for file, content in made if is_whole else ():
            self._add(owner_of(file) or self.settings.file, file.path, content)

    def _language_switch(self, page: SitePage) -> str:
        if not (languages := self.settings.languages):
            return ""
        here = page.place._replace(file=self.prefix + page.place.file)
        folders = {"en": "", **{language: f"{language}/" for language in languages}}
        url = unquote(page.place.url)
        addresses = {
            language: here.address_of(folder + url) for language, folder in folders.items()
        }
        return language_switch(addresses, self.locale)

    def _notebook_layout(self) -> Any:
        return self._remembered(COURSE, "frame", self.build.environment, self.host.notebook_layout)

    def _remembered(self, owner: str, kind: str, key: str, make: Callable[[], object]) -> Any:
        def encoded() -> bytes:
            return json.dumps(make(), default=vars).encode()

        return json.loads(self.build.store.remember(owner, kind, key, encoded))

    def _add(self, owner: str, path: str, content: bytes) -> None:
        if not self.build.staging.add(path, content):
            cause = f"the site would have two different files at {path}"
            self.build.problems.append(
                Problem(owner, 1, cause, "Rename one of them, or this page.")
            )
