"""Decides whether a page's cached results still hold, and keeps new ones."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

from lectorium.cache.environment import installed
from lectorium.cache.project import Project
from lectorium.cache.store import COURSE, Store, key_of
from lectorium.core.program import Step
from lectorium.core.results import Run, StepResult, Trace, empty_trace, is_complete
from lectorium.core.settings import Options, Settings
from lectorium.run.step_keys import StepKeys, before_the_edit, known_results, step_keys

REASONS = {
    "environment": "Python, a library or the builder changed",
    "settings": "the settings changed",
}
CHANGED = {
    "env": "the variable {}",
    "environ": "the environment",
    "list": "the folder {}",
    "libraries": "a library's file",
}


class Record(TypedDict):
    """What is cached for a page."""

    keys: dict[str, str]
    step_keys: StepKeys
    run: Run


@dataclass(eq=False)
class Task:
    """A page on its way to its results."""

    path: str
    folder: str
    steps: list[Step]
    result: Future[Run] = field(default_factory=Future)
    attempt: Future[Run] = field(default_factory=Future)  # its latest run, or the cached one
    began: int | None = None  # the write log's length when that started, unless it is cached
    known: list[StepResult | None] = field(default_factory=list)  # where only values are new
    known_trace: Trace = field(default_factory=empty_trace)
    before_the_edit: int = 0  # steps; the author is likely to edit the next one again

    @cached_property
    def keys(self) -> StepKeys:
        return step_keys(self.steps, self.folder)

    @cached_property
    def code(self) -> str:
        return "\n".join(step["code"] for step in self.steps)


class ResultCache:
    def __init__(
        self, settings: Settings, options: Options, project: Project, environment: str, store: Store
    ) -> None:
        self.project, self.store = project, store
        # Each page's key for its cells, by which its results are found after it is renamed.
        self._index: dict[str, str] = store.load(COURSE, "cells") or {}
        self._index_before = dict(self._index)
        own_modules = {path.partition("/")[0].removesuffix(".py") for path in project.files}
        own_modules |= {
            path.rpartition("/")[2][:-3] for path in project.files if path[-3:] == ".py"
        }
        hidden_libraries = sorted(own_modules.intersection(installed()))
        self.keys = {
            "environment": key_of(environment, hidden_libraries),
            "settings": key_of(
                settings.timeout,
                options.hash_seed,
                options.clock_shift,
                project.fingerprint("file:matplotlibrc"),
            ),
        }

    def reuse(self, task: Task) -> str | None:
        """Gives the task its cached results, or returns why it must run."""
        if not task.steps:
            task.attempt.set_result({"steps": [], "trace": empty_trace(), "libraries": {}})
            return None
        keys = task.keys
        namesakes = (page for page, key in self._index_before.items() if key == keys["cells"])
        own: Record | None = self.store.load(task.path, "run")
        record = own or next(filter(None, (self.store.load(at, "run") for at in namesakes)), None)
        self._index[task.path] = keys["cells"]
        if record is None:
            return "nothing is cached for it"
        if changes := [
            REASONS[name] for name in REASONS if record["keys"][name] != self.keys[name]
        ]:
            return changes[0]
        trace = record["run"]["trace"]
        known = known_results(record["run"], record["step_keys"], keys)
        task.before_the_edit = before_the_edit(task.steps, record["step_keys"], keys)
        changed = self.project.first_change(trace["dependencies"])
        if None in known:
            if not (changed or trace["volatile"]):
                task.known, task.known_trace = known, trace
            return "its cells, values or claims changed"
        if changed:
            kind, _, target = changed.partition(":")
            return f"{CHANGED.get(kind, '{}').format(target)} changed"
        if trace["volatile"]:
            return trace["volatile"]
        if not own:
            self.store.save(task.path, "run", record)
        task.attempt.set_result({**record["run"], "steps": [r for r in known if r is not None]})
        return None

    def save(self, task: Task, run: Run) -> None:
        trace = run["trace"]
        # Results of files that were edited in mid-run belong to no one version of them.
        inputs = [*trace["modules"], *trace["reads"]]
        if not trace["volatile"] and not self.project.has_held(inputs, trace["dependencies"]):
            trace["volatile"] = "its inputs changed while it last ran"
        if is_complete(run):  # a failure may be the machine's
            record = Record(keys=self.keys, step_keys=task.keys, run=run)
            self.store.save(task.path, "run", record)

    def save_index(self, pages: set[str]) -> None:
        index = {page: key for page, key in self._index.items() if page in pages}
        if index != self._index_before:
            self.store.save(COURSE, "cells", index)
