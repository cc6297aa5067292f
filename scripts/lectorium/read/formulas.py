"""Takes a formula's labels and tags out of its LaTeX, because we number equations ourselves."""

import re

from lectorium.core.latex import PIECE
from lectorium.core.page import ROW_TAG, Formula, Page
from lectorium.read.macros import MacroError, Macros

UNNUMBERED = {"align": "aligned", "gather": "gathered", "equation": ""}
ENVIRONMENT = re.compile(r"\\(begin|end)\{(align|gather|equation)\*?\}")
SYNONYMS = {"split": "aligned", "flalign": "align", "eqnarray": "align", "multline": "gather"}
SYNONYM = re.compile(rf"\\(begin|end)\{{({'|'.join(SYNONYMS)})\*?\}}")
ALIGN_AT = re.compile(r"\\(begin|end)\{(align(?:ed)?)at\*?\}(?: *\{\d+\})?")
EQUATION_ARRAY = re.compile(r"(?s)\\begin\{eqnarray.*?\\end\{eqnarray")
LINES = re.compile(r"(?s)\s*\\begin\{(align|gather)(?:ed|\*)?\}(.*)\\end\{\1(?:ed|\*)?\}\s*")
ROW_SPACING = re.compile(r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]")  # would be typeset as text
NAMING = re.compile(r"\\(label|tag)\*? *\{([^{}]*)\}")
# A comment starts its line, or follows \\, a brace or punctuation. Any other % is suspect.
COMMENT = re.compile(r"(?:(?<=\n) *|(?<=\\\\) *|(?<=[,.;] )|(?<=[{}])(?=%\n))%.*")


def read_formula(page: Page, line: int, tex: str, display: bool, macros: Macros) -> Formula | None:
    """None if it has nothing but definitions."""
    tex = COMMENT.sub("", tex)
    tex = re.sub(r"(?<=[^\\\s])%(?=\s*\Z)", r"\\%", tex)  # as in $50%$, where it can hide nothing
    if re.search(r"(?<!\\)%.", tex.replace("\\\\", "") + " "):
        advice = r"Write \% for a percent sign."
        page.report(line, "% starts a comment in LaTeX and hides the rest of the line", advice)
    try:
        tex = _with_usual_lines(macros.expand(tex))
    except MacroError as error:
        page.report(line, *error.args)
        return None
    if not tex.strip():
        return None
    names, formula = NAMING.findall(tex), Formula(line, "", display)
    if names and not display:
        page.report(line, "only a display formula can be numbered", "Put it between $$ and $$.")
    elif len(dict(names)) < len(names) or sum(bool(NAMING.search(x)) for x in _lines(tex)[1]) > 1:
        formula.tex = " ".join(_number_lines(page, formula, tex).split())
        return formula
    tex = ENVIRONMENT.sub(_without_numbers, NAMING.sub("", tex))
    if len(_rows(tex)) > 1:
        tex = f"\\begin{{gathered}}{tex}\\end{{gathered}}"  # else the lines would run together
    formula.tex = " ".join(tex.split())
    formula.label, formula.tag = dict(names).get("label", ""), dict(names).get("tag", "")
    return formula


def _with_usual_lines(tex: str) -> str:
    """Writes older and rarer ways to set several lines as `align` or `gather`."""
    tex = ROW_SPACING.sub(r"\\\\", re.sub(r"\\(?:cr|newline)(?![A-Za-z])", r"\\\\ ", tex))
    tex = EQUATION_ARRAY.sub(lambda array: re.sub(r"&((?:[^&\\]|\\\w)*)&", r"&\1 ", array[0]), tex)
    tex = SYNONYM.sub(lambda found: f"\\{found[1]}{{{SYNONYMS[found[2]]}}}", tex)
    return re.sub(r"\\(?:nonumber|notag)(?![A-Za-z])", "", ALIGN_AT.sub(r"\\\1{\2}", tex))


def _lines(tex: str) -> tuple[str, list[str]]:
    """The environment that the whole formula is, and its lines."""
    whole = LINES.fullmatch(tex)
    return (whole[1], _rows(whole[2])) if whole else ("gather", _rows(tex))


def _rows(tex: str) -> list[str]:
    """Splits at the line ends that are not inside a group or an environment."""
    rows, depth = [""], 0
    for piece in PIECE.findall(tex):
        depth += (piece in ("{", r"\begin")) - (piece in ("}", r"\end"))
        if piece == r"\\" and not depth:
            rows.append("")
        else:
            rows[-1] += piece
    return rows if rows[-1].strip() else rows[:-1]


def _number_lines(page: Page, formula: Formula, tex: str) -> str:
    environment, lines = _lines(tex)
    for index, line in enumerate(lines):
        names, lines[index] = NAMING.findall(line), NAMING.sub("", line)
        if not any(name for _, name in names):
            continue
        if len(found := dict(names)) < len(names):
            advice = r"Give each numbered line of an `align` its own, and end it with \\."
            page.report(formula.line, "a line can have one label and one tag", advice)
        formula.rows.append((found.get("label", ""), found.get("tag", "")))
        lines[index] += ROW_TAG
    body = ENVIRONMENT.sub(_without_numbers, r" \\ ".join(lines))
    return f"\\begin{{{environment}*}}{body}\\end{{{environment}*}}"


def _without_numbers(environment: re.Match[str]) -> str:
    name = UNNUMBERED[environment[2]]
    return f"\\{environment[1]}{{{name}}}" if name else ""
