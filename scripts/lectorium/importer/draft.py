"""A page while it is being written: its labels, the files it needs, and what was lost."""

import os
import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from markdown.extensions.toc import slugify_unicode, unique

from lectorium.core.problems import Problem
from lectorium.importer.project import Project, lookup, source_named
from lectorium.importer.sources import Source
from lectorium.importer.syntax import Where

OUTSIDE = re.compile(r"[A-Za-z][\w+.-]*:|//")


class Label(NamedTuple):
    file: Path
    anchor: str
    text: str  # of a link to it; none if the builder numbers it


@dataclass
class Index:
    """What pages need to know of each other. A first pass over all of them fills it."""

    project: Project
    pages: dict[Path, PurePosixPath]  # where each source goes, from the import's folder
    titles: dict[Path, str] = field(default_factory=dict)
    labels: dict[str, dict[Path, Label]] = field(default_factory=dict)


@dataclass
class Draft:
    source: Source
    index: Index
    notes: list[Problem] = field(default_factory=list)
    assets: dict[PurePosixPath, Path] = field(default_factory=dict)  # by where they go
    code: list[str] = field(default_factory=list)  # of its cells
    footnotes: list[str] = field(default_factory=list)  # that were written inline
    including: list[Path] = field(default_factory=list)

    anchors: set[str] = field(default_factory=set)  # that are taken

    def __post_init__(self) -> None:
        """Reserves the ids that headings get from their words."""
        blocks = self.source.blocks
        for before, block in pairwise([*blocks[:1], *blocks]):
            if block.kind == "heading" and before.kind != "myst_target":
                unique(slugify_unicode(block.text, "-"), self.anchors)

    def note(self, where: Where, cause: str) -> None:
        self.notes.append(Problem(str(where.file), where.line, cause, ""))

    def setting(self, *paths: str) -> Any:
        """The first of these that the page sets, or else that its project does."""
        places = (self.source.settings, self.index.project.settings)
        values = (lookup(settings, path) for settings in places for path in paths)
        return next((value for value in values if value is not None), None)

    def define(self, name: str, text: str = "", anchor: str = "") -> str:
        """Records a label, and returns its anchor."""
        if not anchor:
            anchor = re.sub(r"^\W+|[^\w:.-]+", "-", name.strip()).strip("-") or "label"
            # Sphinx keeps the labels of headings, equations and theorems apart. A page does not.
            while anchor in self.anchors:
                anchor += "-again"
        self.anchors.add(anchor)
        label = Label(self.source.file, anchor, text)
        self.index.labels.setdefault(name.strip().lower(), {})[label.file] = label
        return anchor

    def define_equation(self, name: str) -> str:
        """MyST's {eq} finds it even if something else has the same label."""
        taken = self.index.labels.get(name.strip().lower(), {}).get(self.source.file)
        anchor = self.define(name)
        if taken and taken.text:
            self.define(name, taken.text, taken.anchor)
        return self.define(f"${name}", anchor=anchor)

    def label(self, name: str) -> Label | None:
        found = self.index.labels.get(name.strip().lower(), {})
        return found.get(self.source.file) or next(iter(found.values()), None)

    def address_of(self, label: Label) -> str:
        is_here = label.file == self.source.file and label.anchor
        page = "" if is_here else self._from_here(self.index.pages[label.file])
        return f"{page}#{label.anchor}".removesuffix("#")

    def path(self, name: str) -> Path:
        """Both tools take a path with a leading slash from the project's folder."""
        folder = self.index.project.root if name.startswith("/") else self.source.file.parent
        return Path(os.path.normpath(folder / name.lstrip("/")))

    def page_named(self, name: str) -> Path | None:
        file = source_named(self.path(name))
        return file if file in self.index.pages else None

    def address(self, written: str, where: Where) -> str:
        """Where a link or an image leads from the new page. A file that it names is copied.

        Empty for a page that is not imported.
        """
        name, _, anchor = unquote(written).partition("#")
        if not written or (OUTSIDE.match(written) and not self.label(written)):
            return written
        if name and (page := self.page_named(name)):
            label = self.index.labels.get(anchor.lower(), {}).get(page)
            return self.address_of(label or Label(page, anchor, ""))
        if label := self.label(name or anchor):
            return self.address_of(label)
        if not name:
            return written
        file = self.path(name)
        parts = Path(os.path.relpath(file, self.index.project.root)).parts
        target = PurePosixPath(*(part for part in parts if part != ".."))
        if source_named(file):
            self.note(where, f"{name} is not imported, so the link to it is left out")
            return ""
        if not os.path.isfile(file):
            self.note(where, f"{name} does not exist")
        elif is_hidden(target):
            self.note(where, f"{name} is hidden, so it is not copied")
        else:
            while self.assets.setdefault(target, file) != file:
                target = "outside" / target
            return f"{self._from_here(target)}#{anchor}".removesuffix("#")
        return written

    def _from_here(self, target: PurePosixPath) -> str:
        folder = self.index.pages[self.source.file].parent
        return quote(Path(os.path.relpath(target, folder)).as_posix())


def is_hidden(path: PurePosixPath | Path) -> bool:
    return any(part.startswith(".") and part != ".." for part in path.parts)
