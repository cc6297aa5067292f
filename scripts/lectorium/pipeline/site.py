"""Takes the pages of a site through the stages, and skips those that have not changed."""

import json
from base64 import b64decode
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from lectorium.cache.store import COURSE, digest, key_of
from lectorium.compose.deck import compose_deck
from lectorium.compose.document import Context, Skeleton, compose
from lectorium.compose.glossary import Glossary, read_terms
from lectorium.compose.numbering import topic_prefix
from lectorium.compose.outputs import code_html
from lectorium.compose.references import References
from lectorium.core.document import Document
from lectorium.core.edition import Edition, OutputFile
from lectorium.core.page import Page
from lectorium.core.problems import Problem
from lectorium.core.results import Results
from lectorium.formats.web.assets import SETTINGS, settings_script
from lectorium.formats.web.charts import SCRIPTS
from lectorium.formats.web.chrome import language_switch, with_chrome
from lectorium.formats.web.deck import deck_page
from lectorium.formats.web.page import web_page
from lectorium.formats.web.search import INDEX
from lectorium.pipeline.decks import joined, shares
from lectorium.pipeline.formats import make_all, output_files, owner_of
from lectorium.pipeline.host import Host
from lectorium.pipeline.links import check_links
from lectorium.pipeline.listings import Listings
from lectorium.pipeline.overview import progress_panel, search_index
from lectorium.pipeline.page import Finished, SitePage
from lectorium.pipeline.static_files import StaticFiles
from lectorium.read.page import read_page
from lectorium.translate.locales import locale_of

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build


class Superseded(Exception):
    """The preview's sources changed again, so this build is of no use."""


