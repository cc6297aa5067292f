"""Runs a page under one seed after another, until enough of its draws make sound variants."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import count
from math import ceil
from pathlib import Path, PurePosixPath

from lectorium.compose.document import Context, Skeleton, compose
from lectorium.compose.exercises import IS_COINCIDENCE
from lectorium.compose.variants import as_printed, shuffle_choices, with_equal_choices
from lectorium.core import limits
from lectorium.core.document import Document, Place
from lectorium.core.exam import TASK
from lectorium.core.nodes import line_of_node, of_kind, parse
from lectorium.core.page import Claim, Page
from lectorium.core.problems import CourseError, Problem, counted, line_of
from lectorium.core.results import Results
from lectorium.pipeline.progress import show_progress
from lectorium.pipeline.seeds import seed_of, sets_seed, with_seed
from lectorium.run.runner import Runner

LEAST_DRAWS = 100  # before it gives up
SAME_DRAWS = 10  # after which the seed is taken to change nothing on the paper
SHUFFLES = 1_000  # tried for each variant


class Draws:
    """Variant N is the Nth draw that survives, so asking for more changes none before it."""

    def __init__(self, page: Page, convert: Callable[[str], str], runner: Runner) -> None:
        self.page, self.runner = page, runner
        html = convert(page.skeleton)
        heading = parse(html).remove(".headerlink").select_one("h1")
        self._skeleton = Skeleton(html, heading.inner_html if heading else None, [])
        self._place = Place(str(PurePosixPath(page.path).with_suffix(".html")), "")
        self.tried = self.repeated = 0
        self.warnings = set(page.warnings)
        self.broken: Counter[tuple[str, int]] = Counter()  # the draws lost, by the guard's place
        self._guards: dict[tuple[str, int], Problem] = {}

    def variants(self, wanted: int, seed: str) -> list[Document]:
        """Raises CourseError if the page is faulty, or cannot give so many."""
        drawn = self.distinct(wanted, seed)
        if not drawn or (len(drawn) < wanted and not self._is_fixed(len(drawn))):
            raise CourseError([self._too_few(len(drawn), wanted)])
        _check(drawn[0], self.page, self.runner.settings.root)
        variants: dict[bytes, Document] = {}
        for number in range(wanted):
            document = drawn[number % len(drawn)]
            root = parse(document.html)
            for attempt in range(SHUFFLES):
                shuffle_choices(root, f"{seed} {attempt}", number)
                if (printed := as_printed(root.inner_html)) not in variants:
                    variants[printed] = replace(document, html=root.inner_html)
                    break
            else:
                cause = f"this page has only {counted(number, 'different variant')}, not {wanted:,}"
                advice = "Draw its numbers from a line `SEED = 1` in a cell, or ask for fewer."
                raise CourseError([Problem(self.page.path, 1, cause, advice)])
        return list(variants.values())

    def distinct(self, wanted: int, seed: str) -> list[Document]:
        """Up to so many draws that pass their guards and differ on paper."""
        found: dict[bytes, Document] = {}
        limit = max(LEAST_DRAWS, limits.DRAWS_PER_VARIANT * wanted)
        pages = self._pages(seed)
        while len(found) < wanted and self.tried < (limit if found else LEAST_DRAWS):
            # As many at once as the draws so far suggest. One that writes a file runs alone.
            size = ceil((wanted - len(found)) * (self.tried + 1) / (len(found) + 1))
            size = 1 if self.runner.may_write(self.page) else min(size, 20, limit - self.tried)
            batch = [page for _, page in zip(range(size), pages, strict=False)]
            for page, run in zip(batch, self.runner.start_all(batch), strict=True):
                results = Results(page, run.result())
                if len(found) == wanted or self._is_fixed(len(found)):
                    break
                self.tried += 1
                if document := self._surviving(results):
                    self.repeated += (printed := as_printed(document.html)) in found
                    found.setdefault(printed, document)
                show_progress(len(found), wanted)
            if self._is_fixed(len(found)):
                break
        return list(found.values())

    def _is_fixed(self, found: int) -> bool:
        """Whether the page is known to be the same in every draw."""
        if seed_of(self.page) is None:
            return self.tried > 0
        return found == 1 and self.repeated >= SAME_DRAWS

    def _pages(self, seed: str) -> Iterator[Page]:
        for draw in count():
            # Four bytes are the most that NumPy's old generator and scikit-learn take.
            number = int.from_bytes(sha256(f"{seed} {draw}".encode()).digest()[:4])
            yield with_seed(self.page, number)

    def _surviving(self, results: Results) -> Document | None:
        """None if the draw breaks a guard. Trouble of any other kind is the author's mistake."""
        page = results.page
        for token, step in results.by_token.items():
            if problems := [results.problem(token, one) for one in step.get("troubles", [])]:
                is_guard = isinstance(page.part(token), Claim) and step.get("holds") is False
                self._pass_over(problems if is_guard else results.problems(), is_guard, page)
                return None
        document, problems, _ = compose(results, self._skeleton, self._place, Context())
        root = parse(document.html)
        problems += [
            Problem(page.path, line_of_node(question), "two choices are the same", IS_COINCIDENCE)
            for question in with_equal_choices(root)
        ]
        if problems:
            faults = [one for one in problems if not one.advice.startswith(IS_COINCIDENCE)]
            self._pass_over(faults or problems, not faults, page)
            return None
        self.warnings.update(results.warnings())
        # With the seed and the code that uses it, a student could compute the answers.
        for index, cell in enumerate(page.cells):
            if sets_seed(cell):
                root.remove(f'{of_kind("cell")}[lx-index="{index}"] > {of_kind("code")}')
        return replace(document, html=root.inner_html)

    def _pass_over(self, problems: list[Problem], is_guard: bool, page: Page) -> None:
        if (seed := seed_of(page)) is None:
            raise CourseError(problems)
        problems = [
            replace(one, detail=f"With SEED = {seed}:\n{one.detail}".strip()) for one in problems
        ]
        if not is_guard:
            raise CourseError(problems)
        place = problems[0].path, problems[0].line
        self._guards.setdefault(place, problems[0])
        self.broken[place] += 1

    def _too_few(self, found: int, wanted: int) -> Problem:
        outcome = f"only {found:,} of {counted(wanted, 'variant')} came of {self.tried:,} draws"
        for place, lost in self.broken.most_common(1):
            if lost >= self.repeated:
                guard = self._guards[place]
                advice = "Draw numbers that meet it more often."
                cause = f"{outcome}. In {lost:,} of them, {guard.cause}"
                return replace(guard, cause=cause, advice=advice)
        line = next(cell.line for cell in self.page.cells if sets_seed(cell))
        cause = f"{outcome}. {self.repeated:,} of them repeated an earlier one"
        return Problem(self.page.path, line, cause, "Draw from wider ranges, or ask for fewer.")


def _check(document: Document, page: Page, root: Path) -> None:
    problems = []
    if not parse(document.html).select_one(TASK):
        advice = "Add a `!!! quiz` or an `!!! exercise`."
        problems.append(Problem(page.path, 1, "this page has nothing to answer", advice))
    for link in document.links:
        line = line_of(page.source, link.address, start=link.line)
        if link.is_image and not (root / link.target).is_file():
            cause, advice = f"the image {link.address} does not exist", "Give its path from here."
            problems.append(Problem(page.path, line, cause, advice))
        elif link.is_reference:
            cause = "an exam cannot take this link's text from another page"
            problems.append(Problem(page.path, line, cause, "Give the link a text."))
    if problems:
        raise CourseError(problems)
