"""Writes a cell, with the options that its tags, its metadata and Quarto's comments ask for."""

import re
from itertools import takewhile
from typing import Any

from lectorium.core.page import Line
from lectorium.core.problems import CourseError
from lectorium.importer.draft import Draft
from lectorium.importer.inline import inline, one_line
from lectorium.importer.project import as_list, as_mapping, load_yaml, lookup
from lectorium.importer.syntax import Where, text_of
from lectorium.read.notebook_cells import options_from_tags
from lectorium.read.text import trimmed

COMMENT = re.compile(r"# ?\| ?")
OURS = re.compile(r"# ?run +([\w-]+ *=.*)")
SWITCHES = ("echo", "eval", "include", "output", "error", "code-fold")
TEXTS = {
    "caption": ("fig-cap", "tbl-cap", "mystnb.figure.caption", "caption"),
    "alt": ("fig-alt", "mystnb.image.alt", "mystnb.figure.alt"),
    "id": ("label", "mystnb.figure.name", "name"),
}
READ = {*SWITCHES, "tags", *(path.partition(".")[0] for paths in TEXTS.values() for path in paths)}
# These record an editor's state, or ask for what every page does.
IDLE = {
    *("execution", "ExecuteTime", "collapsed", "scrolled", "jupyter", "editable", "deletable"),
    *("lines_to_next_cell", "id", "colab", "outputId", "executionInfo", "trusted", "vscode"),
    *("warning", "message", "fig-align", "pycharm"),
}


def fenced(info: str, code: str) -> str:
    marker = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", code))])
    return f"{marker}{info}\n{code}\n{marker}"


def cell(draft: Draft, lines: list[Line], given: dict[str, Any], where: Where) -> str:
    lines = trimmed(lines)
    comments = list(takewhile(lambda line: COMMENT.match(line.text), lines))
    written = [Line(number, COMMENT.sub("", text, count=1)) for number, text in comments]
    own, lines = given | read_options(draft, written, where), trimmed(lines[len(comments) :])
    for name in sorted(set(map(str, own)) - READ - IDLE):
        draft.note(where, f"the cell option `{name}` is left out")
    asked = {name: draft.setting(*_defaults(name)) for name in SWITCHES} | own
    tags = as_list(asked.get("tags"))
    for tag in tags:
        if tag not in ("hide-cell", "skip-execution") and not options_from_tags((tag,)):
            draft.note(where, f"the tag `{tag}` is left out")
    if not lines:
        return ""
    if asked["eval"] is False or "skip-execution" in tags:
        is_shown = asked["echo"] is not False and asked["include"] is not False
        return fenced("python", text_of(lines)) * is_shown

    options = _display_options(asked, tags)
    if own.get("error"):
        options["raises"] = "Exception"
    elif asked["error"]:
        draft.note(where, 'errors are no longer allowed everywhere: give a cell raises="…"')
    if asked["output"] == "asis":
        draft.note(where, "what this cell prints is no longer Markdown: use IPython's `Markdown`")
    options |= _texts(draft, asked, where)
    words = [f'{name}="{value}"' for name, value in options.items()]
    if ours := OURS.fullmatch(lines[0].text):
        words, lines = [*words, ours[1]], lines[1:]
    draft.code.append(text_of(lines))
    return fenced(" ".join(["python run", *words]), draft.code[-1])


def read_options(draft: Draft, lines: list[Line], where: Where) -> dict[str, Any]:
    try:
        return as_mapping(load_yaml(where.file, text_of(lines)))
    except CourseError:
        draft.note(where, "these options are not valid YAML, and are left out")
        return {}


def _defaults(name: str) -> list[str]:
    return [f"execute.{name}", f"format.html.{name}", name]


def _display_options(asked: dict[str, Any], tags: list[str]) -> dict[str, str]:
    options = {}
    if asked["code-fold"] is True or "hide-cell" in tags:
        options["code"] = "fold"
    if asked["echo"] is False or asked["include"] is False:
        options["code"] = "hide"
    if asked["output"] is False or asked["include"] is False:
        options["output"] = "hide"
    return options | options_from_tags(tuple(tags))


def _texts(draft: Draft, asked: dict[str, Any], where: Where) -> dict[str, str]:
    found = {
        name: one_line(" ".join(as_list(value)))
        for name, paths in TEXTS.items()
        if (value := next(filter(None, (lookup(asked, path) for path in paths)), None))
    }
    name = found.pop("id", "")
    texts = {key: inline(draft, text, where).replace('"', '\\"') for key, text in found.items()}
    # Any other label only names the cell for its author, and an id would number its output.
    if name and ("caption" in texts or draft.source.is_myst or re.match("(?:fig|tbl)-", name)):
        texts["id"] = draft.define(name)
    return texts