class Site:
    def __init__(self, build: "Build", host: Host) -> None:
        self.build, self.host, self.settings = build, host, host.settings
        self.folder = build.staging.folder  # where the host writes
        self._static_files = StaticFiles({})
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

    def start(self, pages: list[SitePage], addresses: dict[str, str]) -> None:
        """Reads the pages that changed and sets them running.

        `addresses` has the URL of every file of the site, pages included, by its source's name.
        """
        build, settings = self.build, self.settings
        self.pages = {page.path: page for page in pages}
        self.decks = {page.role.lecture: page for page in pages if page.role.lecture}
        build.notices += [page.role.doubt for page in pages if page.role.doubt]
        self._refuse_shared_places()
        self._read_glossary()
        # A finished page no longer has the results that `on_results` wants.
        if self.host.is_self_contained and not build.request.on_results:
            terms = self.glossary, self.locale, build.options.instructor
            self._static_files = StaticFiles(addresses)
            inputs = settings.text, settings.site_url, self._static_files.others, terms
            self.key = key_of(build.environment, inputs, [p.path for p in pages if p.role.is_deck])
        build.is_repeatable &= self.key is not None
        decks_last = sorted(pages, key=lambda page: page.role.is_deck)
        for page in decks_last:
            page.finished = self._cached(page)
        for path, deck in self.decks.items():
            if deck.finished is None:  # its values are among the results of the lecture's run
                self.pages[path].finished = None
        for page in decks_last:
            if page.finished is None:
                lecture = self.pages[page.role.lecture].parsed if page.role.lecture else None
                page.parsed = read_page(page.path, page.content, settings, lecture)
        self._run([page for page in pages if not page.role.lecture])

    def _run(self, pages: list[SitePage]) -> None:
        build = self.build
        decks = {path: deck.parsed for path, deck in self.decks.items()}
        parsed = [joined(page.parsed, decks.get(page.path)) for page in pages if page.parsed]
        # The slowest first, so that no core is left with a long page at the end.
        parsed.sort(key=_guess_work, reverse=not build.options.reverse_order)
        for each, run in zip(parsed, build.runner.start_all(parsed), strict=True):
            page = self.pages[each.path]
            page.run = run
            if page.parsed and (deck := self.decks.get(each.path)):
                page.run, deck.run = shares(run, page.parsed)

    def take_html(self, page: SitePage, skeleton: Skeleton) -> None:
        page.skeleton = skeleton

    def finish_all(self) -> None:
        """Does the work that needs no results while the pages run, then finishes them."""
        running = [
            page.parsed
            for page in self.pages.values()
            if page.parsed and page.run and not page.run.done()
        ]
        for parsed in running:
            self._highlighted(parsed)
        if len(running) > 1:
            self.host.use_idle_time()
        if any(parsed.is_notebook for parsed in running):
            self._notebook_layout()
        for page in self.pages.values():
            self.finish(page)

    def finish(self, page: SitePage) -> Finished:
        """Waits for the page's results and puts them in."""
        if page.finished:
            return page.finished
        build = self.build
        assert page.parsed and page.run and page.skeleton
        while not wait([page.run], timeout=0.05).done:
            started = build.runner.started
            build.request.on_progress(sum(run.done() for run in started), len(started))
            if build.request.is_superseded():
                raise Superseded
        run = page.run.result()

        parsed, results = page.parsed, Results(page.parsed, run)
        context = self._context(page)._replace(highlight=self._highlighted(parsed).__getitem__)
        linker, links_made = self.listings.linker()
        has_links = (run["trace"]["modules"] or parsed.snippets) and not page.role.is_deck
        withholds = self._withholds(page)
        context = context._replace(linker=linker if has_links and not withholds else None)
        sources: dict[str, str] = {}
        if page.role.is_deck:
            find = partial(self._shown_by, page, sources)
            if page.role.lecture:
                find(page.place.file)
            composed = compose_deck(results, page.skeleton, page.place, context, find)
        else:
            composed = compose(results, page.skeleton, page.place, context)
        document, problems, lints = composed
        if build.request.on_results:
            build.request.on_results(results, document)
        if withholds:
            from lectorium.pipeline.withheld import for_students

            document, more = for_students(document, results, build, linker if has_links else None)
            problems += more
        snippets = {f"file:{path}": state for path, state in parsed.snippets.items()}
        page.finished = Finished(
            document,
            web_page(document, self.locale, self._notebook_layout),
            run["trace"]["dependencies"] | snippets,
            parsed.warnings + results.warnings(),
            lints,
            sources,
            links_made(),
        )
        build.problems += problems
        build.is_repeatable &= not run["trace"]["volatile"]
        if problems or run["trace"]["volatile"] or not all(sources.values()):
            page.key = ""
        if page.key:
            build.store.save_bytes(page.path, "page", page.finished.to_json(), page.key)
        page.parsed = page.run = page.skeleton = None  # large, and no longer needed
        return page.finished

    def _withholds(self, page: SitePage) -> bool:
        lecture = self.pages.get(page.role.lecture)
        own = (lecture.front_matter if lecture else {}) | page.front_matter
        is_asked = own.get("solutions", self.settings.solutions) == "withheld"
        return is_asked and not self.build.options.instructor

    def _shown_by(self, deck: SitePage, sources: dict[str, str], file: str) -> Document | None:
        """The document at `file`, noted among the deck's sources. Its own file is its lecture's."""
        by_file = {page.place.file: page for page in self.pages.values() if not page.role.is_deck}
        page = self.pages.get(deck.role.lecture) if file == deck.place.file else by_file.get(file)
        if page is None:
            return None
        document = self.finish(page).document
        sources[page.path] = page.version
        return document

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

    def _context(self, page: SitePage) -> Context:
        settings, own, prefix = self.settings, page.front_matter, ""
        has_terms = page.path != settings.path_of(settings.glossary) and own.get("glossary", True)
        if settings.numbering == "topic":
            names = {path: path.removeprefix(settings.path_of("") + "/") for path in self.pages}
            others = (name for path, name in names.items() if not self.pages[path].role.is_deck)
            prefix = topic_prefix(names[page.path], others)
        glossary = self.glossary if has_terms and not page.role.is_deck else None
        return Context(
            glossary, str(own.get("number_prefix", prefix)), own.get("reading_time", False)
        )

    def _cached(self, page: SitePage) -> Finished | None:
        if self.key is None:
            return None
        build = self.build
        sharing = [page, *filter(None, [self.decks.get(page.path)])]  # one process runs them
        contents = [digest(each.content) for each in sharing]
        linked = self._static_files.named_in(page.content)
        page.key = key_of(self.key, contents, linked, page.place, build.runner.keys)
        earlier = build.earlier_pages.get(page.path)
        cached = earlier.finished if earlier and earlier.key == page.key else None
        if cached is None and (stored := build.store.load_bytes(page.path, "page", page.key)):
            cached = Finished.from_json(stored)
        if cached and any(self.pages[at].version != was for at, was in cached.sources.items()):
            return None
        runs_as = page.role.lecture or page.path
        holds = cached and build.runner.still_holds(runs_as, cached.dependencies)
        return cached if cached and holds and self.listings.still_hold(cached.code_links) else None

    def _refuse_shared_places(self) -> None:
        taken: dict[str, str] = {}
        for path, page in self.pages.items():
            if (other := taken.setdefault(page.place.file, path)) != path:
                cause = f"this page would be published in the same place as {other}"
                advice = "Rename one, or list it in exclude_docs."
                self.build.problems.append(Problem(path, 1, cause, advice))

    def _read_glossary(self) -> None:
        if not (name := self.settings.glossary):
            return
        if (page := self.pages.get(self.settings.path_of(name))) is None:
            cause = f"the glossary {name} does not exist"
            advice = "Give its path from the docs folder."
            self.build.problems.append(self.settings.problem("glossary:", cause, advice))
            return

        def read() -> object:
            parsed = read_page(page.path, page.content, self.settings)
            return read_terms(parsed, self.host.convert(parsed.skeleton))

        key = key_of(self.build.environment, self.settings.text, digest(page.content))
        terms, problems = self._remembered(page.path, "terms", key, read)
        self.glossary = Glossary(unquote(page.place.url), terms, self.locale.language)
        self.build.problems += [Problem(**problem) for problem in problems]

    def _notebook_layout(self) -> Any:
        return self._remembered(COURSE, "frame", self.build.environment, self.host.notebook_layout)

    def _highlighted(self, page: Page) -> dict[str, str]:
        """The HTML of each cell's code. Cached, because Pygments is slow to start."""
        code = [cell.code for cell in page.cells]
        key = key_of(self.build.environment, code)
        html = code and self._remembered(page.path, "code", key, lambda: [*map(code_html, code)])
        return dict(zip(code, html, strict=True))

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


def _guess_work(page: Page) -> tuple[int, str]:
    return sum(
        len(cell.code) + 10_000 * bool(cell.options.explore) for cell in page.cells
    ), page.path
