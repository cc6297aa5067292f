"""Which page writes which file, so that a page that reads it never keeps an older version."""

import posixpath
from collections.abc import Iterator

from lectorium.cache.project import Dependencies, Project
from lectorium.cache.store import COURSE, Store
from lectorium.core.results import Run, Trace, is_complete


class WriteLog:
    def __init__(self, project: Project, store: Store) -> None:
        self.project, self.store = project, store
        self._before: dict[str, list[str]] = store.load(COURSE, "writes") or {}
        self._files = dict(self._before)  # by page, as of its last run
        # (page, file, the length of the log when the run began), added as this build's runs end
        self._log: list[tuple[str, str, int]] = []
        self._settled: dict[str, Dependencies] = {}  # of pages whose results are in use

    def __len__(self) -> int:
        return len(self._log)

    def outputs(self) -> set[str]:
        return {file for files in list(self._files.values()) for file in files}

    def has_written(self, page: str) -> bool:
        return bool(self._before.get(page))

    def may_change(self, page: str, dependencies: Dependencies) -> bool:
        """Whether another page is known to write one of these."""
        others = (
            file for writer, files in self._before.items() if writer != page for file in files
        )
        return any(f"file:{file}" in dependencies for file in others)

    def add(self, page: str, trace: Trace, began: int) -> None:
        files = self._files[page] = [*trace["created"], *trace["restored"]]
        self._log += [(page, file, began) for file in files]
        self.project.forget(name for file in files for name in (*_ways_to(file), f"wrote:{file}"))

    def settle(self, page: str, dependencies: Dependencies) -> None:
        self._settled[page] = dependencies

    def read_too_early(self, page: str, run: Run, began: int | None, code: str) -> str | None:
        """A file that the run used, and that another page had not finished writing."""
        trace = run["trace"]
        ended = max((at for at, entry in enumerate(self._log) if entry[0] == page), default=0)
        for writer, file, writer_began in self._log[began or 0 :]:
            if writer == page:
                continue
            # A run that overlapped with the writer's may have seen half of the file, or had its
            # own file of that name overwritten.
            is_shared = file in trace["created"] and writer_began <= ended
            overlapped = began is not None and (
                is_shared or f"file:{file}" in trace["dependencies"]
            )
            is_unseen = trace["volatile"] or not is_complete(run)
            is_named = is_unseen and posixpath.basename(file) in code
            if overlapped or is_named or self._is_stale(file, trace["dependencies"]):
                return file
        return None

    def conflicts(self, page: str, run: Run) -> Iterator[tuple[str, str]]:
        """What the page's writes have made wrong that can no longer run again: cause and advice."""
        for file in run["trace"]["created"]:
            for reader, dependencies in self._settled.items():
                if reader != page and self._is_stale(file, dependencies, listings=False):
                    yield (
                        f"the page changed {file} after {reader} had read it",
                        "Build again. If this stays, give the file that it writes another name.",
                    )

    def save(self, pages: set[str]) -> None:
        files = {page: files for page, files in self._files.items() if files and page in pages}
        if files != self._before:
            self.store.save(COURSE, "writes", files)

    def _is_stale(self, file: str, dependencies: Dependencies, listings: bool = True) -> bool:
        names = _ways_to(file) if listings else [f"file:{file}"]
        used = {name: dependencies[name] for name in names if name in dependencies}
        return self.project.first_change(used) is not None


def _ways_to(file: str) -> list[str]:
    """The dependencies that writing a file can change."""
    names = [f"file:{file}"]
    while file not in (".", "/"):
        file = posixpath.dirname(file) or "."
        names += [f"file:{file}", f"list:{file}"]
    return names
