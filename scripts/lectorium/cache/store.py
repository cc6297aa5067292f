"""The cache on disk: named slots of plain data, each holding its latest value only.

A slot carries a checksum and is replaced in one step, so damage reads as an empty slot. Nothing
in it is ever run.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

CACHE = ".cache/lectorium"
COURSE = ""  # the owner of slots that belong to no single page


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def key_of(*parts: object) -> str:
    """A digest of plain data."""
    return digest(json.dumps(parts, default=str).encode())


class Store:
    """Slots are named by their owner (a page's path, or `COURSE`) and a kind, such as "run"."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load_bytes(self, owner: str, kind: str, key: str = "") -> bytes | None:
        """The slot's content, if it is whole and was saved under this key."""
        try:
            stored = self._file(owner, kind).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:32], stored[32:]
        return content if checksum == _checksum(owner, kind, key, content) else None

    def save_bytes(self, owner: str, kind: str, content: bytes, key: str = "") -> None:
        file = self._file(owner, kind)
        unfinished = file.with_name(f"{file.name}.{os.getpid()}")
        # A cache that cannot be written only costs time.
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            unfinished.write_bytes(_checksum(owner, kind, key, content) + content)
            unfinished.replace(file)

    def load(self, owner: str, kind: str, key: str = "") -> Any:
        content = self.load_bytes(owner, kind, key)
        return None if content is None else json.loads(content)

    def save(self, owner: str, kind: str, value: object, key: str = "") -> None:
        self.save_bytes(owner, kind, json.dumps(value).encode(), key)

    def remember(self, owner: str, kind: str, key: str, make: Callable[[], bytes]) -> bytes:
        """The slot's content for this key, made and saved first if need be."""
        content = self.load_bytes(owner, kind, key)
        if content is None:
            content = make()
            self.save_bytes(owner, kind, content, key)
        return content

    def keep_only(self, owners: Iterable[str]) -> None:
        """Drops the slots of pages that are gone, and what killed builds left half written."""
        kept = {_prefix(owner) for owner in (COURSE, *owners)}
        with suppress(OSError):
            for name in os.listdir(self.folder):
                if name != "lock" and (name.partition("-")[0] not in kept or "." in name):
                    os.unlink(self.folder / name)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes a second build of this course wait for the first."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with lock(self.folder / "lock"):
            yield

    def _file(self, owner: str, kind: str) -> Path:
        return self.folder / f"{_prefix(owner)}-{kind}"


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Waits for a lock that the system releases however its holder ends."""
    with path.open("ab") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with suppress(OSError):  # gives up after ten seconds each time
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _prefix(owner: str) -> str:
    return key_of(owner)[:16]


def _checksum(owner: str, kind: str, key: str, content: bytes) -> bytes:
    return key_of(owner, kind, key, digest(content)).encode()
