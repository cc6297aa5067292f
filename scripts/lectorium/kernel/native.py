"""Knows which native code reads files and the network only through Python, where it is traced."""

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import takewhile

# Any other library's native code may read anything, so a page that loads it is never reused.
TRACEABLE = re.compile(
    r"(?!scipy\.io\._fast_matrix_market|PIL\._imagingft)"
    r"(?:numpy|scipy|pandas|sklearn|statsmodels|matplotlib|contourpy|kiwisolver|PIL|fontTools"
    r"|numba|llvmlite|numexpr|bottleneck|gmpy2|shapely|threadpoolctl|psutil|markupsafe|yaml|rpds"
    r"|orjson|regex|wrapt|pydantic_core|charset_normalizer|turbohtml|_time_machine|\w+__mypyc)\b"
)
# Docstrings and comment lines mention files, but open none.
PROSE = re.compile(r'''(?m)^ *#.*|(?:\A|(?<=[^(,\s]\n)|(?<=\n\n)) *"""(?s:.*?)"""$''')
UNTRACEABLE_IN_PYTHON = ("_dbm", "_gdbm", "_tkinter")  # SQLite and ctypes announce their use


def is_traceable(module: str) -> bool:
    if module in sys.stdlib_module_names:
        return module not in UNTRACEABLE_IN_PYTHON
    return bool(TRACEABLE.match(module))


def untraceable_packages() -> set[str]:
    """The packages with untraceable native code that are loaded now."""
    suffixes = tuple(EXTENSION_SUFFIXES)
    return {
        name.partition(".")[0]
        for name, file in module_files()
        if file.endswith(suffixes) and not is_traceable(name)
    }


def module_files(after: str = "") -> Iterator[tuple[str, str]]:
    """The name and file of each module that was loaded after this one."""
    for module in map(sys.modules.get, list(takewhile(after.__ne__, reversed(sys.modules)))):
        # Not `module.__file__`, which would make a lazy module load.
        names = object.__getattribute__(module, "__dict__") if isinstance(module, type(sys)) else {}
        if (spec := names.get("__spec__")) and spec.has_location:
            yield spec.name, spec.origin


def named_files(code: str, files: Iterable[str], start: str) -> list[str]:
    """The files that the code spells out: by name, by a pattern, or as a data set's folder.

    The way there may begin at the project's root or in the `start` folder.
    """
    code = PROSE.sub("", code)
    words = {*re.split(r"""['"/\\\n]""", code), *re.split(r"""[\s'"/\\<>=]""", code)}

    def is_named(path: str) -> bool:
        *folders, name = path.removeprefix(f"{start}/").split("/")
        if folders and folders[-1] not in words:
            return False
        suffix = posixpath.splitext(name)[1]
        is_part = f"*{suffix}" in words or (suffix == ".parquet" and bool(folders))
        return bool(suffix) and (name in words or is_part)

    return list(filter(is_named, files))
