"""What a fence's first line asks for, and a cell's options."""

import ast
import re
from dataclasses import fields
from difflib import get_close_matches

from lectorium.core.page import CellOptions, Page, labels_of
from lectorium.read.expressions import is_expression
from lectorium.read.foreign import BOX_ADVICE, report_foreign

PYTHON = r"(?:i?python3?|py3?)"
CELL = re.compile(rf"{PYTHON}\s+run(?:\s+(?P<options>.*))?", re.IGNORECASE)
PLAIN_PYTHON = re.compile(
    rf"""{PYTHON}(?:\s+(?:title|linenums|hl_lines)=(?:"[^"]*"|'[^']*'))*(?:\s*\{{.*\}})?""",
    re.IGNORECASE,
)
FOREIGN = {
    "Quarto": re.compile(rf"\{{{PYTHON}\b", re.IGNORECASE),
    "MyST": re.compile(r"\{code-cell\}"),
    "markdown-exec": re.compile(r"\w+\s.*\bexec="),
}
FOREIGN_CELL = 'Open a cell with ```python run, and put its options there: caption="…" code="fold".'
DIRECTIVE = re.compile(r"\{=?[A-Za-z][\w:-]*\}")
OPTION = re.compile(
    r"""(?P<name>[\w-]+)\s*=\s*(?:"(?P<double>(?:\\"|[^"])*)"|'(?P<single>[^']*)'"""
    r"""|[“„”«](?P<curly>.*?)[”“"»](?=,?\s+[\w-]+\s*=|$)|‘(?P<curly_single>.*?)’(?=\s+[\w-]+=|$)"""
    r"""|(?P<bare>[\w.-]+))(?:,?\s+|$)"""
)
OPTION_NAMES = [option.name for option in fields(CellOptions)]


def is_example(info: str) -> bool:
    return info.split() == ["markdown", "example"]


def cell_options_text(page: Page, line: int, info: str) -> str | None:
    """The options of a fence that is a cell. None for a fence that only shows code."""
    if cell := CELL.fullmatch(info):
        return cell["options"] or ""
    tool = next((name for name, syntax in FOREIGN.items() if syntax.match(info)), None)
    unquoted = re.sub(r'"[^"]*"', "", info).lower()
    if tool == "markdown-exec":
        page.report(line, f"this is {tool}'s syntax for a cell", FOREIGN_CELL)
    elif tool:
        report_foreign(page, line, tool, "a cell", FOREIGN_CELL)
    elif DIRECTIVE.match(info):
        report_foreign(page, line, "MyST or Quarto", "a directive", BOX_ADVICE)
    elif re.search(r"(?<![=/\w])run(?![.\w])|(?:py|python)_?run", unquoted) or (
        re.match(rf"{PYTHON}[\s,]", unquoted) and not PLAIN_PYTHON.fullmatch(info)
    ):
        advice = "Write ```python run to run the code, or ```python only to show it."
        page.report(line, f"`{info}` is neither a cell nor plain code", advice)
    else:
        return None
    page.runnable = False
    return None


def read_options(page: Page, line: int, text: str) -> CellOptions:
    found: dict[str, str] = {}
    position = 0
    while position < len(text):
        option = OPTION.match(text, position)
        if option is None:
            advice = 'Write each option as name="text", with both quotes.'
            page.report(line, f"cannot read the cell option `{text[position:]}`", advice)
            page.runnable = False
            break
        position = option.end()
        name, value = option["name"], option[option.lastgroup or ""].replace('\\"', '"')
        if name not in OPTION_NAMES:
            meant = get_close_matches(name.lower(), OPTION_NAMES, 1)
            advice = f"Did you mean `{meant[0]}`?" if meant else f"Use {', '.join(OPTION_NAMES)}."
            page.report(line, f"unknown cell option `{name}`", advice)
            page.runnable &= not set(meant) & {"raises", "warns"}
        elif name in found:
            page.report(line, f"the cell option `{name}` is given twice", "Keep one.")
        elif fault := _advice_if_invalid(name, value):
            page.report(line, f'{name}="{value}" is not allowed', fault)
        else:
            found[name] = value.strip()
    options = CellOptions(**found)
    if unknown := set(labels_of(options)) - set(explored_names(options.explore)):
        advice = 'Write labels="name: Label; other: Label", with the names in `explore`.'
        page.report(line, f"`{min(unknown)}` has a label but is not explored", advice)
    return options


def explored_names(explore: str) -> list[str]:
    """The keywords in an `explore` option; none if it is not made of keyword arguments."""
    try:
        call = ast.parse(f"f({explore})", mode="eval").body
    except (SyntaxError, ValueError):
        return []
    if not isinstance(call, ast.Call) or call.args or not isinstance(call.func, ast.Name):
        return []
    names = [keyword.arg or "" for keyword in call.keywords]
    return names if all(names) else []


def _advice_if_invalid(name: str, value: str) -> str | None:
    if name == "code" and value not in ("show", "fold", "hide"):
        return "Use show, fold or hide."
    if name == "output" and value not in ("show", "hide"):
        return "Use show or hide."
    if name == "id" and not re.fullmatch(r"\w[\w:.-]*", value):
        return "Use letters, digits and hyphens."
    if name in ("raises", "warns") and not re.fullmatch(r"\w+(?:\.\w+)*", value):
        return "Give the name of one class, such as ValueError or RuntimeWarning."
    if name == "explore" and not explored_names(value):
        return 'Give values for keywords of the cell\'s last call: explore="slope=[0, 1, 2]".'
    if name == "check" and not is_expression(value):
        return 'Name what the student must produce: check="mae" or check="mae(y, forecast)".'
    if name == "download" and (not value or re.search(r"^[/\\]|:|\.\.|\{\{", value)):
        return "Give the path of a file inside the project."
    return None
