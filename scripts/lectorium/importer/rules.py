"""What each directive and div becomes."""

import re
from pathlib import Path

from lectorium.core.page import Line
from lectorium.importer.blocks import Piece, Rule, Writer, box, joined, split_attributes
from lectorium.importer.cells import cell, fenced
from lectorium.importer.directives import Directive
from lectorium.importer.draft import Label, is_hidden
from lectorium.importer.inline import display_formula, image, inline, one_line
from lectorium.importer.project import files_of
from lectorium.importer.sources import read_source
from lectorium.importer.syntax import Block, text_of
from lectorium.read.blocks import ANSWER_TITLE
from lectorium.read.fences import PYTHON
from lectorium.read.text import decode, trimmed

# The builder's kind of box, and the title where that kind's own would say something else.
ADMONITIONS = {
    **{name: (name, "") for name in ("note", "tip", "warning", "danger", "proof")},
    **{name: ("warning", name.title()) for name in ("attention", "caution", "important")},
    **dict.fromkeys(("admonition", "topic", "sidebar", "margin", "card"), ("note", "")),
    **dict.fromkeys(("dropdown", "toggle"), ("note", "")),
    "hint": ("tip", "Hint"),
    "error": ("danger", "Error"),
    "seealso": ("info", "See also"),
}
STATEMENTS = {
    **{name: name for name in ("theorem", "lemma", "proposition", "corollary", "definition")},
    **{name: name for name in ("assumption", "algorithm", "example", "remark", "exercise")},
    **dict.fromkeys(("conjecture", "property", "criterion"), "proposition"),
    "axiom": "assumption",
    "observation": "remark",
}
LAYOUT = ("div", "container", "grid", "grid-item", "grid-item-card", "tab-set")
Blocks = list[Block]  # those between a directive's -start and its -end


def rule_for(name: str) -> Rule:
    return RULES.get(name, _unknown)


def _body(writer: Writer, directive: Directive, inner: Blocks) -> Blocks:
    return [*writer.parse(directive.where, directive.body), *inner]


def _title(writer: Writer, directive: Directive) -> str:
    return inline(writer.draft, directive.argument, directive.where)


