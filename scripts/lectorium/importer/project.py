"""A Quarto project or a Jupyter Book: its folder, its settings and its table of contents."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from lectorium.core.page import is_percent_format
from lectorium.core.problems import CourseError, Problem
from lectorium.read.text import decode

SETTINGS_FILES = ("_quarto.yml", "_quarto.yaml", "_config.yml", "_toc.yml", "myst.yml")
SUFFIXES = (".qmd", ".md", ".ipynb", ".py")
CONTENTS = ("book", "website.sidebar", "website.navbar", "project.toc", "toc")
PAGE_KEYS = ("root", "file", "href", "part", "section")
TITLE_KEYS = ("caption", "title", "text", "part", "section")
CHILD_KEYS = (
    *("parts", "chapters", "appendices", "sections", "subtrees", "entries", "children"),
    *("contents", "left", "right", "menu"),
)
MACROS = ("sphinx.config.mathjax3_config.tex.macros", "project.math", "math")
BIBLIOGRAPHIES = ("bibliography", "bibtex_bibfiles", "project.bibliography")


class Entry(NamedTuple):
    """Of a table of contents."""

    title: str
    file: Path | None
    children: list["Entry"]


@dataclass
class Project:
    root: Path
    settings: dict[str, Any]

    @property
    def profile(self) -> str:
        return str(lookup(self.settings, "profile.default") or "")

    @property
    def title(self) -> str:
        titles = (
            lookup(self.settings, f"{key}title") for key in ("book.", "website.", "project.", "")
        )
        return str(next(filter(None, titles), self.root.name))

    def contents(self) -> list[Entry]:
        listed = (list(self._entries(lookup(self.settings, key))) for key in CONTENTS)
        entries = next(filter(None, listed), [])
        is_whole_book = len(entries) == 1 and entries[0].file is None
        return entries[0].children if is_whole_book else entries

    def _entries(self, item: object) -> Iterator[Entry]:
        if isinstance(item, list):
            yield from (entry for inner in item for entry in self._entries(inner))
        elif isinstance(item, str) and (file := source_named(self.root / item)):
            yield Entry("", file, [])
        elif isinstance(item, dict):
            named = (source_named(self.root / str(item[key])) for key in PAGE_KEYS if key in item)
            file = next(filter(None, named), None)
            titles = (str(item[key]) for key in TITLE_KEYS if item.get(key))
            title = next((text for text in titles if not source_named(self.root / text)), "")
            children = list(self._entries([item.get(key) for key in CHILD_KEYS]))
            if "glob" in item:
                matches = sorted(self.root.glob(str(item["glob"]).lstrip("/")))
                children += self._entries(list(map(str, matches)))
            if "root" in item or not (file or title):
                yield from [Entry("", file, [])] * bool(file) + children
            elif file or children:
                yield Entry(title, file, children)


def project_of(paths: list[Path]) -> Project:
    """The project that holds the paths, or else the folder that they share."""
    folders = [path if path.is_dir() else path.parent for path in paths]
    around = [
        folder
        for folder in (folders[0], *folders[0].parents)
        if all(other.is_relative_to(folder) for other in folders)
    ]
    roots = (one for one in around if any((one / name).is_file() for name in SETTINGS_FILES))
    project = Project(root := next(roots, around[0]), {})
    for name in SETTINGS_FILES:
        found = _read(root / name)
        project.settings |= {"toc": found} if name == "_toc.yml" else as_mapping(found)
    project.settings |= as_mapping(_read(root / f"_quarto-{project.profile}.yml"))
    project.settings["var"] = _read(root / "_variables.yml")
    return project


def sources_in(folder: Path, project: Project) -> list[Path]:
    """Those in the table of contents, or else all that Quarto would render."""
    listed = [file for file in files_of(project.contents()) if file.is_relative_to(folder)]
    return listed or [
        file
        for file in sorted(folder.rglob("*"))
        if not any(part[0] in "._" for part in file.relative_to(folder).parts)
        if is_source(file) and file.stem.lower() != "readme"
    ]


def files_of(entries: list[Entry]) -> Iterator[Path]:
    for entry in entries:
        yield from [*filter(None, [entry.file]), *files_of(entry.children)]


def is_source(file: Path) -> bool:
    is_named_so = file.suffix in SUFFIXES and file.is_file()
    return is_named_so and (file.suffix != ".py" or is_percent_format(file.read_bytes()))


def source_named(path: Path) -> Path | None:
    """Tables of contents and links may leave out the suffix, or give that of the built page."""
    stem = str(path).removesuffix(".html")
    names = (Path(f"{stem}{suffix}") for suffix in ("", *SUFFIXES))
    try:
        return next((file.resolve() for file in names if is_source(file)), None)
    except (OSError, ValueError):  # a title, which is no name of a file
        return None


def lookup(settings: object, path: str) -> Any:
    for key in path.split("."):
        settings = as_mapping(settings).get(key)
    return settings


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list) else [value]) if item]


def load_yaml(file: Path, text: str, first_line: int = 1) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        line = first_line + getattr(getattr(error, "problem_mark", None), "line", 0)
        cause = f"this is not valid YAML: {getattr(error, 'problem', error)}"
        raise CourseError([Problem(str(file), line, cause, "Correct it.")]) from None


def _read(file: Path) -> Any:
    return load_yaml(file, decode(str(file), file.read_bytes())) if file.is_file() else None
