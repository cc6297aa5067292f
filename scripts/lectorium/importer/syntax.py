"""Splits CommonMark, with MyST's directives and Quarto's divs, into blocks that keep their text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from lectorium.core.page import Line

INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
FENCE = re.compile(r"(`{3,}|~{3,})([^`]*)")
COLONS = re.compile(r":{3,} *(.*?)[ :]*")
FORMULA_EDGE = re.compile(r"`+[^`]*`+|\\\$|(\$\$)|\\(begin|end)\{")
FORMULA_LINES = 200  # after these, a formula counts as never closed
ATTRIBUTE = re.compile(r"""([#.])([^\s{}]+)|([\w-]+) *= *(?:"([^"]*)"?|'([^']*)'|([^\s,{}]+))""")


class Where(NamedTuple):
    file: Path
    line: int


@dataclass
class Block:
    kind: str  # markdown-it's name for it, or "cell" for a notebook's code
    where: Where
    lines: list[Line] = field(default_factory=list)  # its own text, without its margin
    info: str = ""  # what follows a fence's marker; a heading's #s; a footnote's name
    children: list["Block"] = field(default_factory=list)
    metadata: dict[str, object] = field(default_factory=dict)  # of a notebook's cell

    @property
    def text(self) -> str:
        return text_of(self.lines)


def text_of(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def parse(file: Path, lines: list[Line], is_myst: bool) -> list[Block]:
    def block(node: SyntaxTreeNode) -> Block:
        first = min(node.map[0] if node.map else 0, len(lines) - 1)
        made = Block(node.type, Where(file, lines[first].number), info=node.info)
        content, start = node.content, first + (node.type in ("fence", "div"))
        if node.type in ("paragraph", "heading", "dt"):
            content, made.info = node.children[0].content, "#" * int(f"0{node.tag[1:]}".strip("t"))
        elif node.type == "table" and node.map:
            content = "\n".join(line.text.lstrip("> ") for line in lines[slice(*node.map)])
        else:
            made.children = [block(child) for child in node.children]
            made.info = node.meta.get("label", made.info)
        texts = content.removesuffix("\n").split("\n") if content else []
        numbers = (line.number for line in lines[start : start + len(texts)])
        made.lines = list(map(Line, numbers, texts))
        return made

    tokens = (MYST if is_myst else PANDOC).parse(text_of(lines) + "\n")
    return [block(node) for node in SyntaxTreeNode(tokens).children]


def attributes(text: str) -> dict[str, str]:
    """Of Pandoc's {#id .class key="value"}, with the id under `name` and classes under `class`."""
    found = {"class": ""}
    for mark, name, key, *values in ATTRIBUTE.findall(text):
        if mark == ".":
            found["class"] = f"{found['class']} {name}".strip()
        else:
            found[key or "name"] = name or "".join(values)
    return found


def _texts(state: StateBlock, start: int, end: int) -> Iterator[tuple[int, str]]:
    for line in range(start, end):
        yield line, state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()


def _div(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Pandoc nests divs whose markers have the same length, which mdit-py-plugins cannot read."""
    texts = _texts(state, start, end)
    opening = COLONS.fullmatch(next(texts)[1])
    if not opening or state.is_code_block(start):
        return False
    if silent:
        return True
    depth, fence, last = 1 if opening[1] else 0, "", start
    while depth:
        last, text = next(texts, (end, ""))
        if last == end:
            break
        if fence:
            fence = "" if text.startswith(fence) and not text.strip(fence[0]) else fence
        elif code := FENCE.fullmatch(text):
            fence = code[1]
        elif colons := COLONS.fullmatch(text):
            depth += 1 if colons[1] else -1
    token = state.push("div", "", 0)
    token.info, token.map = opening[1], [start, last]
    token.content = state.getLines(start + 1, last, state.sCount[start], False)
    state.line = min(last + 1, end)
    return True


def _paragraph_with_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line of a display formula may be blank, or look like a list item or a heading's rule."""
    in_dollars, depth, opened, stop = False, 0, None, end
    enders = state.md.block.ruler.getRules("paragraph")
    for line, text in _texts(state, start, end):
        if in_dollars or depth > 0:
            if FENCE.fullmatch(text) or line > (opened or start) + FORMULA_LINES:
                return False
        elif line > start and (not text or any(rule(state, line, end, True) for rule in enders)):
            stop = line
            break
        for dollars, edge in FORMULA_EDGE.findall(text):
            in_dollars ^= bool(dollars)
            depth += {"begin": 1, "end": -1}.get(edge, 0)
            opened = line if dollars or edge else opened
    if opened is None or in_dollars or depth > 0:
        return False
    state.push("paragraph_open", "p", 1).map = [start, stop]
    state.push("inline", "", 0).content = state.getLines(start, stop, state.blkIndent, False)
    state.push("paragraph_close", "p", -1)
    state.line = stop
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])
    parser.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.before("fence", "div", _div, {"alt": INTERRUPTS})
    parser.block.ruler.before("lheading", "formula", _paragraph_with_formula)
    return parser


PANDOC, MYST = _parser(), _parser().use(myst_block_plugin)
