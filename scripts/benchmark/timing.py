"""Times whole processes, and checks that each did its job."""

import itertools
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

from benchmark.content import CELL_MARK, PROSE_MARK
from benchmark.tools import Tool

REPEATS = 5
ENOUGH = 15  # seconds spent on one measurement, after which it is not repeated
EDITED_URL = "topic000/page0001/"
_edits = itertools.count(1)


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def timed(command: Sequence[str], folder: Path, environment: dict[str, str]) -> Usage:
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = status
        if status:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode()[-3000:]}")
    return Usage(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def typical(measure: Callable[[], float]) -> float:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < ENOUGH:
        times.append(measure())
    return median(times)


def edit(file: Path, mark: str) -> str:
    """Changes the page, and returns the text that the result must then show."""
    fresh = f"{mark}{next(_edits)}x"
    file.write_text(re.sub(rf"{mark}\w+", fresh, file.read_text()))
    return fresh.lower() if mark == CELL_MARK else fresh


def builds(tool: Tool, folder: Path, pages: int) -> tuple[dict[str, float], float]:
    """Seconds for each kind of build, and the most memory that a process took."""
    usages: list[Usage] = []
    file = tool.generate(folder, pages)

    def build(expected: str) -> float:
        usages.append(timed(tool.build, folder, tool.environment))
        built = (path for path in (folder / "site").rglob("*.html") if "page0001" in str(path))
        if not any(expected in path.read_text() for path in built):
            sys.exit(f"{tool.name} did not publish {expected}")
        return usages[-1].seconds

    def cold() -> float:
        tool.generate(folder, pages)
        return build(f"{CELL_MARK.lower()}0")

    times = {
        "Cold build": typical(cold),
        "Nothing changed": typical(lambda: build(PROSE_MARK)),
        "Build after a prose edit": typical(lambda: build(edit(file, PROSE_MARK))),
        "Build after a cell edit": typical(lambda: build(edit(file, CELL_MARK))),
    }
    if tool.serve:
        with serving(tool, folder) as address:

            def save_to_served(mark: str) -> float:
                time.sleep(1 + next(_edits) * 0.37 % 0.5)  # out of step with any polling
                began = time.perf_counter()
                wait_for(address + EDITED_URL, edit(file, mark))
                return time.perf_counter() - began

            for name, mark in (("prose", PROSE_MARK), ("cell", CELL_MARK)):
                times[f"Preview, save to served: {name}"] = typical(partial(save_to_served, mark))
    return times, max(usage.megabytes for usage in usages)


@contextmanager
def serving(
    tool: Tool, folder: Path, page: str = EDITED_URL, text: str = PROSE_MARK
) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    quiet = subprocess.DEVNULL
    command = [*tool.serve, address]
    server = subprocess.Popen(command, cwd=folder, env=tool.environment, stdout=quiet, stderr=quiet)
    try:
        wait_for(f"http://{address}/{page}", text)
        time.sleep(3)  # an author does not save in the first seconds
        yield f"http://{address}/"
    finally:
        server.terminate()
        server.wait()


def fetch(url: str) -> bytes:
    with _opener.open(url, timeout=600) as answer:
        return bytes(answer.read())


def wait_for(url: str, text: str) -> None:
    deadline = time.monotonic() + 600
    while time.monotonic() < deadline:
        with suppress(OSError):
            if text.encode() in fetch(url):
                return
        time.sleep(0.005)
    sys.exit(f"{url} never showed {text}")


_opener = build_opener(ProxyHandler({}))
