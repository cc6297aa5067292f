"""Which modules a piece of code imports."""

import ast
import re
import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from lectorium.cache.environment import installed

warnings.filterwarnings("ignore", module="<unknown>")  # the page's run reports them, with lines

# pandas loads these itself, on first use.
IMPLIED = {
    "pandas.io.formats.style": re.compile(r"\.style\b(?! import|\.use)"),
    "matplotlib.pyplot": re.compile(r"\.(?:plot|hist|boxplot)\b|matplotlib"),
    "pandas.plotting._matplotlib": re.compile(r"\.plot\.\w+\(|\.plot\((?:\)|[xy]=|kind=)"),
}
# Pages can share these, because no page can tell whether another had one imported: a package
# either always loads it, or loads it on first use.
SHAREABLE = re.compile(
    r"(?:(?:numpy|scipy|sklearn)(?:\.(?!experimental|tests?$|conftest)[a-z]\w*)?"
    r"|pandas(?:\.io\.formats\.style|\.plotting\._matplotlib)?"
    r"|matplotlib\.pyplot)$"
)


@lru_cache(maxsize=4096)
def imported_names(code: str, package: str = "") -> frozenset[str]:
    """Dotted names that may be modules: `from a import b` gives both a and a.b."""
    names: set[str] = set()
    for node in _statements(code) if "import" in code else ():
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package.rsplit(".", node.level - 1)[0] if node.level else ""
            parent = f"{base}.{node.module or ''}".strip(".")
            names.update([parent, *(f"{parent}.{alias.name}" for alias in node.names)])
    return frozenset(names)


def _statements(code: str) -> list[ast.AST]:
    """At any depth. Text that is not all Python, as with magics, is read a line at a time."""
    with suppress(SyntaxError, ValueError):
        nodes: list[ast.AST] = [ast.parse(code)]
        for node in nodes:
            nodes += (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr))
        return nodes
    lines = [line.strip() for line in code.split("\n") if "import " in line and "\n" in code]
    return [node for line in lines for node in _statements(line.replace("import (", "import *#"))]


class ImportScanner:
    """Follows imports through the project's own modules."""

    def __init__(self, root: Path, files: Iterable[str]) -> None:
        self.root = root
        self.modules = {
            path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
            for path in files
            if path.endswith(".py")
        }
        self._own = {name.partition(".")[0] for name in self.modules}
        self._source = cache(self._read)
        self._imports_of = cache(self._direct_imports)

    def reachable(self, code: str, folder: str = "") -> list[str]:
        """The names outside the project that the code may come to import."""
        names = self._closure(code, folder)
        return sorted(name for name in names if name.partition(".")[0] not in self._own)

    def sources(self, code: str, folder: str) -> list[str]:
        """The text of the project's modules that the code may come to import."""
        return [self._source(name) for name in self._closure(code, folder) & self.modules.keys()]

    def files(self, code: str, folder: str) -> set[str]:
        """The paths of the project's modules that the code may come to import."""
        return {self.modules[name] for name in self._closure(code, folder) & self.modules.keys()}

    def libraries(self, code: str, modules: Iterable[str]) -> dict[str, str]:
        """The distributions that the code and these files of the project import."""
        paths = set(modules)
        names = imported_names(code).union(
            *(self._imports_of(name) for name, path in self.modules.items() if path in paths)
        )
        tops = {name.partition(".")[0] for name in names} - self._own - sys.stdlib_module_names
        tops -= {Path(part).stem for path in paths for part in path.split("/")}  # beside a notebook
        return dict(sorted(filter(None, map(_distribution, tops))))

    def _closure(self, code: str, folder: str) -> set[str]:
        seen: set[str] = set()
        pending = _needed(code)
        while pending:
            seen.add(name := pending.pop())
            pending |= (self._imports_of(name) | {name.rpartition(".")[0] or name}) - seen
            if (neighbour := f"{folder.replace('/', '.')}.{name}") in self.modules:
                pending |= {neighbour} - seen
        return seen

    def _direct_imports(self, name: str) -> set[str]:
        package = self.modules.get(name, "").rpartition("/")[0].replace("/", ".")
        return _needed(self._source(name), package)

    def _read(self, name: str) -> str:
        with suppress(OSError, KeyError):
            return (self.root / self.modules[name]).read_text("utf-8-sig", "replace")
        return ""


def _needed(code: str, package: str = "") -> set[str]:
    implied = {name for name, use in IMPLIED.items() if use.search(code)}
    return implied | imported_names(code, package)


@cache
def _distribution(module: str) -> tuple[str, str] | None:
    name = {"sklearn": "scikit_learn", "mpl_toolkits": "matplotlib"}.get(module, module.lower())
    for entry in installed():
        if entry.lower().startswith(f"{name}-") and entry.endswith(".dist-info"):
            return name.replace("_", "-"), entry.removesuffix(".dist-info").partition("-")[2]
    # Complete, but it reads the file list of every library.
    from importlib.metadata import packages_distributions, version

    return next(((name, version(name)) for name in packages_distributions().get(module, [])), None)
