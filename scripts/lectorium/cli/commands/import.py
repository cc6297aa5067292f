"""lectorium import"""

import os
import re
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lectorium.cli.console import as_plain_log
from lectorium.cli.main import DONE
from lectorium.cli.scaffold import created, replace_text
from lectorium.core.problems import Problem, UsageError, counted
from lectorium.hosts.mkdocs.additions import as_yaml, with_option, with_section
from lectorium.hosts.mkdocs.drive import read_config
from lectorium.importer.plan import Plan, plan
from lectorium.importer.project import (
    Project,
    as_list,
    as_mapping,
    is_source,
    project_of,
    sources_in,
)

INPUTS = Path("inputs")


def run(arguments: Namespace) -> int:
    config_file: Path = arguments.config_file
    config = read_config(config_file)
    root, docs = config_file.parent.resolve(), Path(config.docs_dir).resolve()
    paths = [path.resolve() for path in arguments.paths]
    project, files = _sources(paths, docs)
    name = "-".join(re.findall(r"[^\W_]+", project.root.name.lower())) or "imported"
    target = (docs / (arguments.into or name)).resolve()
    if not target.is_relative_to(docs):
        raise UsageError("--into takes a folder inside the docs folder, such as `lectures` or `.`.")
    folder = target.relative_to(docs)
    made = plan(project, files, Path(os.path.relpath(docs, root)), folder, INPUTS / folder)

    originals = made.assets | made.inputs | made.bibliographies
    copies = {root / path: original.read_bytes() for path, original in originals.items()}
    # An earlier import from the same project may have brought them.
    copies = {
        at: data for at, data in copies.items() if not at.is_file() or at.read_bytes() != data
    }
    old = config_file.read_bytes().decode()
    options = config.plugins["lectorium"].config
    title = project.title if folder.parts and config.nav is not None else ""
    settings, by_hand = _settings(old, made, title, config.nav is not None, dict(options))
    with created(copies | {root / path: text for path, text in made.pages.items()}):
        if settings != old:
            replace_text(config_file.resolve(), settings)

    if notes := list(_grouped(made.notes)):
        print(as_plain_log("\n".join(map(str, notes))), file=sys.stderr)
    for what, written in (
        (f"Wrote {counted(len(made.pages), 'page')}", made.pages),
        ("Copied what they show or link to, which will be published", made.assets),
        ("Copied what their cells and citations read", made.inputs | made.bibliographies),
    ):
        if written:
            print(f"{what}:", *(os.path.relpath(root / path) for path in written), sep="\n    ")
    for addition in by_hand:
        print(f"Add this to {config_file.name} yourself, under {addition}")
    return DONE


def _sources(paths: list[Path], docs: Path) -> tuple[Project, list[Path]]:
    for path in paths:
        if path.is_relative_to(docs):
            raise UsageError(f"move {os.path.relpath(path)} out of the docs folder first.")
        if not (path.is_dir() or is_source(path)):
            kinds = "a folder, a .qmd, .md or .ipynb file, or a .py file in percent format"
            fault = f"is not {kinds}" if path.exists() else "does not exist"
            raise UsageError(f"{os.path.relpath(path)} {fault}.")
    project = project_of(paths)
    found = (sources_in(path, project) if path.is_dir() else [path] for path in paths)
    files = [file for some in found for file in some if not file.is_relative_to(docs)]
    if not files:
        raise UsageError("there is nothing to import there.")
    return project, list(dict.fromkeys(files))


def _settings(
    text: str, made: Plan, title: str, has_nav: bool, options: dict[str, object]
) -> tuple[str, list[str]]:
    """The new text of mkdocs.yml, and what found no place in it."""
    by_hand = []
    if not has_nav and made.has_contents:
        by_hand.append(f"a new `nav`, to keep the pages' order:\n{as_yaml(made.navigation)}")
    for section in ([{title: made.navigation}] if title else made.navigation) * has_nav:
        changed = with_section(text, section)
        by_hand += [] if changed else [f"`nav`:\n{as_yaml([section])}"]
        text = changed or text
    listed, macros = as_list(options["bibliography"]), as_mapping(options["macros"])
    files = list(dict.fromkeys([*listed, *map(Path.as_posix, made.bibliographies)]))
    for name, old, value in (
        ("bibliography", listed, files),
        ("macros", macros, made.macros | macros),
    ):
        if value != old:
            changed = with_option(text, name, value)
            by_hand += [] if changed else [f"`lectorium`:\n{as_yaml({name: value})}"]
            text = changed or text
    return text, by_hand


def _grouped(notes: list[Problem]) -> Iterator[Problem]:
    """One for each cause in each file, with all its lines."""
    lines: dict[Problem, list[int]] = defaultdict(list)
    for note in sorted(set(notes)):
        lines[replace(note, line=0)].append(note.line)
    for note, (first, *others) in lines.items():
        also = f" (also line{'s' * (len(others) > 1)} {', '.join(map(str, others))})"
        cause = note.cause + also * bool(others)
        yield replace(note, path=os.path.relpath(note.path), line=first, cause=cause)
