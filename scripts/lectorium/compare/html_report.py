"""A comparison as one HTML file, which loads nothing and runs nothing."""

import base64
import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

from math_core import LatexError, LatexToMathML

from lectorium.compare.changes import Change, Comparison
from lectorium.compare.details import Detail, Edit, Figures, Grid, Lines, Sentence, State
from lectorium.compare.drawings import with_changes_marked
from lectorium.compare.sentences import FORMULA_END, FORMULA_START
from lectorium.compare.text_report import appendices, headline
from lectorium.core.results import Blob, Plot

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
FORMULA = re.compile(f"{FORMULA_START}([^{FORMULA_START}]*?){FORMULA_END}")


def html(comparison: Comparison) -> str:
    body = [
        f"<h1>{headline(comparison)}</h1>",
        f'<p class="quiet">The working tree, compared with {escape(comparison.old_name)}.</p>',
        *(f'<p class="caution">{escape(caution)}</p>' for caution in comparison.cautions),
    ]
    pages = list(enumerate(comparison.pages.items(), 1))
    if len(pages) > 1:
        links = (
            f'<li><a href="#page-{number}">{escape(path)}</a>'
            f' <span class="quiet">{_tally(changes)}</span></li>'
            for number, (path, changes) in pages
        )
        body.append(f'<nav aria-label="Pages"><ul>{"".join(links)}</ul></nav>')
    for number, (path, changes) in pages:
        body += [f'<h2 id="page-{number}">{escape(path)}</h2>', *map(_change, changes)]
    body += [f"<h2>{title}</h2><pre>{escape(text)}</pre>" for title, text in appendices(comparison)]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            "<title>Published results</title>",
            f"<style>{Path(__file__).with_name('report.css').read_text('utf-8')}</style>",
            "</head><body><main>",
            *body,
            "</main></body></html>\n",
        ]
    )


def _tally(changes: list[Change]) -> str:
    counts = Counter(status for change in changes for status in change.statuses)
    return ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))


def _change(change: Change) -> str:
    title = f'{change.name} {change.status} <span class="quiet">line {change.line}</span>'
    details = "".join(map(_detail, change.details))
    return f'<section data-status="{change.status}"><h3>{title}</h3>{details}</section>'


def _detail(detail: Detail) -> str:
    match detail:
        case Sentence(pieces):
            return f"<p>{''.join(_edit(piece, _typeset) for piece in _whole_formulas(pieces))}</p>"
        case State(name, details):
            inside = "".join(map(_detail, details))
            return f"<details open><summary>With {escape(name)}</summary>{inside}</details>"
        case Lines(lines):
            edits = (
                Edit(None if line[0] == "+" else line, None if line[0] == "-" else line)
                for line in lines
            )
            return "<pre>{}</pre>".format("\n".join(map(_edit, edits))) if lines else ""
        case Grid(head, rows):
            names = "".join(f"<th{_aligned(rows, at)}>{_edit(n)}</th>" for at, n in enumerate(head))
            alignments = [_aligned(rows, at) for at in range(len(head))]
            cells = (
                "".join(f"<td{alignments[at]}>{_edit(cell)}</td>" for at, cell in enumerate(row))
                for row in rows
            )
            body = "".join(f"<tr>{row}</tr>" for row in cells)
            table = f"<table><thead><tr>{names}</tr></thead><tbody>{body}</tbody></table>"
            return f'<div class="table" tabindex="0">{table}</div>'
        case Figures(old, new):
            return _figures(old, new)
    return f'<p class="quiet">{escape(detail)}</p>'


def _aligned(rows: list[list[Edit]], column: int) -> str:
    texts = (row[column].new or row[column].old or "" for row in rows)
    has_numbers = any(re.match(r"\W{0,2}\d[\d,.]*\W*$", text) for text in texts)
    return ' class="number"' if has_numbers else ""


def _edit(edit: Edit, as_html: Callable[[str], str] = escape) -> str:
    if edit.old == edit.new:
        return as_html(edit.new or "")
    sides = zip(("del", "ins"), edit, strict=True)
    return " ".join(f"<{tag}>{as_html(text)}</{tag}>" for tag, text in sides if text is not None)


def _whole_formulas(pieces: list[Edit]) -> Iterator[Edit]:
    """The pieces, with each formula as one of them, even if values stand inside it."""
    formula: list[Edit] = []
    for piece in pieces:
        is_prose = piece.old == piece.new
        texts = re.split(f"(?={FORMULA_START})|(?<={FORMULA_END})", piece.new or "")
        for part in [Edit(text, text) for text in texts] if is_prose else [piece]:
            if is_prose and (part.new or "").startswith(FORMULA_START):
                yield from formula
                formula = []
            elif not formula:
                yield part
                continue
            formula.append(part)
            if (part.new or "").endswith(FORMULA_END):
                yield Edit(*("".join(filter(None, side)) for side in zip(*formula, strict=True)))
                formula = []
    yield from formula


def _typeset(text: str) -> str:
    def formula(tex: str) -> str:
        try:
            # A bare % can only come from a value.
            return LatexToMathML().convert_with_local_state(
                re.sub(r"(?<!\\)%", r"\\%", tex), displaystyle=False
            )
        except LatexError:
            return f"<code>{escape(tex)}</code>"

    parts = enumerate(FORMULA.split(text))
    return "".join(formula(part) if at % 2 else escape(part) for at, part in parts)


def _figures(old: Plot | Blob | None, new: Plot | Blob | None) -> str:
    note = overlay = ""
    if old and new and old["kind"] == "plot" and new["kind"] == "plot":
        marked = with_changes_marked(old["svg"], new["svg"])
        if marked != (old["svg"], new["svg"]):
            old, new = {**old, "svg": marked[0]}, {**new, "svg": marked[1]}
            note = '<p class="quiet">What did not change is faded.</p>'
    elif old and new:
        images = _image(old, "before") + _image(new, "after")
        caption = "<figcaption>Where they differ</figcaption>"
        overlay = f'<figure>{caption}<div class="overlay">{images}</div></figure>'
    sides = "".join(
        f"<figure><figcaption>{side}</figcaption>{_image(figure, side.lower())}</figure>"
        for side, figure in (("Before", old), ("After", new))
        if figure
    )
    return f'<div class="figures">{sides}{overlay}</div>{note}'


def _image(figure: Plot | Blob, side: str) -> str:
    # As an image, a drawing keeps its ids to itself and can run no script.
    if figure["kind"] == "plot":
        source = f"image/svg+xml;base64,{base64.b64encode(figure['svg'].encode()).decode()}"
    else:
        source = f"{figure['name']};base64,{figure['base64']}"
    return f'<img src="data:{escape(source)}" alt="The figure {side} the change">'
