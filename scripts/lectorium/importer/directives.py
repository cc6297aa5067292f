"""Reads a MyST directive or a Quarto div as one thing: a name, an argument, options and a body."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from lectorium.core.page import Line
from lectorium.importer.cells import read_options
from lectorium.importer.draft import Draft
from lectorium.importer.syntax import Block, Where, attributes
from lectorium.read.foreign import LABEL_KINDS
from lectorium.read.text import trimmed

MYST = re.compile(r"\{([A-Za-z][\w:-]*)\} *(.*)")
OPTION = re.compile(r" *:([\w-]+):(?: +(.*))?")
HEADING = re.compile(r"#{1,6} +(.*)")
CLASSES = ("proof", "solution", "remark", "panel-tabset", "content-visible", "content-hidden")


@dataclass
class Directive:
    name: str
    argument: str
    options: dict[str, Any]
    body: list[Line]
    where: Where

    def option(self, *names: str) -> str:
        return next((str(self.options[name]) for name in names if self.options.get(name)), "")

    @property
    def label(self) -> str:
        return self.option("label", "name")


def directive_of(draft: Draft, block: Block) -> Directive | None:
    if block.kind in ("fence", "div") and (myst := MYST.fullmatch(block.info.strip())):
        options, body = _split_options(draft, block)
        return Directive(myst[1].lower().removeprefix("prf:"), myst[2], options, body, block.where)
    return _div(block) if block.kind == "div" else None


def _split_options(draft: Draft, block: Block) -> tuple[dict[str, Any], list[Line]]:
    lines = trimmed(block.lines)
    rules = [at for at, line in enumerate(lines) if re.fullmatch(r" *-{3,}", line.text)]
    if rules[:1] == [0] and len(rules) > 1:
        return read_options(draft, lines[1 : rules[1]], block.where), lines[rules[1] + 1 :]
    found = list(takewhile(bool, (OPTION.fullmatch(line.text) for line in lines)))
    options: dict[str, Any] = {option[1]: option[2] or "" for option in found if option}
    if "tags" in options:
        options["tags"] = re.findall(r"[\w-]+", options["tags"])
    return options, lines[len(found) :]


def _div(block: Block) -> Directive:
    options = attributes(block.info if "{" in block.info else f".{block.info}")
    classes, body = options["class"].split(), trimmed(block.lines)
    label = options.get("name", "")
    callouts = (name[8:] or "note" for name in classes if re.fullmatch(r"callout(?:-\w+)?", name))
    name = next(callouts, "") or LABEL_KINDS.get(label.partition("-")[0], "")
    name = name or next((known for known in CLASSES if known in classes), "")
    name = name or {"refs": "bibliography"}.get(label, "")
    name = name or ("hidden" if {"notes", "hidden"} & set(classes) else "div")
    title = options.get("title", "")
    is_box = name not in ("div", "figure", "table", "hidden", *CLASSES[3:])
    if is_box and body and not title and (heading := HEADING.fullmatch(body[0].text)):
        title, body = heading[1], body[1:]
    if "collapse" in options:
        options["class"] = "dropdown" if options["collapse"] == "true" else ""
    return Directive(
        {"figure": "float", "table": "float"}.get(name, name), title, options, body, block.where
    )
