"""One build of a course: read, run, render, publish. A site generator drives it.

The generator turns each page's skeleton into HTML and wraps the finished content in its theme.
"""

import json
import os
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lectorium.cache.environment import environment_key
from lectorium.cache.project import Dependencies, Project
from lectorium.cache.store import CACHE, Store, digest, key_of
from lectorium.compose.finish import Converted, Finished, Place, files_of, finish
from lectorium.compose.links import anchors_in, broken_links
from lectorium.core.page import Page
from lectorium.core.problems import CourseError, Problem, counted, line_of
from lectorium.core.program import Results
from lectorium.core.results import Run
from lectorium.core.settings import Options, Settings
from lectorium.formats.pdf.plan import Document, make_all
from lectorium.hosts.mkdocs import notebook_frame
from lectorium.pipeline.progress import clear_progress, show_progress
from lectorium.pipeline.publish import Staging
from lectorium.read.page import read_page
from lectorium.run.pool import Pool
from lectorium.run.runner import Runner


class Superseded(Exception):
    """The preview's sources changed again, so this build is of no use."""


@dataclass
class Request:
    """What the caller of a build brings to it."""

    options: Options = field(default_factory=Options)
    pool: Pool | None = None  # already warm, and left open afterwards
    project: Project | None = None  # just looked at
    earlier: Mapping[str, "Entry"] = field(default_factory=dict)  # the preview's last pages
    is_superseded: Callable[[], bool] = bool
    on_results: Callable[[Results], None] | None = None  # is given every page's
    publishing: Callable[["Build"], AbstractContextManager[object]] = nullcontext  # around the swap


@dataclass
class Entry:
    """A page on its way through the build. One that is unchanged starts out finished."""

    path: str
    content: bytes
    place: Place
    key: str = ""  # under which the finished page may be reused
    page: Page | None = None
    run: Future[Run] | None = None
    finished: Finished | None = None

    @property
    def source(self) -> str:
        return self.content.decode(errors="replace")


