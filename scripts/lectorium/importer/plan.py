"""Works out everything that an import writes."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from lectorium.core.page import Line
from lectorium.core.problems import Problem, UsageError, line_of
from lectorium.importer.assumptions import assumptions_in
from lectorium.importer.blocks import Writer
from lectorium.importer.draft import Draft, Index
from lectorium.importer.inline import inline, one_line
from lectorium.importer.inputs import inputs_of
from lectorium.importer.project import (
    BIBLIOGRAPHIES,
    MACROS,
    Entry,
    Project,
    as_list,
    as_mapping,
    files_of,
    lookup,
)
from lectorium.importer.rules import rule_for
from lectorium.importer.sources import read_source
from lectorium.importer.syntax import Block, Where
from lectorium.read.front_matter import OUR_KEYS

BYLINE = ("subtitle", "author", "date", "abstract")
READ = {
    "title",
    "description",
    "execute",
    "format",
    "bibliography",
    "math",
    "myst",
    "substitutions",
}
IDLE = {"jupyter", "jupytext", "kernelspec", "engine", "toc", "code-fold"}


@dataclass
class Plan:
    """Paths to write are from the folder of mkdocs.yml."""

    pages: dict[Path, str] = field(default_factory=dict)
    assets: dict[Path, Path] = field(default_factory=dict)  # published, with their originals
    inputs: dict[Path, Path] = field(default_factory=dict)  # read by cells, and not published
    bibliographies: dict[Path, Path] = field(default_factory=dict)
    macros: dict[str, Any] = field(default_factory=dict)
    navigation: list[Any] = field(default_factory=list)  # as MkDocs lists it
    has_contents: bool = False  # whether that comes from a table of contents
    notes: list[Problem] = field(default_factory=list)


def plan(project: Project, files: list[Path], docs: Path, folder: Path, inputs: Path) -> Plan:
    """Pages go to `folder` in `docs`, and what their cells read goes to `inputs`."""
    is_quarto = any(project.root.glob("_quarto.y*ml"))
    sources = [read_source(file, not is_quarto and file.suffix != ".qmd") for file in files]
    unfinished = [source.file for source in sources if source.settings.get("draft") is True]
    sources = [source for source in sources if source.file not in unfinished]
    files = [source.file for source in sources]
    index = Index(project, _page_names(project, files))
    for source in sources:  # finds the labels and titles, which any page may refer to
        _body(Draft(source, index))
    drafts = [Draft(source, index) for source in sources]
    bodies = list(map(_body, drafts))
    needs = [inputs_of("\n".join(draft.code), draft.source.file.parent) for draft in drafts]
    base = os.path.commonpath([project.root, *(file for needed in needs for file in needed)])

    made = Plan(navigation=list(_navigation(_contents(project, files), index, folder)))
    made.has_contents = bool(project.contents())
    made.notes += [Problem(str(file), 1, "this draft is not imported", "") for file in unfinished]
    for draft, body, needed in zip(drafts, bodies, needs, strict=True):
        file = draft.source.file
        home = inputs / file.parent.relative_to(base) if needed else None
        made.pages[docs / folder / index.pages[file]] = _front_matter(draft, body, home) + body
        made.assets |= {docs / folder / name: asset for name, asset in draft.assets.items()}
        made.inputs |= {inputs / one.relative_to(base): one for one in needed}
        made.macros |= as_mapping(draft.setting(*MACROS))
        made.bibliographies |= {inputs / one.name: one for one in _bibliographies(draft)}
        made.notes += [*draft.source.notes, *draft.notes]
    return made


def _page_names(project: Project, files: list[Path]) -> dict[Path, PurePosixPath]:
    sources: dict[PurePosixPath, Path] = {}
    for file in files:
        inside = file.relative_to(
            project.root if file.is_relative_to(project.root) else file.parent
        )
        name = PurePosixPath(inside.with_suffix(".md").as_posix())
        if sources.setdefault(name, file) != file:
            raise UsageError(f"{sources[name]} and {file} would both become {name}. Name one.")
    return {file: name for name, file in sources.items()}


def _body(draft: Draft) -> str:
    settings, where = draft.source.settings, Where(draft.source.file, 1)
    writer, blocks = Writer(draft, rule_for), draft.source.blocks
    top = []
    opens_with_title = any(block.info == "#" for block in blocks[:2])
    if settings.get("title") and not (opens_with_title and draft.source.is_myst):
        title = Block("heading", where, [Line(1, one_line(str(settings["title"])))], "#")
        top.append(writer.heading(title, []))
    for key in BYLINE:
        people = settings.get(key) if isinstance(settings.get(key), list) else [settings.get(key)]
        words = as_list([lookup(one, "name") or one for one in people or []])
        if words and words[0] not in ("today", "now", "last-modified"):
            top.append(inline(draft, one_line(", ".join(words)), where))
    text = writer.text(blocks)
    notes = [f"[^inline-{at}]: {note}" for at, note in enumerate(draft.footnotes, 1)]
    return "\n\n".join(filter(None, [*top, text, *notes])) + "\n"


def _front_matter(draft: Draft, body: str, home: Path | None) -> str:
    settings, file = draft.source.settings, draft.source.file
    kept = {key: settings[key] for key in ("description", *OUR_KEYS) if key in settings}
    for key in sorted(set(map(str, settings)) - {*kept, *BYLINE, *READ, *IDLE}):
        line = line_of(file.read_text("utf-8-sig"), f"{key}:")
        draft.note(Where(file, line), f"the setting `{key}` is left out")
    if draft.code:
        kept = {"typed_numbers": "checked", "alt_text": "later"} | kept
        if "given" not in kept and (given := assumptions_in(body)):
            kept["given"] = given
            listed = ", ".join(given)
            draft.note(Where(file, 1), f"taken for assumptions, and so not checked: {listed}")
    if home:
        kept["folder"] = home.as_posix()
    flow = None if "given" in kept else False  # a list on one line
    text = yaml.safe_dump(kept, allow_unicode=True, sort_keys=False, default_flow_style=flow)
    return f"---\n{text}---\n" if kept else ""


def _bibliographies(draft: Draft) -> Iterator[Path]:
    project, file = draft.index.project, draft.source.file
    for settings, folder in (
        (project.settings, project.root),
        (draft.source.settings, file.parent),
    ):
        for name in (name for key in BIBLIOGRAPHIES for name in as_list(lookup(settings, key))):
            if name.endswith(".bib") and (folder / name).is_file():
                yield (folder / name).resolve()
            else:
                draft.note(Where(file, 1), f"the bibliography {name} is not a BibTeX file here")


def _contents(project: Project, files: list[Path]) -> list[Entry]:
    listed = set(files_of(contents := project.contents()))
    return [*contents, *(Entry("", file, []) for file in files if file not in listed)]


def _navigation(entries: list[Entry], index: Index, folder: Path) -> Iterator[Any]:
    for title, file, children in entries:
        page = [(folder / index.pages[file]).as_posix()] if file in index.pages else []
        if inside := list(_navigation(children, index, folder)):
            name = title or index.titles.get(file or Path(), "")
            yield from [{name: [*page, *inside]}] if name else [*page, *inside]
        elif page:
            yield {title: page[0]} if title else page[0]
