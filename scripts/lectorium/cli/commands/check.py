"""lectorium check"""

import re
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

from lectorium.cli.commands import seeds
from lectorium.cli.console import report, set_up_logging
from lectorium.cli.main import DONE, PROBLEMS
from lectorium.compare.changes import page_changes
from lectorium.compare.snapshot import Result, results_of
from lectorium.compare.text_report import change_text
from lectorium.core import limits
from lectorium.core.document import Document
from lectorium.core.problems import Problem, UsageError
from lectorium.core.results import Results
from lectorium.core.settings import Options
from lectorium.hosts.mkdocs.drive import run_build
from lectorium.pipeline.build import Build, Request

# Every part of a date and a time changes under this shift, and so does the day of the week.
SHIFT = timedelta(days=400, hours=7, minutes=23, seconds=11)
# Paper is made from the same results, so the first build has shown whether it can be.
OTHERWISE = Options(
    html_only=True,
    editions=False,
    hash_seed=1,
    reverse_order=True,
    clock_shift=SHIFT.total_seconds(),
)
CAUSES = "Look for the clock, the order of a set, or a file that another page writes."


@dataclass
class Findings:
    pages: dict[str, list[Result]] = field(default_factory=dict)
    used_given: set[str] = field(default_factory=set)

    def take(self, results: Results, document: Document) -> None:
        self.pages[results.page.path] = results_of(results, document)
        self.used_given |= results.page.used_given


def run(arguments: Namespace) -> int:
    set_up_logging(arguments.verbose)
    if arguments.seeds is not None or arguments.pages:
        if not 0 < (arguments.seeds or 0) <= limits.SEEDS:
            raise UsageError(f"give --seeds a number from 1 to {limits.SEEDS:,}.")
        return seeds.run(arguments)
    build, first = _build_cold(arguments.config_file, Options())
    other_build, second = _build_cold(arguments.config_file, OTHERWISE)
    problems = {
        *build.problems,
        *build.lints,
        *_only_otherwise(build, other_build),
        *_differences(first, second),
        *_unused_given(build, first, arguments.config_file),
    }
    report(sorted(problems), build.warnings)
    if problems:
        return PROBLEMS
    pages, results = len(first.pages), sum(map(len, first.pages.values()))
    print(f"No problems. Two cold builds agree (pages: {pages:,}, results: {results:,}).")
    return DONE


def _build_cold(config_file: Path, options: Options) -> tuple[Build, Findings]:
    findings = Findings()
    with tempfile.TemporaryDirectory(prefix="lectorium-") as folder:
        request = Request(replace(options, cache=Path(folder, "cache")), on_results=findings.take)
        return run_build(config_file, request, Path(folder, "site")), findings


def _only_otherwise(first: Build, second: Build) -> Iterator[Problem]:
    known = {(problem.path, problem.line) for problem in first.problems}
    for problem in second.problems:
        if (problem.path, problem.line) not in known:
            yield replace(problem, cause=f"in one of two builds, {problem.cause}", advice=CAUSES)


def _differences(first: Findings, second: Findings) -> Iterator[Problem]:
    for path, results in first.pages.items():
        for change in page_changes(results, second.pages.get(path, results)):
            if change.status == "changed":  # the others come with problems of their own
                cause = "this differs from one build to the next"
                yield Problem(path, change.line, cause, CAUSES, change_text(change))


def _unused_given(build: Build, findings: Findings, config_file: Path) -> Iterator[Problem]:
    if build.settings.typed_numbers == "off":
        return
    text = config_file.read_text("utf-8-sig", "replace")
    start = max(text.find("given:"), 0)
    for entry in set(build.settings.given) - findings.used_given:
        found = re.compile(rf"(?<![\w.]){re.escape(entry)}(?![\w.])").search(text, start)
        line = text.count("\n", 0, found.start() if found else start) + 1
        cause = f"`{entry}` is given, but no page uses it"
        yield Problem(config_file.name, line, cause, "Remove it from `given`.")
