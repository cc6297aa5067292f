"""What a take-home notebook needs besides the page's HTML. It is cached with the page."""

import ast
import posixpath
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from lectorium.cache.project import FOLDER, MISSING
from lectorium.core.program import Results


class CodeCell(TypedDict):
    line: int
    code: str
    raises: str
    is_download: bool


class Recipe(TypedDict):
    cells: list[CodeCell]
    files: list[str]  # that the page was seen to use
    folders: list[str]  # that it listed


def recipe_of(results: Results) -> Recipe:
    trace = results.run["trace"]
    seen = [(*name.split(":", 1), state) for name, state in trace["dependencies"].items()]
    return {
        "cells": [
            {
                "line": cell.line,
                "code": cell.code,
                "raises": cell.options.raises,
                "is_download": bool(cell.options.download),
            }
            for cell in results.page.cells
        ],
        "files": sorted(
            path for kind, path, state in seen if kind == "file" and state not in (MISSING, FOLDER)
        ),
        "folders": sorted(path for kind, path, _ in seen if kind == "list"),
    }


def files_to_bring(recipe: Recipe, data_files: Iterable[str], code: list[str]) -> list[str]:
    """Native code reads unseen, so data that the code names, or lists a folder for, comes too."""
    seen = {posixpath.basename(path) for path in recipe["files"]}
    starts = {"", *(posixpath.dirname(path) for path in recipe["files"] if path.endswith(".py"))}
    words = {word for source in code for text in _strings(source) for word in text.split("/")}
    unseen = (
        path
        for path in data_files
        if path == "matplotlibrc"
        or posixpath.dirname(path) in recipe["folders"]
        or (posixpath.basename(path) not in seen and _is_named(path, words, starts))
    )
    return sorted({*recipe["files"], *unseen})


def _strings(source: str) -> list[str]:
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):
        return []
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def _is_named(path: str, words: set[str], starts: set[str]) -> bool:
    """Whether the code spells the whole way to a file, from the root or from one of its modules."""
    ways = (path.removeprefix(f"{start}/") for start in starts)
    return any(words.issuperset(way.split("/")) for way in ways)


def is_private(root: Path, path: str) -> bool:
    """Hidden files, such as .env, and files outside the project, linked in or not."""
    file = (root / path).resolve()
    parts = (*Path(path).parts, *file.parts[len(root.parts) :])
    return not file.is_relative_to(root) or any(part.startswith(".") for part in parts)