class Build:
    def __init__(self, settings: Settings, request: Request, staging: Staging) -> None:
        self.settings, self.request, self.options = settings, request, request.options
        self.store = Store(self.options.cache or settings.root / CACHE)
        self.staging = staging
        self.environment = environment_key()
        self.entries: dict[str, Entry] = {}
        self.documents: list[Document] = []
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []  # warnings that are not kept with a page
        self.dependencies: Dependencies = {}  # of all pages
        self.is_repeatable = True  # whether the same inputs are sure to give the same site

        with ExitStack() as opened:
            opened.enter_context(self.store.locked())
            self.staging.open()
            opened.callback(self.staging.discard)
            self._protect_foreign_files()
            self.project = self._look(request.project)
            self.pool = request.pool or Pool(self.options.hash_seed)
            if request.pool is None:
                opened.callback(self.pool.close)
            self.runner = Runner(
                settings, self.options, self.project, self.environment, self.store, self.pool
            )
            opened.callback(lambda: self.runner.close(set(self.entries)))
            opened.callback(clear_progress)
            self.close = opened.pop_all().close

    def _look(self, earlier: Project | None) -> Project:
        project = Project(self.settings.root, [self.staging.site, self.store.folder])
        is_same = earlier is not None and earlier.files == project.files
        return earlier if earlier and is_same else project

    def start(self, entries: list[Entry], site_key: str | None) -> None:
        """Reads the pages that changed and sets them running.

        The site key covers all else that shapes a page. Without one, only results are reused.
        """
        self.entries = {entry.path: entry for entry in entries}
        if self.request.on_results:
            site_key = None  # a finished page no longer has its results
        self.is_repeatable = site_key is not None
        for entry in entries:
            if site_key:
                data = self.runner.keys
                entry.key = key_of(site_key, digest(entry.content), entry.place, data)
                earlier = self.request.earlier.get(entry.path)
                cached = earlier.finished if earlier and earlier.key == entry.key else None
                cached = cached or self.store.load(entry.path, "page", entry.key)
                if cached and not self.project.first_change(cached["dependencies"]):
                    entry.finished = cached
                    continue
            entry.page = read_page(entry.path, entry.content, self.settings)
        pages = [entry.page for entry in entries if entry.page]
        # The slowest first, so that no core is left with a long page at the end.
        for page in sorted(pages, key=_guess_work, reverse=not self.options.reverse_order):
            self.entries[page.path].run = self.runner.start(page)

    def finish(self, entry: Entry, converted: Converted) -> Finished:
        """Waits for the page's results and puts them in."""
        assert entry.page and entry.run
        while not wait([entry.run], timeout=0.05).done:
            started = self.runner.started
            show_progress("Running pages", sum(run.done() for run in started), len(started))
            if self.request.is_superseded():
                raise Superseded
        run = entry.run.result()

        def layout(shape: list[bool]) -> str:
            key = key_of(self.environment, shape)
            made = self.store.remember(
                entry.path, "frame", key, lambda: notebook_frame.layout(shape).encode()
            )
            return made.decode()

        results = Results(entry.page, run)
        if self.request.on_results:
            self.request.on_results(results)
        entry.finished, problems = finish(results, converted, entry.place, layout)
        self.problems += problems
        self.is_repeatable &= not run["trace"]["volatile"]
        if problems or run["trace"]["volatile"]:
            entry.key = ""
        if entry.key:
            content = json.dumps(entry.finished, ensure_ascii=False).encode()
            self.store.save_bytes(entry.path, "page", content, entry.key)
        entry.page = entry.run = None  # the results are large, and no longer needed
        return entry.finished

    def finished(self) -> list[tuple[Entry, Finished]]:
        return [(entry, entry.finished) for entry in self.entries.values() if entry.finished]

    @property
    def warnings(self) -> list[Problem]:
        of_pages = {Problem(*row) for _, page in self.finished() for row in page["warnings"]}
        return sorted(of_pages.union(self.notices))

    @property
    def lints(self) -> list[Problem]:
        """What fails `check` but not a build."""
        return sorted({Problem(*row) for _, page in self.finished() for row in page["lints"]})

    def complete(self) -> None:
        """Adds the pages' other files to the staged site and checks its links."""
        for entry, page in self.finished():
            self.dependencies |= page["dependencies"]
            for path, content in files_of(page).items():
                self._add(entry.path, path, content)
        self._check_links()
        if not (self.options.preview or self.options.html_only):
            files, problems = make_all(self.documents)
            # A missing image, say, has been reported already.
            known = {(problem.path, problem.line) for problem in self.problems}
            self.problems += [new for new in problems if (new.path, new.line) not in known]
            owners = {document.file: document.page for document in self.documents}
            for path, content in files.items():
                self._add(owners[path] or self.settings.file, path, content)
        self.problems = sorted(set(self.problems))

    def has_file(self, path: str) -> bool:
        """Whether the new site has this file, or a page in this folder."""
        file = self.staging.folder / path
        is_staged = file.is_file() or (file / "index.html").is_file()
        return is_staged or any(document.file == path for document in self.documents)

    def _check_links(self) -> None:
        anchors = {entry.place.file: page["anchors"] for entry, page in self.finished()}

        @cache
        def published_anchors() -> dict[str, list[str]]:
            """With those that the host's plugins added. Reading every page is slow."""
            pages = {file: (self.staging.read(file) or b"").decode() for file in anchors}
            return {file: anchors[file] + anchors_in(html) for file, html in pages.items()}

        for entry, page in self.finished():
            links = entry.place.file, page["addresses"], self.settings.base, self.has_file
            if not any(broken_links(*links, anchors)):
                continue
            for text, cause, advice in broken_links(*links, published_anchors()):
                line = line_of(
                    entry.source,
                    f"{text})",
                    text,
                    text.rpartition("/")[2],
                    text.replace(" ", "%20"),
                )
                self.problems.append(Problem(entry.path, line, cause, advice))

    def publish(self) -> None:
        self._protect_foreign_files()  # one may have been saved there during the build
        with self.request.publishing(self):
            self.staging.publish()
        self.store.keep_only(self.entries)

    def _protect_foreign_files(self) -> None:
        if self.options.preview or not (files := self.staging.foreign_files()):
            return
        root, name = self.settings.root, self.settings.file
        first = Path(os.path.relpath(files[0], root)).as_posix()
        more = f" and {counted(len(files) - 1, 'other file')}" if files[1:] else ""
        cause = f"publishing the site would delete {first}{more}, which no build made"
        advice = "Set `site_dir` to a folder of its own. To publish a file, move it to the docs."
        line = line_of((root / name).read_text("utf-8", "replace"), "site_dir")
        raise CourseError([Problem(name, line, cause, advice)])

    def _add(self, owner: str, path: str, content: bytes) -> None:
        if self.staging.read(path) in (None, content):
            self.staging.write(path, content)
        else:
            cause = f"the site would have two different files at {path}"
            self.problems.append(Problem(owner, 1, cause, "Rename one of them, or this page."))


def _guess_work(page: Page) -> tuple[int, str]:
    return sum(
        len(cell.code) + 10_000 * bool(cell.options.explore) for cell in page.cells
    ), page.path