def _admonition(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    kind, title = ADMONITIONS[directive.name]
    classes = directive.option("class").split()
    is_titled = "title" in directive.options or not (title or directive.name == kind)
    if directive.argument and not is_titled and writer.draft.source.is_myst:
        directive.body.insert(0, Line(directive.where.line, directive.argument))
    else:
        title = _title(writer, directive) or title
    if re.fullmatch(rf"\W*{ANSWER_TITLE}\W*", title, re.IGNORECASE):
        directive.argument = ""
        return _solution(writer, directive, inner)
    folds = {"dropdown", "toggle"} & {directive.name, *classes}
    styles = (name for name in classes if name in ADMONITIONS and name not in folds)
    kind = ADMONITIONS[next(styles, directive.name)][0]
    opening = f"{'???' if folds else '!!!'} {kind}"
    anchors = [writer.anchor(directive.label, title)] if directive.label else []
    return [*anchors, Piece(box(opening, writer.text(_body(writer, directive, inner)), title))]


def _statement(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    kind, title = STATEMENTS[directive.name], _title(writer, directive)
    if kind != directive.name:
        writer.draft.note(directive.where, f"this {directive.name} is numbered as a {kind}")
    if directive.label:
        title += f" {{#{writer.draft.define(directive.label)}}}"
    pieces = writer.pieces(_body(writer, directive, inner))
    body = joined(pieces if kind == "exercise" else writer.nest_solutions(pieces))
    return [Piece(box(f"!!! {kind}", body, title), kind, directive.label)]


def _solution(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    body = _body(writer, directive, inner)
    anchors = [writer.anchor(directive.label, "the solution")] if directive.label else []
    text = box("??? solution", joined([*anchors, Piece(writer.text(body))]))
    name = directive.argument if writer.draft.source.is_myst else ""
    return [Piece(text * bool(body), "solution", name, directive.where)]


def _cell(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    language = writer.draft.setting("kernelspec.language") or directive.argument or "python"
    if not re.fullmatch(PYTHON, str(language), re.IGNORECASE):
        writer.draft.note(directive.where, f"this {language} cell is shown, and not run")
        return _code(writer, directive, inner)
    if name := directive.options.pop("load", None):
        directive.body = _lines_of(writer, directive, str(name))
    return [Piece(cell(writer.draft, directive.body, directive.options, directive.where))]


def _code(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    language = "mermaid" if directive.name == "mermaid" else directive.argument
    if directive.name == "literalinclude":
        language = directive.option("language") or Path(directive.argument).suffix[1:]
        directive.body = _lines_of(writer, directive, directive.argument)
    for name in sorted(set(directive.options) - {"language", "name", "label"}):
        writer.draft.note(directive.where, f"the option `{name}` of this code is left out")
    anchors = [writer.anchor(directive.label)] if directive.label else []
    return [*anchors, Piece(fenced(language, text_of(trimmed(directive.body))))]


def _math(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    tex = f"{directive.argument}\n{text_of(directive.body)}"
    return [Piece(display_formula(writer.draft, tex, directive.label))]


def _figure(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    first, *legend = writer.pieces(_body(writer, directive, inner)) or [Piece("")]
    options = {key: str(value) for key, value in directive.options.items()}
    alt = directive.option("alt") or re.sub(r"\]\([^()]*\)|[\[\]@]", "", first.text)
    shown = Piece(image(writer.draft, directive.argument, alt, options, directive.where))
    if directive.name == "image":
        return [*map(writer.anchor, filter(None, [directive.label])), shown]
    return [shown, writer.caption("Figure", first.text, directive.label), *legend]


def _float(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    """Quarto's div around a figure or a table, whose last paragraph is the caption."""
    blocks = _body(writer, directive, inner)
    has_caption = len(blocks) > 1 and blocks[-1].kind == "paragraph"
    written = blocks.pop().text if has_caption else ""
    if len(blocks) == 1 and blocks[0].kind == "fence" and "python" in blocks[0].info:
        options = {"label": directive.label, "fig-cap": written}
        return [Piece(cell(writer.draft, blocks[0].lines, options, blocks[0].where))]
    pieces = [piece for piece in writer.pieces(blocks) if piece.text]
    caption = inline(writer.draft, written, directive.where)
    if pieces and (blocks[-1].kind == "table" or pieces[-1].text.startswith("![")):
        kind = "Table" if blocks[-1].kind == "table" else "Figure"
        return [*pieces, writer.caption(kind, caption, directive.label)]
    writer.draft.note(directive.where, "this figure or table has lost its number")
    return [writer.anchor(directive.label, caption), *pieces, writer.caption("", caption, "")]


def _table(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    blocks = _body(writer, directive, inner)
    table = writer.text(blocks) if directive.name == "table" else ""
    if directive.name == "list-table" and blocks:
        rows = [
            [one_line(writer.text(item.children)) for one in row.children for item in one.children]
            for row in blocks[0].children
        ]
        width = max(map(len, rows), default=0)
        rows[:0] = [] if directive.option("header-rows").strip("0") else [[""] * width]
        rows.insert(1, ["---"] * width)
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return [Piece(table), writer.caption("Table", _title(writer, directive), directive.label)]


def _tab(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    body = writer.text(_body(writer, directive, inner))
    return [Piece(box("===", body, _title(writer, directive) or "Tab"))]


def _tabset(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    """Quarto starts a tab at each heading of the first one's level."""
    blocks = _body(writer, directive, inner)
    level = next((block.info for block in blocks if block.kind == "heading"), None)
    starts = [at for at, one in enumerate(blocks) if (one.kind, one.info) == ("heading", level)]
    pieces = writer.pieces(blocks[: starts[0]] if starts else blocks)
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        title = split_attributes(blocks[start].text)[0]
        tab = Directive("tab", title, {}, [], blocks[start].where)
        pieces += _tab(writer, tab, blocks[start + 1 : end])
    return pieces


def _quote(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    quote = Block("blockquote", directive.where, children=_body(writer, directive, inner))
    return writer.pieces([quote])


def _raw(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    if directive.argument != "html":
        return _left_out(writer, directive, inner)
    return [Piece(inline(writer.draft, text_of(directive.body), directive.where).strip())]


def _conditional(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    """Keeps what the web site showed."""
    facts = {
        "format": r"html[45]?(?::js)?",
        "profile": re.escape(writer.draft.index.project.profile),
    }
    holds = all(
        bool(re.fullmatch(facts.get(key.partition("-")[2], ""), value)) == key.startswith("when")
        for key, value in directive.options.items()
        if key.startswith(("when-", "unless-"))
    )
    is_shown = {
        "content-visible": holds,
        "content-hidden": not holds,
        "only": re.search(r"(?<!not )\bhtml|not (?!html)", directive.argument),
    }.get(directive.name)
    blocks = _body(writer, directive, inner)
    if is_shown:
        return writer.pieces(blocks)
    writer.draft.note(directive.where, "this was not shown on the web, and is left out")
    # Quarto runs its cells all the same, and later ones may need them.
    cells = _within(writer, blocks)
    return [Piece(cell(writer.draft, one.lines, {"include": False}, one.where)) for one in cells]


def _within(writer: Writer, blocks: Blocks) -> Blocks:
    """Quarto's cells among the blocks, at any depth."""
    found = []
    for block in blocks:
        if block.kind == "fence" and block.info.strip().startswith("{python"):
            found.append(block)
        inside = writer.parse(block.where, block.lines) if block.kind == "div" else block.children
        found += _within(writer, inside)
    return found


def _layout(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    is_stray = not (directive.body or directive.label or directive.option("class").strip("."))
    if directive.name != "tab-set" and not is_stray:
        writer.draft.note(directive.where, "this block's layout is left out, and its content kept")
    title = _title(writer, directive) if directive.name == "grid-item-card" else ""
    anchors = map(writer.anchor, filter(None, [directive.label]))
    body = writer.pieces(_body(writer, directive, inner))
    return [*anchors, Piece(title and f"**{title}**"), *body]


def _rubric(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    return [Piece(f"**{_title(writer, directive)}**")]


def _contents(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    draft, index = writer.draft, writer.draft.index
    files = (file for file in files_of(index.project.contents()) if file != draft.source.file)
    links = (
        f"- [{index.titles.get(file, file.stem)}]({draft.address_of(Label(file, '', ''))})"
        for file in files
        if file in index.pages
    )
    return [Piece("\n".join(links))]


def _include(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    draft = writer.draft
    if (file := _included(writer, directive, directive.argument)) is None:
        return []
    draft.including.append(file)
    pieces = writer.pieces(read_source(file, draft.source.is_myst).blocks)
    draft.including.pop()
    return pieces


def _lines_of(writer: Writer, directive: Directive, name: str) -> list[Line]:
    file = _included(writer, directive, name)
    texts = decode(str(file), file.read_bytes()).split("\n") if file else []
    return [Line(directive.where.line, text) for text in texts]


def _included(writer: Writer, directive: Directive, name: str) -> Path | None:
    file = writer.draft.path(name)
    if file in (writer.draft.source.file, *writer.draft.including):
        fault = "includes itself"
    elif is_hidden(Path(name)):
        fault = "is hidden"
    elif not file.is_file():
        fault = "does not exist"
    else:
        return file
    writer.draft.note(directive.where, f"{name} {fault}, so it is not included")
    return None


def _left_out(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    what = f"{{{directive.name}}} {directive.argument * (directive.name == 'raw')}".strip()
    writer.draft.note(directive.where, f"{what} is left out")
    return []


def _bibliography(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    writer.draft.note(directive.where, "this list is left out: each page lists the works it cites")
    return []


def _unknown(writer: Writer, directive: Directive, inner: Blocks) -> list[Piece]:
    cause = f"{{{directive.name}}} has no counterpart, so its text is shown as code"
    writer.draft.note(directive.where, cause)
    text = f"{directive.argument}\n{text_of(directive.body)}".strip()
    return [Piece(text and fenced("text", text)), *writer.pieces(inner)]


RULES: dict[str, Rule] = {
    **dict.fromkeys(ADMONITIONS, _admonition),
    **dict.fromkeys(STATEMENTS, _statement),
    **dict.fromkeys(LAYOUT, _layout),
    **dict.fromkeys(("code", "code-block", "sourcecode", "literalinclude", "mermaid"), _code),
    **dict.fromkeys(("figure", "image"), _figure),
    **dict.fromkeys(("table", "list-table"), _table),
    **dict.fromkeys(("tab-item", "tabbed"), _tab),
    **dict.fromkeys(("epigraph", "pull-quote", "highlights"), _quote),
    **dict.fromkeys(("only", "content-visible", "content-hidden", "hidden"), _conditional),
    **dict.fromkeys(("index", "contents", "toctree", "nb-exec-table", "raw-cell"), _left_out),
    "solution": _solution,
    "code-cell": _cell,
    "math": _math,
    "float": _float,
    "panel-tabset": _tabset,
    "raw": _raw,
    "rubric": _rubric,
    "tableofcontents": _contents,
    "include": _include,
    "bibliography": _bibliography,
}
