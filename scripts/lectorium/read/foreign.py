"""Finds Quarto's and MyST's syntax in a page, where it would be published as text."""

import re

from lectorium.core.page import Page

# What each prefix of a Quarto label stands for.
LABEL_KINDS = {
    "fig": "figure",
    "tbl": "table",
    "thm": "theorem",
    "lem": "lemma",
    "cor": "corollary",
    "prp": "proposition",
    "cnj": "conjecture",
    "def": "definition",
    "exm": "example",
    "exr": "exercise",
    "sol": "solution",
    "rem": "remark",
    "alg": "algorithm",
}
CROSS_REFERENCE = rf"(?i:{'|'.join(LABEL_KINDS)}|sec|eq|lst|nte|tip|wrn|imp|cau)-[\w-]*\w"
IMPORT_ADVICE = "Or move the file out of the docs folder, and run `lectorium import` on it."
BOX_ADVICE = 'Write a box as !!! note "Title", with its text indented by four spaces.'
LINK_ADVICE = "Write a reference as [](#id) or [](page.md#id), and a citation as [@key]."
# The tool, what the syntax is for, and what to write. `::: name` alone is mkdocstrings's.
SYNTAX = {
    r"(?m:^[ >]*:{3,} *(?:\{ *(?:[.#]|[\w-]+=)|callout-))": ("Quarto", "a div", BOX_ADVICE),
    r"(?m:^[ >]*:{3,} *\{(?!code-cell)[A-Za-z][\w:-]*\})": ("MyST", "a directive", BOX_ADVICE),
    r"(?m:^ *\([\w:. -]+\)=$)": ("MyST", "a label", "Put {#id} at the end of the heading."),
    r"(?<![\w}$\\^_])\{(?!eval|glue)[a-z][a-z:-]+\}(?=`[^`\s])": ("MyST", "a role", LINK_ADVICE),
    rf"(?:\[-?|(?<![\w@/\\]))@{CROSS_REFERENCE}": ("Quarto", "a reference", LINK_ADVICE),
    r"(?<=\$\$)\s*\{#eq-": ("Quarto", "a label", r"Put \label{id} inside the formula."),
    r"\{\{<": ("Quarto", "a shortcode", "Write its text in its place."),
}
FOREIGN_PROSE = "|".join(SYNTAX)


def report_foreign(page: Page, line: int, tool: str, what: str, advice: str) -> None:
    page.report(line, f"this is {tool}'s syntax for {what}", f"{advice} {IMPORT_ADVICE}")


def report_foreign_prose(page: Page, line: int, text: str, position: int) -> None:
    """Reports the match of FOREIGN_PROSE at this position."""
    matching = (syntax for syntax in SYNTAX if re.compile(syntax).match(text, position))
    report_foreign(page, line, *SYNTAX[next(matching)])
