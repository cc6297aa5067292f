"""Takes a formula's label and tag out of its LaTeX, because we number equations ourselves."""

import re

from lectorium.core.page import Formula, Page

UNNUMBERED = {"align": "aligned", "gather": "gathered", "equation": ""}
ENVIRONMENT = re.compile(r"\\(begin|end)\{(align|gather|equation)\*?\}")
ROW_SPACING = re.compile(r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]")  # would be typeset as text
NAMING = re.compile(r"\\(label|tag)\*? *\{([^{}]*)\}")


def read_formula(page: Page, line: int, tex: str, display: bool) -> Formula:
    tex = re.sub(r"(?m)(?<=\n)[ ]*%.*", "", tex)  # a line that is only a comment
    tex = re.sub(r"(?<=[^\\\s])%(?=\s*\Z)", r"\\%", tex)  # as in $50%$, where it can hide nothing
    names = NAMING.findall(tex)
    if names and not display:
        page.report(line, "only a display formula can be numbered", "Put it between $$ and $$.")
    elif len(dict(names)) < len(names):
        advice = "Give each numbered line a formula of its own."
        page.report(line, "a formula can have one label and one tag", advice)
    tex = ENVIRONMENT.sub(_without_numbers, NAMING.sub("", tex))
    if re.search(r"(?<!\\)%.", tex.replace("\\\\", "") + " "):
        advice = r"Write \% for a percent sign."
        page.report(line, "% starts a comment in LaTeX and hides the rest of the line", advice)
    tex = ROW_SPACING.sub(r"\\\\", tex)
    if "\\\\" in tex and not re.search(r"\\begin|\\substack", tex):
        tex = f"\\begin{{gathered}}{tex}\\end{{gathered}}"  # else the lines would run together
    found = dict(names)
    return Formula(
        line, " ".join(tex.split()), display, label=found.get("label", ""), tag=found.get("tag", "")
    )


def _without_numbers(environment: re.Match[str]) -> str:
    name = UNNUMBERED[environment[2]]
    return f"\\{environment[1]}{{{name}}}" if name else ""
