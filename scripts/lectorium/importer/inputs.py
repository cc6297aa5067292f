"""Finds the data and modules that a page's cells name, without running them."""

import os
import re
from pathlib import Path

from lectorium.importer.draft import is_hidden

# A string up to its end, or up to the first field of an f-string.
STRING = re.compile(r"""(?=["']([^"'{}\n*]{1,200})["'{*])""")
IMPORT = re.compile(r"(?m)^\s*(?:from +(\w+)[\w.]* +import|import +([\w., ]+))|^%run +(\S+)")


def inputs_of(code: str, folder: Path) -> set[Path]:
    """`folder` is where the cells ran. Modules are searched in turn."""
    found: set[Path] = set()
    pending = [code]
    while pending:
        text = pending.pop()
        names = set(STRING.findall(text))
        names |= {name.rpartition("/")[0] for name in names if name.endswith(("/", "_", "-"))}
        for package, modules, script in IMPORT.findall(text):
            first_words = re.findall(r"(?:^|,) *(\w+)", package or modules)
            names |= {script, *first_words, *(f"{word}.py" for word in first_words)}
        new = {file for name in names for file in _files_named(name, folder)} - found
        found |= new
        pending += [file.read_text("utf-8", "replace") for file in new if file.suffix == ".py"]
    return found


def _files_named(name: str, folder: Path) -> list[Path]:
    path = Path(os.path.normpath(folder / name))
    if os.path.isabs(name) or is_hidden(Path(name)) or folder.is_relative_to(path):
        return []
    if not os.path.isdir(path):
        return [path] if os.path.isfile(path) else []
    inside = (file for file in path.rglob("*") if not is_hidden(file.relative_to(path)))
    return [file for file in inside if file.is_file() and file.suffix != ".pyc"]
