"""Runs the pages that have no cached results, and again those that read a file too early."""

import logging
import shutil
import tempfile
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from functools import cached_property, partial

from lectorium.cache.libraries import LIBRARIES, remember_library_files
from lectorium.cache.project import Dependencies, Project
from lectorium.cache.store import Store, key_of
from lectorium.core.page import Page
from lectorium.core.program import MAY_WRITE, Job, program_of
from lectorium.core.public import PublicFiles
from lectorium.core.results import (
    Run,
    add_inputs,
    trouble,
)
from lectorium.core.settings import Options, Settings
from lectorium.run.checkpoints import Checkpoint
from lectorium.run.imports import ImportScanner
from lectorium.run.launchers import can_fork
from lectorium.run.pool import Pool
from lectorium.run.reuse import ResultCache, Task
from lectorium.run.writers import WriteLog

log = logging.getLogger("lectorium")

EDITED_PAGES = 3  # a preview that runs no more than these leaves checkpoints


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
        project.store = store
        self.stop = threading.Event()
        self.started: list[Future[Run]] = []
        self.writes = WriteLog(project, store)
        self._lock = threading.RLock()
        self._shared = self._preloaded = ""
        self._is_editing = False
        self.cache = ResultCache(settings, options, project, environment, store)
        self.keys = self.cache.keys

    @cached_property
    def scanner(self) -> ImportScanner:
        return ImportScanner(self.project.root, self.project.files)

    @property
    def outputs(self) -> set[str]:
        """The files that pages have written."""
        return self.writes.outputs()

    def still_holds(self, page: str, dependencies: Dependencies) -> bool:
        """Whether what was made from these dependencies can be used without asking for a run."""
        if self.project.first_change(dependencies) or self.writes.may_change(page, dependencies):
            return False
        downloads = [
            name.partition(":")[2] for name in dependencies if name.startswith("download:")
        ]
        if downloads and any(map(PublicFiles(self.settings).why_private, downloads)):
            return False
        self.writes.settle(page, dependencies)
        return True

    def start_all(self, pages: Iterable[Page]) -> list[Future[Run]]:
        """Each page's results. They are held back until the pages that may write files are done,
        so that a page which read such a file too early can run again."""
        tasks = [
            Task(
                page.path,
                page.folder,
                [step for _, step in program_of(page)] if page.runnable else [],
            )
            for page in pages
        ]
        reasons = [self.cache.reuse(task) for task in tasks]
        to_run = [(task, reason) for task, reason in zip(tasks, reasons, strict=True) if reason]
        writers = [task for task, _ in to_run if self._may_write(task)]
        # Checkpoints cost time and memory, and pay only on a page that is being edited.
        self._is_editing = self.options.preview and can_fork() and len(to_run) <= EDITED_PAGES
        for task, reason in sorted(to_run, key=lambda pair: pair[0] not in writers):
            self._run(task, reason)
        if writers:
            writers += (t for t in tasks if t.began is None and self.writes.has_written(t.path))
            threading.Thread(target=self._settle, args=(tasks, writers), daemon=True).start()
        else:
            self._settle(tasks, writers)
        return [task.result for task in tasks]

    def close(self, pages: set[str]) -> None:
        """Ends whatever still runs."""
        with self._lock:
            self.stop.set()
        wait([future for future in self.started if not future.cancel()])
        if self.started:
            self.pool.libraries = self.project.fingerprint(LIBRARIES)
        if self.started and self._is_editing:
            self.pool.checkpoints.trim()
        self.writes.save(pages)
        self.cache.save_index(pages)
        if self._shared:
            shutil.rmtree(self._shared, ignore_errors=True)

    def may_write(self, page: Page) -> bool:
        return self._may_write(Task(page.path, page.folder, [s for _, s in program_of(page)]))

    def _may_write(self, task: Task) -> bool:
        sources = [task.code, *self.scanner.sources(task.code, task.folder)]
        return self.writes.has_written(task.path) or any(map(MAY_WRITE.search, sources))

    def _run(self, task: Task, reason: str) -> None:
        with self._lock:
            if self.stop.is_set():
                raise InterruptedError
            log.debug("%s runs: %s", task.path, reason)
            if not self._shared:
                self.pool.expect_libraries(self.project.fingerprint(LIBRARIES))
                self._shared = tempfile.mkdtemp(dir=self.pool.scratch)
            keys, base = task.keys["steps"], None
            if self._is_editing:
                base = self.pool.checkpoints.latest(
                    task.path, keys, self.project, key_of(self.keys)
                )
            first = keys.index(base.key) + 1 if base else 0
            if base:
                log.debug("%s resumes after step %d of %d", task.path, first, len(keys))
            missing = [at for at, result in enumerate(task.known) if result is None]
            job: Job = {
                "root": str(self.project.root),
                "folder": task.folder,
                "steps": task.steps,
                "first": first,
                "enough": missing[-1] + 1 if missing else len(keys),
                "checkpoint_after": task.before_the_edit if self._is_editing else None,
                "elapsed": base.seconds if base else 0,
                "imports": self.scanner.reachable(task.code, task.folder),
                "timeout": self.settings.timeout,
                "clock_shift": self.options.clock_shift,
                "shared": self._shared,
            }
            task.began = len(self.writes)
            task.attempt = self.pool.submit(
                job, self.stop, partial(self._keep, task, job, base), base.forker if base else None
            )
            self.started.append(task.attempt)

    def _keep(self, task: Task, job: Job, base: Checkpoint | None, name: str, run: Run) -> None:
        """Completes the run with the results that it could skip, and caches it."""
        trace, keys = run["trace"], task.keys["steps"]
        if base := base if job["first"] else None:
            run["steps"][:0] = (base.results[key].copy() for key in keys[: job["first"]])
            add_inputs(trace, base.trace)
        if self._is_editing:
            self.pool.checkpoints.keep(task.path, name, keys, run, self.project, base)
        if "library_files" in trace and (rest := task.known[len(run["steps"]) :]):
            run["steps"] += (result for result in rest if result is not None)
            trace["dependencies"] = task.known_trace["dependencies"] | trace["dependencies"]
            trace["created"] = task.known_trace["created"]
            add_inputs(trace, task.known_trace)
        run["libraries"] = self.scanner.libraries(task.code, trace["modules"])
        with self._lock:
            files, preloaded = trace.pop("library_files", []), self.pool.preloaded_files()
            if preloaded != self._preloaded:
                files, self._preloaded = files + preloaded.splitlines(), preloaded
            if remember_library_files(self.store, files):
                self.project.forget([LIBRARIES])
            trace["dependencies"][LIBRARIES] = self.project.fingerprint(LIBRARIES)
            self.writes.add(task.path, trace, task.began or 0)
        self.cache.save(task, run)

    def _settle(self, tasks: list[Task], writers: list[Task]) -> None:
        """Runs writers again, one at a time, until none has read another's file too early."""
        try:
            wait([writer.attempt for writer in writers])
            for _ in writers:
                if not [task.attempt.result() for task in writers if self._run_if_early(task)]:
                    break
        except BaseException as error:
            for task in tasks:
                task.result.set_exception(error)
        else:
            for task in tasks:
                task.attempt.add_done_callback(partial(self._deliver, task, task not in writers))

    def _run_if_early(self, task: Task) -> bool:
        file = self.writes.read_too_early(task.path, task.attempt.result(), task.began, task.code)
        if file:
            task.known = []
            self._run(task, f"another page wrote {file}")
        return bool(file)

    def _deliver(self, task: Task, may_run_again: bool, attempt: Future[Run]) -> None:
        try:
            with self._lock:
                if may_run_again and self._run_if_early(task):
                    task.attempt.add_done_callback(partial(self._deliver, task, False))
                    return
                run = attempt.result()
                self._refuse_private_downloads(run)
                for cause, advice in self.writes.conflicts(task.path, run):
                    run["steps"][-1].setdefault("troubles", []).append(trouble(cause, advice))
                self.writes.settle(task.path, run["trace"]["dependencies"])
            task.result.set_result(run)
        except BaseException as error:
            task.result.set_exception(error)

    def _refuse_private_downloads(self, run: Run) -> None:
        for result in run["steps"]:
            if path := result.get("existing_download"):
                public = PublicFiles(self.settings)
                if why := public.why_private(path):
                    cause = f"the cell did not make {path}, and that file {why}"
                    advice = (
                        f"Write it in the cell. Or, to publish it as it is: {public.advice([path])}"
                    )
                    result["troubles"] = [trouble(cause, advice)]
                    result["outputs"] = []
