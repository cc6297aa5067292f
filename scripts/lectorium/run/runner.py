"""Decides whether a page must run, runs it if so, and keeps the results."""

import logging
import threading
from concurrent.futures import Future, wait
from functools import cached_property
from typing import TypedDict

from lectorium.cache.environment import installed
from lectorium.cache.project import Project, fingerprint
from lectorium.cache.store import COURSE, Store, key_of
from lectorium.core.page import Page
from lectorium.core.program import program_of
from lectorium.core.results import Job, Run, empty_trace
from lectorium.core.settings import Options, Settings
from lectorium.run.imports import ImportScanner
from lectorium.run.pool import Pool

log = logging.getLogger("lectorium")

REASONS = {
    "program": "its cells, values or claims changed",
    "environment": "Python, a library or the builder changed",
    "settings": "the settings changed",
    "data": "a data file changed",
}


class Record(TypedDict):
    keys: dict[str, str]
    run: Run


class Runner:
    def __init__(
        self,
        settings: Settings,
        options: Options,
        project: Project,
        environment: str,
        store: Store,
        pool: Pool,
    ) -> None:
        self.settings, self.options = settings, options
        self.project, self.store, self.pool = project, store, pool
        self.stop = threading.Event()
        self.started: list[Future[Run]] = []
        # What pages write is their output. Taken as data, it would rerun every page.
        self.created: dict[str, list[str]] = store.load(COURSE, "created") or {}
        self._created_before = dict(self.created)
        outputs = {path for paths in self.created.values() for path in paths}
        self.data_files = [path for path in project.data_files if path not in outputs]
        own_modules = {path.partition("/")[0].removesuffix(".py") for path in project.files}
        hidden_libraries = sorted(own_modules.intersection(installed()))
        self.keys = {
            "environment": key_of(environment, hidden_libraries),
            "settings": key_of(settings.timeout, options.hash_seed, options.clock_shift),
            "data": key_of(project.digests(self.data_files)),
        }

    @cached_property
    def scanner(self) -> ImportScanner:
        return ImportScanner(self.project.root, self.project.files)

    def start(self, page: Page) -> Future[Run]:
        steps = [step for _, step in program_of(page)] if page.runnable else []
        keys = {"program": key_of(steps), **self.keys}
        record: Record | None = self.store.load(page.path, "run") if steps else None
        reason = self._reason_to_run(record, keys) if steps else None
        if reason is None:
            done: Future[Run] = Future()
            nothing: Run = {"steps": [], "trace": empty_trace(), "libraries": {}}
            done.set_result(record["run"] if record else nothing)
            return done

        log.debug("%s runs: %s", page.path, reason)
        code = "\n".join(step["code"] for step in steps)
        job: Job = {
            "root": str(self.project.root),
            "steps": steps,
            "imports": self.scanner.reachable(code),
            "timeout": self.settings.timeout,
            "clock_shift": self.options.clock_shift,
            "locks": str(self.pool.scratch),
        }

        def keep(run: Run) -> None:
            run["libraries"] = self.scanner.libraries(code, run["trace"]["modules"])
            self.created[page.path] = run["trace"]["created"]
            if not is_complete(run):
                return
            if not run["trace"]["volatile"] and not self._inputs_held(run):
                run["trace"]["volatile"] = "its inputs changed while it last ran"
            self.store.save(page.path, "run", Record(keys=keys, run=run))

        self.started.append(self.pool.submit(job, self.stop, keep))
        return self.started[-1]

    def close(self, pages: set[str]) -> None:
        """Ends whatever still runs."""
        self.stop.set()
        wait([future for future in self.started if not future.cancel()])
        created = {page: paths for page, paths in self.created.items() if paths and page in pages}
        if created != self._created_before:
            self.store.save(COURSE, "created", created)

    def _reason_to_run(self, record: Record | None, keys: dict[str, str]) -> str | None:
        if record is None:
            return "nothing is cached for it"
        trace = record["run"]["trace"]
        if record["keys"]["program"] == keys["program"] and (
            changed := self.project.first_change(trace["dependencies"])
        ):
            kind, _, target = changed.partition(":")
            what = {"env": "the variable ", "environ": "the environment", "list": "the folder "}
            return f"{what.get(kind, '')}{target} changed"
        changes = (REASONS[name] for name in REASONS if record["keys"][name] != keys[name])
        return next(changes, trace["volatile"] or None)

    def _inputs_held(self, run: Run) -> bool:
        """Results of files that were edited in mid-run belong to no one version of them."""
        trace = run["trace"]
        return self.project.is_untouched(set(self.data_files) - set(trace["created"])) and all(
            fingerprint(self.project.root, f"file:{path}", {})
            == trace["dependencies"][f"file:{path}"]
            for path in [*trace["modules"], *trace["reads"]]
        )


def is_complete(run: Run) -> bool:
    """A failure may be the machine's, so only a run without one is worth keeping."""
    return not any(step.get("failed") for step in run["steps"])
