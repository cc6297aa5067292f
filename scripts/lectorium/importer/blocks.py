"""Writes blocks in the builder's Markdown, which nests by four spaces."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from textwrap import indent

from lectorium.core.page import Line
from lectorium.importer.cells import cell, fenced
from lectorium.importer.directives import Directive, directive_of
from lectorium.importer.draft import Draft
from lectorium.importer.inline import PATTERN, image, inline, one_line
from lectorium.importer.syntax import Block, Where, attributes, parse
from lectorium.read.fences import PYTHON

TRAILING_ATTRIBUTES = re.compile(r"(?s)(.*?)\s*(\{ *(?:[#.-]|[\w-]+=)[^{}]*\})?\s*")
INCLUDE = re.compile(r"""\{\{< *include +["']?(.+?)["']? *>\}\}""")
OPEN_TAG = re.compile(r"(?i)^(<(?:div|center|details|section|blockquote)\b[^<>]*)>")


@dataclass
class Piece:
    """A block of the new page."""

    text: str
    kind: str = ""  # exercise, solution, table or tab, where what follows depends on it
    name: str = ""  # an exercise's label, or that of the exercise which a solution answers
    where: Where | None = None


Rule = Callable[["Writer", Directive, list[Block]], list[Piece]]


class Writer:
    def __init__(self, draft: Draft, rule_for: Callable[[str], Rule]) -> None:
        self.draft, self.rule_for = draft, rule_for

    def parse(self, where: Where, lines: list[Line]) -> list[Block]:
        return parse(where.file, lines, self.draft.source.is_myst)

    def text(self, blocks: list[Block]) -> str:
        return joined(self.nest_solutions(self.pieces(blocks)))

    def pieces(self, blocks: list[Block]) -> list[Piece]:
        pieces: list[Piece] = []
        targets: list[str] = []
        remaining = iter(blocks)
        for block in remaining:
            if block.kind == "myst_target":
                targets.append(block.text)
            elif block.kind == "heading":
                pieces.append(Piece(self.heading(block, targets)))
                targets = []
            elif made := [one for one in self._block(block, remaining) if one.text]:
                pieces += [*map(self.anchor, targets), *made]
                targets = []
        return [*pieces, *map(self.anchor, targets)]

    def anchor(self, name: str, title: str = "") -> Piece:
        anchor = self.draft.define(name, title or name)
        return Piece(f'<span id="{anchor}"></span>', "anchor")

    def heading(self, block: Block, targets: list[str]) -> str:
        words, options = split_attributes(block.text)
        title = one_line(inline(self.draft, words, block.where))
        plain = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|<[^<>]*>", r"\1", title)
        if block.info == "#":
            self.draft.index.titles.setdefault(self.draft.source.file, plain)
        anchor = ""
        for name in filter(None, [options.get("name"), *targets]):
            anchor = self.draft.define(name, plain, anchor)
        return f"{block.info} {title}{f' {{#{anchor}}}' * bool(anchor)}" if title else ""

    def nest_solutions(self, pieces: list[Piece]) -> list[Piece]:
        """Puts each solution in its exercise, unless that would change the order of the cells."""
        nested: list[Piece] = []
        for piece in pieces:
            if piece.kind != "solution":
                nested.append(piece)
                continue
            exercises = [at for at, one in enumerate(nested) if one.kind == "exercise"]
            own = [at for at in exercises if piece.name in ("", nested[at].name)]
            between = joined(nested[own[-1] + 1 :]) if own else ""
            is_far = not piece.name and re.search(r"(?m)^#|python run", between)
            if own and not is_far and not ("python run" in piece.text and "python run" in between):
                nested[own[-1]].text += f"\n\n{nest(piece.text)}"
                continue
            assert piece.where
            self.draft.note(
                piece.where, "this solution is apart from its exercise, so it got its own"
            )
            label = self.draft.label(piece.name)
            if label or not nested or not re.match(r"[\w*]", nested[-1].text):
                question = f"See [{label.text}]({self.draft.address_of(label)})." if label else ""
            else:
                question = nested.pop().text
            nested.append(Piece(box("!!! exercise", f"{question}\n\n{piece.text}"), "exercise"))
        return nested

    def _block(self, block: Block, remaining: Iterator[Block]) -> list[Piece]:
        draft, where = self.draft, block.where
        language = re.match(r"\{(\w+)[ ,]*([^{}]*)\}$", block.info.strip())
        is_quarto_cell = language and (
            not draft.source.is_myst or re.fullmatch(PYTHON, language[1])
        )
        if block.kind == "cell":
            return [Piece(cell(draft, block.lines, block.metadata, where))]
        if block.kind == "fence" and language and is_quarto_cell and language[1] != "mermaid":
            if re.fullmatch(PYTHON, language[1]):
                return [Piece(cell(draft, block.lines, _knitr_options(language[2]), where))]
            draft.note(where, f"this {language[1]} cell is shown, and not run")
            return [Piece(fenced(language[1], block.text))]
        if directive := directive_of(draft, block):
            inner: list[Block] = []
            if directive.name.endswith("-start"):
                directive.name = directive.name.removesuffix("-start")
                inner = list(_until(f"{{{directive.name}-end}}", remaining))
            if "hidden" in directive.options:
                directive.name = "hidden"
            return self.rule_for(directive.name)(self, directive, inner)
        if block.kind == "paragraph":
            return self._paragraph(block)
        return [Piece(self._plain(block))]

    def _paragraph(self, block: Block) -> list[Piece]:
        text = block.text.strip()
        if names := INCLUDE.findall(text) if not INCLUDE.sub("", text).strip() else []:
            includes = (Directive("include", name, {}, [], block.where) for name in names)
            return [piece for one in includes for piece in self.rule_for("include")(self, one, [])]
        if re.fullmatch(r"\. \. \.|\\newpage|\\pagebreak|\{\{< *pagebreak *>\}\}", text):
            return []
        lone = PATTERN.fullmatch(text)
        if lone and lone["bang"] and self.draft.source.file.suffix == ".qmd":
            options = attributes(lone["link_attributes"] or "")
            caption = inline(self.draft, lone["words"], block.where)
            alt = options.get("fig-alt") or re.sub(r"\]\([^()]*\)|[\[\]@]", "", caption)
            shown = image(self.draft, lone["address"].strip("<> "), alt, options, block.where)
            return [Piece(shown), self.caption("Figure", caption, options.get("name", ""))]
        if caption_text := re.fullmatch(r"(?s)(?:Table)?: +(.+)", text):
            return [self._table_caption(caption_text[1], block.where)]
        text = re.sub(r"(?m)(?<=[^\s\\])\\$(?=\n)", "<br>", inline(self.draft, text, block.where))
        return [Piece(re.sub(r"(?m)^ +", "", text))]

    def caption(self, kind: str, text: str, name: str) -> Piece:
        """Only what has a label is numbered."""
        if name:
            return Piece(f"{kind}: {one_line(text)} {{#{self.draft.define(name)}}}")
        return Piece(text and f"<em>{one_line(text)}</em>")

    def _table_caption(self, text: str, where: Where) -> Piece:
        words, options = split_attributes(text)
        return self.caption("Table", inline(self.draft, words, where), options.get("name", ""))

    def _plain(self, block: Block) -> str:
        draft = self.draft
        match block.kind:
            case "fence" if block.info.strip() == "{=html}":
                return inline(draft, block.text, block.where)
            case "fence" if block.info.strip().startswith("{="):
                draft.note(block.where, f"this raw {block.info.strip(' {=}')} is left out")
            case "fence" | "code_block":
                language = re.match(r"[ {.]*([\w+#-]*)", block.info)
                name = re.sub(f"^{PYTHON}$", "python", language[1] if language else "")
                return fenced(name, block.text)
            case "bullet_list" | "ordered_list":
                return self._list(block)
            case "blockquote":
                return indent(self.text(block.children), "> ", bool).replace("> \n", ">\n")
            case "footnote_reference":
                return f"[^{block.info}]: {nest(self.text(block.children)).lstrip()}"
            case "dl":
                return self.text(block.children)
            case "dd":
                return f":   {nest(self.text(block.children)).lstrip()}"
            case "hr":
                return "* * *"
            case "html_block" if block.text.lstrip().startswith("<!--") and "-->" not in block.text:
                draft.note(block.where, "this comment is never closed, so what follows is kept")
                first = Line(block.where.line, block.lines[0].text.partition("<!--")[2].strip())
                return self.text(self.parse(block.where, [first, *block.lines[1:]]))
            case "html_block":
                text = inline(draft, block.text, block.where).strip()
                opening = OPEN_TAG.match(text)
                is_open = opening and f"</{opening[1][1:].split()[0]}" not in text
                return OPEN_TAG.sub(r'\1 markdown="1">', text) if is_open else text
            case "table" | "dt":
                return inline(draft, block.text, block.where)
        return ""  # MyST's comments and breaks between cells

    def _list(self, block: Block) -> str:
        items = [nest(self.text(item.children)).lstrip() for item in block.children]
        first = int(block.children[0].info or 0)
        markers = (
            f"{first + at}." if block.kind == "ordered_list" else "-" for at in range(len(items))
        )
        written = [
            f"{marker:3} {item}".rstrip() for marker, item in zip(markers, items, strict=True)
        ]
        return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(written)


def split_attributes(text: str) -> tuple[str, dict[str, str]]:
    found = TRAILING_ATTRIBUTES.fullmatch(text)
    assert found
    return found[1], attributes(found[2] or "")


def joined(pieces: Iterable[Piece]) -> str:
    return "\n\n".join(piece.text for piece in pieces if piece.text)


def nest(text: str) -> str:
    return indent(text, "    ")


def box(opening: str, body: str, title: str = "") -> str:
    title = f' "{one_line(title).replace(chr(34), "&quot;")}"' if title.strip() else ""
    return f"{opening}{title}\n{nest(body.strip())}".rstrip()


def _until(closing: str, blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.info.strip() == closing:
            return
        yield block


def _knitr_options(text: str) -> dict[str, object]:
    """As in {python echo=FALSE}."""
    written = {key: value for key, value in attributes(text).items() if value}
    return {
        key: {"true": True, "false": False}.get(text.lower(), text) for key, text in written.items()
    }
