"""Tells the author's code from that of libraries and the builder."""

import linecache
import os
import re
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

from lectorium.cache.environment import BUILDER, library_folders
from lectorium.core.results import Frame

STEP_FILE = re.compile(r"<step (\w+)>")
STANDARD_LIBRARY = os.path.dirname(os.__file__)
NOT_THE_AUTHORS = (*library_folders(), STANDARD_LIBRARY, str(BUILDER), "/proc", "/sys", "/dev")
PREFIXES = tuple(os.path.join(folder, "") for folder in NOT_THE_AUTHORS)
MOST_FRAMES = 8


def step_file(name: str) -> str:
    """The file name under which a step is compiled."""
    return f"<step {name}>"


def is_library(path: str) -> bool:
    return (path + os.sep).startswith(PREFIXES)


def is_authors(file: str) -> bool:
    return file.startswith("<step ") or (os.path.isabs(file) and not is_library(file))


def libraries_loading(frame: FrameType | None) -> list[str]:
    """The modules that are being imported between this frame and the author's code."""
    names = []
    while frame and not is_authors(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>":
            names.append(frame.f_globals.get("__name__", "__main__"))
        frame = frame.f_back
    return [name for name in names if name != "__main__"]


def authors_frames(places: Iterable[tuple[str, int | None]], root: Path) -> list[Frame]:
    """The author's among (file, line) pairs, innermost last."""
    frames: list[Frame] = []
    for file, line in places:
        frame: Frame = {"line": line or 1}
        if step := STEP_FILE.fullmatch(file):
            frame["step"] = step[1]
        elif is_authors(file):
            path = Path(file)
            frame["path"] = (
                path.relative_to(root) if path.is_relative_to(root) else path
            ).as_posix()
            frame["code"] = linecache.getline(file, frame["line"]).strip()
        else:
            continue
        if frame not in frames[-1:]:
            frames.append(frame)
    return frames[:1] + frames[1:][1 - MOST_FRAMES :]
