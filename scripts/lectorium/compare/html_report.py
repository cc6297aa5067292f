"""A comparison as one HTML file, which loads nothing and runs nothing."""

import base64
import re
from collections import Counter
from html import escape
from pathlib import Path

from lectorium.compare.changes import Change, Comparison
from lectorium.compare.details import Detail, Edit, Figures, Grid, Lines, Sentence
from lectorium.compare.text_report import appendices, headline
from lectorium.core.results import Blob, Plot

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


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
            return f"<p>{''.join(map(_edit, pieces))}</p>"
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
            return f'<div class="figures">{_figure(old, "Before")}{_figure(new, "After")}</div>'
    return f'<p class="quiet">{escape(detail)}</p>'


def _aligned(rows: list[list[Edit]], column: int) -> str:
    texts = (row[column].new or row[column].old or "" for row in rows)
    has_numbers = any(re.match(r"\W{0,2}\d[\d,.]*\W*$", text) for text in texts)
    return ' class="number"' if has_numbers else ""


def _edit(edit: Edit) -> str:
    if edit.old == edit.new:
        return escape(edit.new or "")
    sides = zip(("del", "ins"), edit, strict=True)
    return " ".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in sides if text is not None)


def _figure(figure: Plot | Blob | None, side: str) -> str:
    if figure is None:
        return ""
    # As an image, a drawing keeps its ids to itself and can run no script.
    if figure["kind"] == "plot":
        source = f"image/svg+xml;base64,{base64.b64encode(figure['svg'].encode()).decode()}"
    else:
        source = f"{figure['name']};base64,{figure['base64']}"
    image = f'<img src="data:{escape(source)}" alt="The figure {side.lower()} the change">'
    return f"<figure><figcaption>{side}</figcaption>{image}</figure>"
