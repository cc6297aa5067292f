"""One build of a course: what it holds while it runs, and the decision to publish."""

import os
from collections.abc import Callable, Container, Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from lectorium.cache.environment import environment_key
from lectorium.cache.project import Dependencies, Project, scan
from lectorium.cache.store import CACHE, Store
from lectorium.core.document import Document
from lectorium.core.problems import CourseError, Problem, counted
from lectorium.core.results import Results
from lectorium.core.settings import Options
from lectorium.pipeline.host import Host
from lectorium.pipeline.ignored import withhold_ignored, withhold_solutions_files
from lectorium.pipeline.progress import clear_progress, show_progress
from lectorium.pipeline.publish import Staging
from lectorium.pipeline.site import Site
from lectorium.run.pool import Pool
from lectorium.run.runner import Runner


@dataclass
class Request:
    """What the caller of a build brings to it."""

    options: Options = field(default_factory=Options)
    pool: Pool | None = None  # already warm, and left open afterwards
    project: Project | None = None  # just scanned
    environment: str = ""  # its key, just computed
    earlier: "Build | None" = None  # the one that the preview shows
    on_progress: Callable[[int, int], None] = show_progress
    is_superseded: Callable[[], bool] = bool
    on_results: Callable[[Results, Document], None] | None = None  # is given every page's
    publishing: Callable[["Build"], AbstractContextManager[object]] = nullcontext  # around the swap


class Build:
    """Holds the course's lock and the pages' processes until it is closed."""

    def __init__(self, host: Host, request: Request, destination: Path) -> None:
        self.settings, self.options = host.settings, request.options
        self.request = replace(request, earlier=None)  # or each build would keep all before it
        self.earlier_pages = request.earlier.site.pages if request.earlier else {}
        self.store = Store(self.options.cache or self.settings.root / CACHE)
        self.staging: Staging = Staging(destination, host.signature)
        self.environment = request.environment or environment_key()
        self.site: Site = Site(self, host)
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []  # warnings that are not kept with a page
        self.dependencies: Dependencies = {}  # of all pages
        self.watched = [self.settings.docs]  # with what the host asks the preview to follow
        self.is_repeatable = True  # whether the same inputs are sure to give the same site

        with ExitStack() as opened:
            opened.enter_context(self.store.locked())
            self.staging.open()
            opened.callback(self.staging.discard)
            self._protect_foreign_files()
            self.project = self._scan(request.project)
            self.pool = request.pool or Pool(self.options.hash_seed)
            if request.pool is None:
                opened.callback(self.pool.close)
            self.runner = Runner(
                self.settings, self.options, self.project, self.environment, self.store, self.pool
            )
            opened.callback(lambda: self.runner.close(set(self.site.pages)))
            opened.callback(clear_progress)
            self.close = opened.pop_all().close

    def can_amend(self, earlier: "Build") -> bool:
        """Whether the files that the host reads are as they were, but for the pages' own text."""
        settings, before = self.settings, earlier.project.files
        # A page that has run may have written one.
        now = (
            scan(settings.root, self.project.skipped) if self.runner.started else self.project.files
        )
        if not (earlier.site.key and settings.docs.is_relative_to(settings.root)):
            return False
        return now.keys() == before.keys() and not any(
            path == settings.file or (settings.root / path).is_relative_to(settings.docs)
            for path, _ in now.items() - before.items()
            if path not in earlier.site.pages
        )

    def finish(self) -> None:
        """Completes the site. Publishes it if it has no problems, or is only a preview."""
        self.site.complete()
        if not self.options.preview:
            withhold_ignored(self.site)
            withhold_solutions_files(self.site)
            if self.options.instructor:  # for a course whose own .gitignore does not name it
                self.staging.add(".gitignore", b"*\n")
            if self.settings.languages and self.options.editions and not self.problems:
                from lectorium.pipeline.editions import add_editions

                add_editions(self.site)
        self.problems = _one_per_fault(self.problems, self.site.pages)
        if self.problems and not self.options.preview:
            return
        self._protect_foreign_files()  # one may have been saved there during the build
        with self.request.publishing(self):
            self.staging.publish()
        self.store.keep_only(self.site.pages)

    @property
    def warnings(self) -> list[Problem]:
        of_pages = {warning for _, page in self.site.finished() for warning in page.warnings}
        return sorted(of_pages.union(self.notices))

    @property
    def lints(self) -> list[Problem]:
        """What fails `check` but not a build."""
        return sorted({lint for _, page in self.site.finished() for lint in page.lints})

    def _scan(self, earlier: Project | None) -> Project:
        project = Project(self.settings.root, [self.staging.site, self.store.folder])
        is_same = earlier is not None and earlier.files == project.files
        return earlier if earlier and is_same else project

    def _protect_foreign_files(self) -> None:
        if self.options.preview or not (files := self.staging.foreign_files()):
            return
        first = Path(os.path.relpath(files[0], self.settings.root)).as_posix()
        more = f" and {counted(len(files) - 1, 'other file')}" if files[1:] else ""
        cause = f"publishing the site would delete {first}{more}, which no build made"
        advice = "Set `site_dir` to a folder of its own. To publish a file, move it to the docs."
        raise CourseError([self.settings.problem("site_dir", cause, advice)])


def _one_per_fault(problems: Iterable[Problem], pages: Container[str]) -> list[Problem]:
    """A fault in a file that pages share is reported once, however many cells meet it."""
    alike: dict[object, list[Problem]] = {}
    for problem in sorted(set(problems)):
        fault = problem if problem.path in pages else (problem.path, problem.line, problem.cause)
        alike.setdefault(fault, []).append(problem)
    merged = []
    for first, *rest in alike.values():
        # A traceback starts with the place in the page.
        if places := [other.detail.partition("\n")[0].partition(": ")[0] for other in rest]:
            named = ", ".join(places[:3]) + f" and {len(places) - 3:,} more" * (len(places) > 3)
            first = replace(first, advice=f"{first.advice}\nIt is also reached from {named}.")
        merged.append(first)
    return merged
