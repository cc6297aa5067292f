"""Which modules a piece of code imports, judged from its text."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from lectorium.cache.environment import installed

# A quote may lead, so that the lines of a raw .ipynb file are found too.
IMPORT = re.compile(
    r"(?:^|[;:])[ \t>\"]*(?:from +(?P<parent>[\w.]+) +)?import +(?P<names>\([^)]*\)|[\w., ]+)",
    re.MULTILINE,
)
SNIPPET = re.compile(r"""8<-+ +\\?["']([^"':\\]+)\.py""")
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
    r"|matplotlib\.pyplot|IPython\.display)$"
)


def imported_names(code: str, package: str = "") -> set[str]:
    """Dotted names that may be modules: `from a import b` gives both a and a.b."""
    names = set()
    for found in IMPORT.finditer(code) if "import" in code else ():
        parent = found["parent"] or ""
        if dots := len(parent) - len(parent.lstrip(".")):
            parent = f"{package.rsplit('.', dots - 1)[0]}.{parent[dots:]}".strip(".")
        listed = [name.split()[0] for name in found["names"].strip("()").split(",") if name.strip()]
        names.update([parent, *(f"{parent}.{name}" for name in listed)] if parent else listed)
    return names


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
        self._direct: dict[str, set[str]] = {}

    def reachable(self, code: str) -> list[str]:
        """The names outside the project that the code may come to import."""
        snippets = {path.replace("/", ".") for path in SNIPPET.findall(code)}
        seen: set[str] = set()
        pending = _needed(code) | snippets
        while pending:
            seen.add(name := pending.pop())
            pending |= (self._imports_of(name) | {name.rpartition(".")[0] or name}) - seen
        return sorted(name for name in seen if name.partition(".")[0] not in self._own)

    def libraries(self, code: str, modules: Iterable[str]) -> dict[str, str]:
        """The distributions that the code and these files of the project import."""
        paths = set(modules)
        names = imported_names(code).union(
            *(self._imports_of(name) for name, path in self.modules.items() if path in paths)
        )
        tops = {name.partition(".")[0] for name in names} - self._own - sys.stdlib_module_names
        return dict(sorted(filter(None, map(_distribution, tops))))

    def _imports_of(self, name: str) -> set[str]:
        if name in self.modules and name not in self._direct:
            path = self.modules[name]
            with suppress(OSError):
                code = (self.root / path).read_text("utf-8-sig", "replace")
                self._direct[name] = _needed(code, path.rpartition("/")[0].replace("/", "."))
        return self._direct.get(name, set())


def _needed(code: str, package: str = "") -> set[str]:
    implied = {name for name, use in IMPLIED.items() if use.search(code)}
    return imported_names(code, package) | implied


@cache
def _distribution(module: str) -> tuple[str, str] | None:
    name = {"sklearn": "scikit_learn", "mpl_toolkits": "matplotlib"}.get(module, module.lower())
    for entry in installed():
        if entry.lower().startswith(f"{name}-") and entry.endswith(".dist-info"):
            return name.replace("_", "-"), entry.removesuffix(".dist-info").partition("-")[2]
    # Complete, but it reads the file list of every library.
    from importlib.metadata import packages_distributions, version

    return next(((name, version(name)) for name in packages_distributions().get(module, [])), None)
