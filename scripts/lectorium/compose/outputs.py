"""A cell's code and outputs as the HTML of nodes."""

import json
import re
from functools import lru_cache
from html import escape
from typing import Any

from lectorium.compose.diagrams import diagram
from lectorium.compose.maths import equation_html, formula_html
from lectorium.compose.shown_markdown import latex_html, markdown_html
from lectorium.compose.tables import table_html
from lectorium.core.nodes import label, parse, text_attribute, value_facts
from lectorium.core.numbers import words
from lectorium.core.results import Blob, Chart, Control, Output, Text

INTERACTIVE = "script, iframe, video, audio, canvas, input, button, select"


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
    return output["kind"] in ("plot", "picture", "chart", "mermaid") or (
        output["kind"] == "html" and "still" in output
    )


def _output_html(output: Output, description: str) -> str:
    if output["kind"] == "table":
        return table_html(output)
    if output["kind"] == "plot":
        facts = " lx-adapts" * output["adapts"] + text_attribute("aria-label", description)
        return f'<div class="lx-plot" role="img" lx-kind="plot"{facts}>{output["svg"]}</div>'
    if output["kind"] == "picture":
        return picture_html(output, description)
    if output["kind"] == "chart":
        return _chart_html(output, description)
    if output["kind"] == "mermaid":
        return picture_html(diagram(output["text"])[0], description)
    if output["kind"] == "text":
        return _text_html(output["text"])
    if output["kind"] == "sentence":
        return f'<p class="lx-sentence">{escape(output["text"])}</p>'
    if output["kind"] == "latex":
        return latex_html(output["text"], _formula_html)
    if output["kind"] == "markdown":
        return parse(markdown_html(output["text"], _formula_html)).add_class("lx-html").html
    if output["kind"] == "html":
        return _raw_html(output, description)
    return ""  # a download has a place of its own


def _text_html(text: str) -> str:
    return f'<pre class="lx-text">\n{escape(text)}</pre>'


def picture_html(picture: Blob, description: str) -> str:
    source = escape(f"data:{picture['name']};base64,{picture['base64']}")
    width = f' width="{picture["width"]}"' if "width" in picture else ""
    alt = text_attribute("alt", description)
    return f'<div class="lx-picture"><img src="{source}"{width}{alt}></div>'


def _chart_html(chart: Chart, description: str) -> str:
    """Its picture or description stands on paper, and on a screen until the chart is drawn."""
    if "still" in chart:
        still = picture_html(chart["still"], description)
    else:
        note = label("This chart is drawn on the web page:")
        still = f'<p class="lx-table-note">{note} {description}</p>'
    spec = chart["text"].replace("<", r"\u003c")  # so that no text in it can end the element
    facts = f'lx-kind="chart" data-library="{chart["library"]}"'
    return (
        f'<div role="group" {facts}{text_attribute("aria-label", description)}>{still}'
        f'<script type="application/json" lx-only="screen">{spec}</script></div>'
    )


def _raw_html(output: Text, description: str) -> str:
    # Parsed alone, a tag that it leaves open or closes twice cannot reach the rest of the page.
    root = parse(output["text"]).add_class("lx-html")
    root.attrs["tabindex"] = "0"  # it may scroll
    plain = output.get("bundle", {}).get("text/plain", "<")
    if not root.select_one(INTERACTIVE):
        return root.html
    if "still" in output:
        on_paper = picture_html(output["still"], description)
    elif not plain.startswith("<"):  # not a mere <Name object>
        on_paper = _text_html(plain)
    else:
        return root.html
    root.attrs["lx-only"] = "screen"
    for image in root.select("img:not([alt])"):
        image.attrs["lx-attributes"] = json.dumps({"alt": description})
    return f'{root.html}<div lx-only="off-screen">{on_paper}</div>'


def _formula_html(tex: str, display: bool) -> str:
    formula = formula_html(tex, display)
    return equation_html(formula) if display else formula


def explorer_html(name: str, controls: list[Control], titles: dict[str, str], state: str) -> str:
    """An explorer node: the default state, and the settings that it has."""
    titled, settings = [], []
    for control in controls:
        title = titles.get(control["name"]) or control["name"].replace("_", " ").capitalize()
        titled.append({**control, "title": title})
        default = value_facts(control["labels"][control["default"]])
        settings.append(f"<span{value_facts(words(title))}></span>: <span{default}></span>")
    facts = f'lx-kind="explorer" lx-controls="{escape(json.dumps(titled))}"'
    return (
        f'<div class="lx-explorer" id="{name}" {facts}><div class="lx-state">{state}</div>'
        f'<p class="lx-default">{label("Settings shown.")} {"; ".join(settings)}.</p></div>'
    )
