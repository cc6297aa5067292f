"""Notices when anything that the site was built from changes.

It polls `stat`, which needs no limit raised, works on shared folders, and covers dependencies
outside the project. The change time makes it see edits that keep a file's size and date.
"""

import time
from collections import Counter
from pathlib import Path

from lectorium.cache.project import (
    Project,
    Signature,
    fingerprint,
    paths_of,
    scan,
    signature_of,
)
from lectorium.hosts.mkdocs import SETTINGS_FILES
from lectorium.pipeline.build import Build

SHORTEST_PAUSE = 0.01  # seconds
BUSY_SHARE = 0.08  # of one core, at most
PATIENCE = 10  # builds in a row during which an input may move and still be followed
SOURCES = (".md", ".markdown", ".py", ".ipynb", ".css", ".js", ".po", *SETTINGS_FILES)  # not data

State = dict[str, Signature | None]


class Watcher:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._outside: set[str] = set()
        self._folders: list[Path] = []  # outside the course, and watched with all that they hold
        self._outputs: set[str] = set()
        self._seen: State = {}
        self._at_rest: State | None = None  # as the last build left it
        self._inputs: set[str] = set()  # read by a page, or edited while none ran
        self._moves: Counter[str] = Counter()  # during how many builds in a row

    def look(self, taken: Project | None = None) -> Project:
        """Call it just before a build, or give it the look that the build started from."""
        project = taken or Project(self.root)
        self._seen = self._state(project.files)
        if (at_rest := self._at_rest) is not None:
            self._inputs |= _differences(at_rest, self._seen) & self._seen.keys()
        self._at_rest = None
        return project

    def sources_changed(self) -> bool:
        """Whether a page or module was edited since the look. No running cell does that."""
        return any(path.endswith(SOURCES) for path in self._changes() - self._outputs)

    def built(self, build: Build) -> None:
        """Learns what the pages read and wrote."""
        self._outputs = build.runner.outputs
        used = set(paths_of(build.dependencies).values())
        self._inputs = {
            path for path in self._inputs | used if f"wrote:{path}" not in build.dependencies
        }
        elsewhere = [path for path in build.watched if not path.is_relative_to(self.root)]
        if (folders := list(filter(Path.is_dir, elsewhere))) != self._folders:
            self._folders = folders
            self._seen = self._state({}) | self._seen
        used |= {str(path) for path in elsewhere if path not in folders}
        self._watch_outside(
            (used | set(build.site.pages)) - set(build.project.files) - {"."}, build
        )
        self._at_rest = current = self._state(scan(self.root))
        moved = _differences(self._seen, current) - self._outputs
        for path in self._outputs | self._written_unseen(moved):
            self._seen.pop(path, None)
            if path in current:
                self._seen[path] = current[path]

    def wait(self) -> None:
        """Returns at the next change."""
        while True:
            began = time.thread_time()
            if self._changes():
                time.sleep(SHORTEST_PAUSE / 2)  # an editor saves in several steps
                return
            time.sleep(max(SHORTEST_PAUSE, (time.thread_time() - began) / BUSY_SHARE))

    def _watch_outside(self, paths: set[str], build: Build) -> None:
        """Follows what the scan leaves out. Such a file is known only once a page has read it."""
        for path in self._outside - paths:
            self._seen.pop(path, None)
        new = paths - self._seen.keys()
        self._outside = paths
        self._seen |= {path: signature_of(self.root / path) for path in new}
        if not new:
            return
        for _, page in build.site.finished():
            for name, path in paths_of(page.dependencies).items():
                if path in new and fingerprint(self.root, name, {}) != page.dependencies[name]:
                    self._seen.pop(path, None)  # edited since, so it counts as a change

    def _written_unseen(self, moved: set[str]) -> set[str]:
        """Which of the files that moved during a build a page wrote, by means that left no trace.

        Rebuilding for those would never end. They move during build after build, whereas an
        author who keeps saving an input soon stops.
        """
        before = self._moves
        moved_last_time = bool(before)
        self._moves = Counter(
            {path: before[path] + 1 for path in moved if not path.endswith(SOURCES)}
        )
        return {
            path
            for path, times in self._moves.items()
            if (times > PATIENCE if path in self._inputs else moved_last_time)
        }

    def _state(self, files: dict[str, Signature]) -> State:
        state = {path: signature_of(self.root / path) for path in self._outside}
        for folder in self._folders:
            state |= {f"{folder}/{name}": status for name, status in scan(folder).items()}
        return state | files

    def _changes(self) -> set[str]:
        return _differences(self._seen, self._state(scan(self.root)))


def _differences(before: State, after: State) -> set[str]:
    return {path for path, _ in before.items() ^ after.items()}
