"""What every result depends on: Python, the libraries, the builder and their settings."""

import os
import re
import site
import sys
from pathlib import Path

from lectorium.cache.store import digest, key_of

BUILDER = Path(__file__).resolve().parents[1]

# Pages run under these, so that results are the same whatever the shell has set. One thread each
# also makes forking safe, and leaves the other cores to other pages.
PINNED = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "module://lectorium.kernel.backend",
    "MATPLOTLIBRC": os.devnull,
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONOPTIMIZE": "",
    "PYTHONWARNINGS": "",
    "COLUMNS": "80",
    "LINES": "24",
    "NO_MKDOCS_2_WARNING": "1",  # Material sets it partway through a build
}
# Read by native code or while libraries load, where no page's trace can see it.
READ_UNSEEN = re.compile(
    r"(?:NPY|NUMPY|OPENBLAS|MKL|PANDAS|SKLEARN|SCIPY|LC)_|(?:TZ|LANG|MPLCONFIGDIR|PYTHONPATH)$"
)

_first_seen: dict[str, str] = {}


def page_environment() -> dict[str, str]:
    return {**os.environ, **PINNED}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def library_folders() -> list[str]:
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [folder for folder in [*site.getsitepackages(), *user] if os.path.isdir(folder)]


def installed() -> list[str]:
    """The names in the library folders. Those ending in .dist-info carry the versions."""
    names = (name for folder in library_folders() for name in os.listdir(folder))
    return sorted(name for name in names if name != "__pycache__")


def environment_key() -> str:
    """Changes when Python, a library or the builder does."""
    now = _key()
    at_start = _first_seen.setdefault("key", now)
    # A preview that outlives an upgrade runs old code: nothing else may reuse its results.
    return now if now == at_start else key_of(at_start, now)


def _key() -> str:
    settings = sorted(item for item in page_environment().items() if READ_UNSEEN.match(item[0]))
    return key_of(sys.version, sys.platform, installed(), _local_builds(), _builder(), settings)


def _local_builds() -> list[str]:
    """A library installed from a folder or from git can change without a new version."""
    records = []
    for folder in library_folders():
        for name in sorted(os.listdir(folder)):
            origin = os.path.join(folder, name, "direct_url.json")
            if name.endswith(".dist-info") and os.path.exists(origin):
                rows = Path(folder, name, "RECORD").read_bytes().splitlines()
                # Scripts and editable links name the checkout, which must not count.
                own = [row for row in rows if not re.match(rb"\.\.|[^,]*(?:\.pth,|-info/)", row)]
                records.append(digest(b"".join(own)))
    return records


def _builder() -> list[str]:
    digests = []
    for folder, folders, names in os.walk(BUILDER):
        folders[:] = sorted(set(folders) - {"__pycache__", "starter"})
        for name in sorted(names):
            with open(os.path.join(folder, name), "rb") as file:
                digests.append(digest(file.read()))
    return digests
