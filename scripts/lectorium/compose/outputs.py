"""A cell's code and outputs as HTML."""

import re
from functools import lru_cache
from html import escape
from typing import Any

from lectorium.compose.maths import typeset
from lectorium.compose.shown_markdown import markdown_html
from lectorium.core.numbers import scalar_text
from lectorium.core.results import Control, Output, Table
from lectorium.formats.web.colours import adapt


@lru_cache(maxsize=2048)
def code_html(code: str) -> str:
    from pygments import highlight

    spans = re.sub(r'<span class="[npw]">([^<]*)</span>', r"\1", highlight(code, *_highlighter()))
    return f'<div class="language-python highlight"><pre><code>{spans}</code></pre></div>'


@lru_cache
def _highlighter() -> tuple[Any, Any]:
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    return PythonLexer(), HtmlFormatter(nowrap=True)


def outputs_html(outputs: list[Output], description: str) -> str:
    """The description, already escaped, is the alternative text of any figure among them."""
    return "".join(_output_html(output, description or "Figure") for output in outputs)


def is_figure(output: Output) -> bool:
    return output["kind"] in ("plot", "picture")


def _output_html(output: Output, description: str) -> str:
    if output["kind"] == "table":
        return _table_html(output)
    if output["kind"] == "plot":
        style, svg = (
            ("", adapt(output["svg"])) if output["adapts"] else (" lx-fixed", output["svg"])
        )
        return f'<div class="lx-plot{style}" role="img" aria-label="{description}">{svg}</div>'
    if output["kind"] == "picture":
        source = escape(f"data:{output['name']};base64,{output['base64']}")
        return f'<div class="lx-picture"><img src="{source}" alt="{description}"></div>'
    if output["kind"] == "text":
        return f'<pre class="lx-text" tabindex="0">{escape(output["text"])}</pre>'
    if output["kind"] == "sentence":
        return f'<p class="lx-sentence">{escape(output["text"])}</p>'
    if output["kind"] == "latex":
        return _formula_html(output["text"].strip().strip("$"), display=True)
    if output["kind"] == "markdown":
        return f'<div class="lx-html">{markdown_html(output["text"], _formula_html)}</div>'
    if output["kind"] == "html":
        return f'<div class="lx-html">{output["text"]}</div>'
    return ""  # a download has a place of its own


def _formula_html(tex: str, display: bool) -> str:
    mathml = typeset(tex, display)
    return equation_html(mathml) if display else mathml


def equation_html(mathml: str, anchor: str = "", number: str = "") -> str:
    label = f'<span class="lx-equation-number">({escape(number)})</span>' if number else ""
    formula = f'<span class="lx-formula" tabindex="0">{mathml}</span>'
    return f'<span class="lx-equation"{id_attribute(anchor)}>{formula}{label}</span>'


def id_attribute(anchor: str) -> str:
    return f' id="{escape(anchor)}"' if anchor else ""


def _table_html(table: Table) -> str:
    aligned = [' class="lx-number"' if numeric else "" for numeric in table["numeric"]]
    head = []
    levels = [[(scalar_text(label), span) for label, span in row] for row in table["head"]]
    for row in (row for row in levels if any(text for text, _ in row)):
        cells, column = [], 0
        for text, span in row:
            style = f' colspan="{span}"' if span > 1 else aligned[column]
            cells.append(
                f'<th scope="col"{style}>{escape(text)}</th>' if text else f"<td{style}></td>"
            )
            column += span
        head.append(f"<tr>{''.join(cells)}</tr>")
    body = [
        "".join(
            f'<th scope="row"{aligned[column]}>{escape(text)}</th>'
            if column < table["row_headers"]
            else f"<td{aligned[column]}>{escape(text)}</td>"
            for column, text in enumerate(map(scalar_text, row))
        )
        for row in table["rows"]
    ]
    note = f'<p class="lx-table-note">{escape(text)}</p>' if (text := table_note(table)) else ""
    return (
        f'<div class="lx-table" tabindex="0"><table class="lx-frame"><thead>{"".join(head)}</thead>'
        f"<tbody>{''.join(f'<tr>{cells}</tr>' for cells in body)}</tbody></table></div>{note}"
    )


def table_note(table: Table) -> str:
    """A styler's caption, and how much is left out."""
    caption = table["caption"]
    counts = zip(table["shown"], table["size"], ("rows", "columns"), strict=True)
    cuts = [f"{shown:,} of {size:,} {what}" for shown, size, what in counts if shown < size]
    sentences = [caption, f"Showing {' and '.join(cuts)}" if cuts else ""]
    return " ".join(text if text[-1] in ".!?" else f"{text}." for text in sentences if text)


def explorer_html(
    name: str, url: str, controls: list[Control], labels: dict[str, str], state: str
) -> str:
    """The default state and the controls, which the script enables."""
    titles = [labels.get(c["name"]) or c["name"].replace("_", " ").capitalize() for c in controls]
    inputs = "".join(
        _control_html(f"{name}-{index}", escape(title), control)
        for index, (title, control) in enumerate(zip(titles, controls, strict=True))
    )
    defaults = "; ".join(
        f"{title}: {scalar_text(control['labels'][control['default']])}"
        for title, control in zip(titles, controls, strict=True)
    )
    return (
        f'<div class="lx-explorer" data-states="{escape(url)}"><div class="lx-state">{state}</div>'
        f'<div class="lx-controls">{inputs}'
        '<button class="lx-reset" type="button" disabled>Reset</button></div>'
        f'<p class="lx-default">Settings shown. {escape(defaults)}.</p></div>'
    )


def _control_html(name: str, title: str, control: Control) -> str:
    labels = [escape(scalar_text(label)) for label in control["labels"]]
    default = control["default"]
    if control["is_slider"]:
        return (
            f'<div class="lx-control" data-labels="{"|".join(labels)}">'
            f'<label for="{name}">{title}</label>'
            f'<input id="{name}" type="range" min="0" max="{len(labels) - 1}" value="{default}"'
            f' aria-valuetext="{labels[default]}" autocomplete="off" disabled>'
            f'<span class="lx-reading" aria-hidden="true">{labels[default]}</span></div>'
        )
    choices = "".join(
        f'<label><input type="radio" name="{name}" value="{index}" autocomplete="off" disabled'
        f"{' checked' if index == default else ''}> {label}</label>"
        for index, label in enumerate(labels)
    )
    return f'<fieldset class="lx-control"><legend>{title}</legend>{choices}</fieldset>'
