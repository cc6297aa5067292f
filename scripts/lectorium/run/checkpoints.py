"""The preview's checkpoints: waiting copies of pages' processes, from which a run can resume."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lectorium.cache.project import Project
from lectorium.core import limits
from lectorium.core.program import CHECKPOINT_SOCKET
from lectorium.core.results import CheckpointOffer, Run, StepResult, Trace, add_inputs
from lectorium.run.launchers import Forker


@dataclass(eq=False)
class Checkpoint:
    page: str
    key: str  # of the last step that it ran
    results: dict[str, StepResult]  # of the steps up to that one, by their keys
    trace: Trace
    seconds: float  # that those took
    bytes: int
    forker: Forker


class Checkpoints:
    def __init__(self, scratch: Path) -> None:
        self._kept: list[Checkpoint] = []  # the page that ran last comes last
        self._offers: list[tuple[CheckpointOffer, Forker]] = []  # of runs that have not ended
        self._context = ""  # a key of the settings under which they were made
        self._lock = threading.Lock()
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.setblocking(False)
        with suppress(OSError):  # the path is too long for a socket: pages run from the top
            self._listener.bind(str(scratch / CHECKPOINT_SOCKET))
            self._listener.listen(socket.SOMAXCONN)

    def latest(
        self, page: str, keys: list[str], project: Project, context: str
    ) -> Checkpoint | None:
        """The furthest one that a run with these steps can resume from. Outdated ones end."""
        if context != self._context:
            self._context = context
            self.clear()
        with self._lock:
            usable = []
            for own in [kept for kept in self._kept if kept.page == page]:
                is_changed = own.forker.is_lost or project.first_change(own.trace["dependencies"])
                if is_changed or own.key not in keys:
                    self._drop(own)
                elif own.results.keys() >= set(keys[: keys.index(own.key)]):
                    usable.append(own)
        return max(usable, key=lambda own: keys.index(own.key), default=None)

    def keep(
        self,
        page: str,
        job: str,
        keys: list[str],
        run: Run,
        project: Project,
        base: Checkpoint | None,
    ) -> None:
        """Takes over the checkpoints that a job left. The run's results begin at the page's top."""
        results = {
            key: result.copy()
            for key, result in zip(keys, run["steps"], strict=False)
            if "failed" not in result
        }
        with self._lock:
            for own in self._kept:
                # A checkpoint also stands for the values that were added above it later.
                if own.page == page and own.key in keys:
                    above = results.keys() & keys[: keys.index(own.key)]
                    if added := above - own.results.keys():
                        own.results |= {key: results[key] for key in added}
                        add_inputs(own.trace, run["trace"])
            for offer, forker in self._take_offers(job):
                trace, key = offer["trace"], keys[offer["done"] - 1]
                has_held = project.has_held(
                    [*trace["modules"], *trace["reads"]], trace["dependencies"]
                )
                if key not in results or not has_held:
                    forker.close()
                    continue
                if base:
                    add_inputs(trace, base.trace)
                for twin in [own for own in self._kept if (own.page, own.key) == (page, key)]:
                    self._drop(twin)
                above = results.keys() & keys[: offer["done"]]
                known = {key: results[key] for key in above}
                self._kept.append(
                    Checkpoint(page, key, known, trace, offer["seconds"], offer["bytes"], forker)
                )
            self._kept.sort(key=lambda own: own.page == page)

    def trim(self) -> None:
        """Ends those of the pages that ran longest ago, until the rest fit the limit."""
        with self._lock:
            while sum(own.bytes for own in self._kept) > limits.CHECKPOINT_BYTES:
                # A page's checkpoints share their memory, so they go together.
                for own in [own for own in self._kept if own.page == self._kept[0].page]:
                    self._drop(own)

    def clear(self) -> None:
        with self._lock:
            for own in list(self._kept):
                self._drop(own)

    def close(self) -> None:
        self.clear()
        self._listener.close()

    def _take_offers(self, job: str) -> list[tuple[CheckpointOffer, Forker]]:
        while True:
            try:
                connection = self._listener.accept()[0]
            except OSError:
                break
            connection.setblocking(True)
            reports = connection.makefile("rb")
            with suppress(OSError, ValueError):  # it was killed with its page
                self._offers.append(
                    (json.loads(reports.readline()), Forker.over(connection, reports))
                )
        offers = [pair for pair in self._offers if pair[0]["job"] == job]
        self._offers = [pair for pair in self._offers if pair[0]["job"] != job]
        return offers

    def _drop(self, checkpoint: Checkpoint) -> None:
        self._kept.remove(checkpoint)
        checkpoint.forker.close()
