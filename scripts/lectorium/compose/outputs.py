"""A cell's code and outputs as the HTML of nodes."""

import json
import re
from functools import lru_cache
from html import escape
from typing import Any

from lectorium.compose.maths import equation_html, formula_html
from lectorium.compose.shown_markdown import markdown_html
from lectorium.core.nodes import label, parse, text_attribute, value_facts
from lectorium.core.numbers import Scalar, number, words
from lectorium.core.results import Control, Output, Table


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
    """The description, which is HTML, is the alternative text of any figure among them."""
    return "".join(_output_html(output, description or label("Figure")) for output in outputs)


def is_figure(output: Output) -> bool:
    return output["kind"] in ("plot", "picture")


def _output_html(output: Output, description: str) -> str:
    if output["kind"] == "table":
        return _table_html(output)
    if output["kind"] == "plot":
        facts = " lx-adapts" * output["adapts"] + text_attribute("aria-label", description)
        return f'<div class="lx-plot" role="img" lx-kind="plot"{facts}>{output["svg"]}</div>'
    if output["kind"] == "picture":
        source = escape(f"data:{output['name']};base64,{output['base64']}")
        alt = text_attribute("alt", description)
        return f'<div class="lx-picture"><img src="{source}"{alt}></div>'
    if output["kind"] == "text":
        return f'<pre class="lx-text">\n{escape(output["text"])}</pre>'
    if output["kind"] == "sentence":
        return f'<p class="lx-sentence">{escape(output["text"])}</p>'
    if output["kind"] == "latex":
        return _formula_html(output["text"].strip().strip("$"), display=True)
    if output["kind"] == "markdown":
        return _contained(markdown_html(output["text"], _formula_html))
    if output["kind"] == "html":
        return _contained(output["text"])
    return ""  # a download has a place of its own


def _contained(html: str) -> str:
    """Parsed alone, a tag that it leaves open or closes twice cannot reach the rest of the page."""
    return parse(html).add_class("lx-html").html


def _formula_html(tex: str, display: bool) -> str:
    formula = formula_html(tex, display)
    return equation_html(formula) if display else formula


def _table_html(table: Table) -> str:
    aligned = [' class="lx-number"' if numeric else "" for numeric in table["numeric"]]
    head = []
    for row in (row for row in table["head"] if any(name != words("") for name, _ in row)):
        cells, column = [], 0
        for name, span in row:
            style = f' colspan="{span}"' if span > 1 else aligned[column]
            is_named = name != words("")
            cells.append(
                _cell("th", f' scope="col"{style}', name) if is_named else f"<td{style}></td>"
            )
            column += span
        head.append(f"<tr>{''.join(cells)}</tr>")
    body = [
        "".join(
            _cell("th", f' scope="row"{aligned[column]}', scalar)
            if column < table["row_headers"]
            else _cell("td", aligned[column], scalar)
            for column, scalar in enumerate(row)
        )
        for row in table["rows"]
    ]
    note = f'<p class="lx-table-note">{text}</p>' if (text := _table_note(table)) else ""
    return (
        f'<table class="lx-frame" lx-kind="table"><thead>{"".join(head)}</thead>'
        f"<tbody>{''.join(f'<tr>{cells}</tr>' for cells in body)}</tbody></table>{note}"
    )


def _cell(tag: str, attributes: str, scalar: Scalar) -> str:
    return f"<{tag}{attributes}{value_facts(scalar)}></{tag}>"


def _table_note(table: Table) -> str:
    """A styler's caption, and how much is left out."""
    caption = table["caption"]
    sentences = [escape(caption) + "." * (caption[-1] not in ".!?")] if caption else []
    names = ("rows", "columns", "all_rows", "all_columns")
    counts = {n: number(c, ",") for n, c in zip(names, table["shown"] + table["size"], strict=True)}
    match [shown < size for shown, size in zip(table["shown"], table["size"], strict=True)]:
        case [True, True]:
            sentences.append(
                label(
                    "Showing {rows} of {all_rows} rows and {columns} of {all_columns} columns.",
                    **counts,
                )
            )
        case [True, False]:
            sentences.append(label("Showing {rows} of {all_rows} rows.", **counts))
        case [False, True]:
            sentences.append(label("Showing {columns} of {all_columns} columns.", **counts))
    return " ".join(sentences)


def explorer_html(name: str, controls: list[Control], titles: dict[str, str], state: str) -> str:
    """An explorer node: the default state, and the settings that it has."""
    titled, settings = [], []
    for control in controls:
        title = titles.get(control["name"]) or control["name"].replace("_", " ").capitalize()
        titled.append({**control, "title": title})
        default = value_facts(control["labels"][control["default"]])
        settings.append(f"{escape(title)}: <span{default}></span>")
    facts = f'lx-kind="explorer" lx-controls="{escape(json.dumps(titled))}"'
    return (
        f'<div class="lx-explorer" id="{name}" {facts}><div class="lx-state">{state}</div>'
        f'<p class="lx-default">{label("Settings shown.")} {"; ".join(settings)}.</p></div>'
    )
