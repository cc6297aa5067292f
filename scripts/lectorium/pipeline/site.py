"""Takes the pages of a site through the stages, and skips those that have not changed."""

from concurrent.futures import wait
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from lectorium.cache.store import digest, key_of
from lectorium.compose.deck import compose_deck
from lectorium.compose.document import Context, Skeleton, compose
from lectorium.compose.glossary import Glossary, read_terms
from lectorium.compose.numbering import topic_prefix
from lectorium.compose.outputs import code_html
from lectorium.core.document import Document
from lectorium.core.page import Page
from lectorium.core.problems import Problem
from lectorium.core.results import Results
from lectorium.formats.web.page import web_page
from lectorium.pipeline.assembly import Assembly
from lectorium.pipeline.decks import joined, shares
from lectorium.pipeline.host import Host
from lectorium.pipeline.page import Finished, SitePage
from lectorium.pipeline.static_files import StaticFiles
from lectorium.read.page import read_page

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build


class Superseded(Exception):
    """The preview's sources changed again, so this build is of no use."""


class Site(Assembly):
    def __init__(self, build: "Build", host: Host) -> None:
        super().__init__(build, host)
        self._static_files = StaticFiles({})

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

    def _highlighted(self, page: Page) -> dict[str, str]:
        """The HTML of each cell's code. Cached, because Pygments is slow to start."""
        code = [cell.code for cell in page.cells]
        key = key_of(self.build.environment, code)
        html = code and self._remembered(page.path, "code", key, lambda: [*map(code_html, code)])
        return dict(zip(code, html, strict=True))


def _guess_work(page: Page) -> tuple[int, str]:
    return sum(
        len(cell.code) + 10_000 * bool(cell.options.explore) for cell in page.cells
    ), page.path
