"""Finds the values, claims, formulas and typed numbers in a run of prose."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from lectorium.core import limits
from lectorium.core.page import (
    DISPLAY_FORMULA,
    INLINE_FORMULA,
    Claim,
    Line,
    Literal,
    Page,
    TypedNumber,
    Value,
)
from lectorium.core.problems import Problem
from lectorium.core.settings import Settings
from lectorium.read.citations import CitationReader
from lectorium.read.claims import KEYWORD
from lectorium.read.expressions import advice_for, read_expression
from lectorium.read.foreign import FOREIGN_PROSE, report_foreign, report_foreign_prose
from lectorium.read.formulas import read_formula
from lectorium.read.macros import DEFINITION, MacroError, Macros
from lectorium.read.typed_numbers import BLANK, TypedNumbers, intervals_of

START = re.compile(
    r"(?P<escape>\\(?:\{\{|[\\`$]))|(?P<code>`+)|(?P<html><!--|<code\b)|(?P<dollars>\$\$?)"
    rf"|(?P<foreign>{FOREIGN_PROSE})"
    r"|(?P<braces>\{\{)|(?P<lost_claim>\{%? *(?:assert|observe)\b)"
    r"|(?P<lost_value>(?<!\\)\{ ?[^\W\d][^{}\n]{0,100}:[+z]*(?:,|,?\.\d+[efg%]) ?\})"
    r"|(?P<latex>\\\((?=[^\n]{0,200}\\\))(?=[^\n)]*[\\^_=][^)])|\\\[(?=\n|[^\n\]]*\\[a-z]))"
    rf"|(?P<definition>{DEFINITION}(?=\*? *\{{? *\\))|(?P<at>\\@)"
    r"|(?P<citation>\[(?=[^\[\]]{0,1000}@)|-?@)"
    r"|(?P<environment>\\begin\{)"
    r"|(?P<myst>\{(?:eval|glue(?::\w+)?)\}(?=`))"
)
SPACED = re.compile(r"\$ (?=[^$\n]*[\\^_=])([^$\n`|]+) \$(?!\d)")
# Jupyter also takes "$p_t $". With a word in it, it is more likely a formula that lost its end.
HALF_SPACED = re.compile(
    r"(?<![\w.])\$(?!\d|[^$]*?(?<![\\\w{])[^\W\d_]{2,} )(?=[^$]*?[\\^_=<>]| ?[A-Za-z] ?\$)"
    r"((?:\\.|[^\\$`])++)\$(?![\w\\{])"
)
ENVIRONMENT = re.compile(r"(\\begin\{([\w*]+)\}.*?\\end\{\2\})", re.DOTALL)  # needs no $$
UNCLOSED = re.compile(  # $\alpha, $R^2, $x_i, $f(x), $n = 5; but not $HOME_DIR or $k
    r"\$\$|\\begin|\$(?![\d\s]|\{\{ )[^$`\n]*?(?:\\[A-Za-z]{2}|[_^]\{)"
    r"|\$[-(|]?(?:[A-Za-z]+\)?\^|[A-Za-z](?:_\w\b|\([A-Za-z]| ?[=<>] ?\S| [-+] \w+\b[^ ]))"
)
CLAIM = re.compile(rf"\{{\{{\s+{KEYWORD}(?s:.{{0,2000}}?)\s\}}\}}")
CLOSING_BRACES = re.compile(r"\s\}\}")
VALUE_ADVICE = "Write a value as {{ expression }} or {{ expression:format }}."
NUMBER_ADVICE = (
    "Make it a value such as {{{{ result:.1f }}}}. If it is an assumption, list it under `given`"
    " in the front matter, or mark it in place: {{{{ {digits} }}}}."
)


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


class InlineReader:
    def __init__(
        self, page: Page, numbers: TypedNumbers, typed_numbers: str, settings: Settings
    ) -> None:
        self.page = page
        self.numbers = numbers
        self.mode = typed_numbers
        self.macros = Macros(settings.macros)
        self.citations = CitationReader(page, settings)
        self.neighbours = range(0)  # the cells next to the prose that is being read
        self.paragraph = ""  # the latest prose, which a false claim's message quotes

    def read(self, lines: list[Line], in_solution: bool) -> str:
        """The text of the lines, with tokens for what was found in them."""
        self.text = text = "\n".join(line.text for line in lines)
        self.line_numbers = [line.number for line in lines]
        self.line_ends = list(accumulate(len(line.text) + 1 for line in lines))
        self.in_solution = in_solution
        self.has_value_in_code = False
        without_claims = CLAIM.sub("", text)
        self.paragraph = " ".join(without_claims.split())[:1000] or self.paragraph

        replacements = self._replacements(0, len(text))
        replacements += self._typed_numbers(0, len(text), replacements, in_formula=False)
        return _apply(text, 0, len(text), sorted(replacements))

    def _replacements(self, position: int, end: int) -> list[Replacement]:
        replacements = []
        while found := START.search(self.text, position, end):
            replacement = self._read_one(found)
            # These stay visible, so that $1999 is no year and a link's brackets still pair up.
            if replacement.text not in ("$", "[", "@", "-@"):
                replacements.append(replacement)
            position = replacement.end
        return replacements

    def _line(self, position: int) -> int:
        return self.line_numbers[bisect_right(self.line_ends, position)]

    def _read_one(self, found: re.Match[str]) -> Replacement:
        start, line = found.start(), self._line(found.start())
        match found.lastgroup:
            case "escape" if found[0][1] in "{$":
                return Replacement(*found.span(), self.page.add(Literal(line, found[0][1:])))
            case "code":
                return self._code_span(found)
            case "html":
                closer = "-->" if found[0] == "<!--" else "</code>"
                if (end := self.text.find(closer, start, start + 10_000)) > 0:
                    end += len(closer)
                    return Replacement(start, end, "" if closer == "-->" else self.text[start:end])
            case "dollars" | "environment":
                return self._formula(found)
            case "braces":
                return self._expression(start, len(self.text), in_formula=False)
            case "definition":
                try:
                    return Replacement(start, self.macros.define(self.text, start), "")
                except MacroError as error:
                    self.page.report(line, *error.args)
            case "at" if self.citations.settings.bibliography:
                return Replacement(*found.span(), "&#64;")
            case "citation":
                if cited := self.citations.read(self.text, start, line, self._words):
                    return Replacement(start, cited[1], self.page.add(cited[0]))
            case "lost_claim":
                self.page.report(line, "a claim needs two braces", "Write {{ assert condition }}.")
            case "lost_value":
                advice = f"Write {{{{ {found[0][1:-1].strip()} }}}}, or put it between backticks."
                self.page.report(line, "a value needs two braces", advice)
            case "latex":
                advice = "Put a formula between $ and $, or between $$ and $$."
                self.page.report(line, f"`{found[0]}` does not start a formula here", advice)
            case "myst":
                report_foreign(self.page, line, "MyST", "a value", VALUE_ADVICE)
            case "foreign":
                report_foreign_prose(self.page, line, self.text, start)
        return Replacement(*found.span(), found[0])

    def _words(self, start: int, end: int) -> str:
        """A part of a citation. Its numbers are the cited work's, so they may be typed."""
        return self._unquoted(_apply(self.text, start, end, self._replacements(start, end)))

    def _code_span(self, ticks: re.Match[str]) -> Replacement:
        closing = re.compile(rf"(?<!`){ticks[0]}(?!`)").search(self.text, ticks.end())
        end = closing.end() if closing else ticks.end()
        code = self.text[ticks.start() : end]
        self.has_value_in_code |= "{{ " in code
        if closing is None and self.has_value_in_code:
            cause = "a backtick has no partner, so a value or claim before it may be read as code"
            self.page.report(self._line(ticks.start()), cause, r"Close it, or write it as \`.")
        for tool, syntax in (("Quarto", "`{python} "), ("markdown-exec", "`#!python exec=")):
            if code.startswith(syntax):
                line = self._line(ticks.start())
                self.page.report(line, f"this is {tool}'s syntax for a value", VALUE_ADVICE)
        return Replacement(ticks.start(), end, code)

    def _expression(self, start: int, stop: int, in_formula: bool) -> Replacement:
        line = self._line(start)
        stop = min(stop, start + limits.EXPRESSION_CHARACTERS)
        # Braces may close inside the expression too, so the end is the first that parses.
        for closing in CLOSING_BRACES.finditer(self.text, start, stop):
            if not self.text[start + 2].isspace():
                break
            inside = self._unquoted(self.text[start + 2 : closing.start()])
            part = read_expression(line, inside, self.paragraph)
            if isinstance(part, Claim):
                self.page.add(part)
                return self._removal(start, closing.end(), in_formula)
            if isinstance(part, Value) and "{{" not in part.format:
                return Replacement(start, closing.end(), self.page.add(part))
            if "{{" in inside:
                break
        closed = self.text.find("}}", start, stop)
        end = max(closed, start) + 2
        written = " ".join(self.text[start : end if closed > 0 else start + 30].split())
        self.page.report(
            line,
            f"cannot read `{written}`",
            advice_for(self.text[start + 2 : end if closed > 0 else stop]),
        )
        return Replacement(start, end, self.page.add(Literal(line, self.text[start:end], True)))

    def _unquoted(self, text: str) -> str:
        """Text that spans lines, without the `>` that begins each line of a block quote."""
        return re.sub(r"\n *>", "\n", text) if self.text.lstrip().startswith(">") else text

    def _removal(self, start: int, end: int, in_formula: bool) -> Replacement:
        """Takes a claim out with the space around it, so that it leaves no gap or blank line."""
        if in_formula:
            return Replacement(start, end, "")
        line_start = self.text.rfind("\n", 0, start) + 1
        before = self.text[line_start:start]
        if before.strip(" >"):
            return Replacement(start - before.endswith(" "), end, "")
        if self.text[end : end + 1] in ("", "\n"):
            return Replacement(max(line_start - 1, 0), end, "")
        return Replacement(start, end + self.text.startswith(" ", end), "")

    def _formula(self, dollars: re.Match[str]) -> Replacement:
        start, line = dollars.start(), self._line(dollars.start())
        display = dollars[0] != "$"
        patterns = (
            (DISPLAY_FORMULA, ENVIRONMENT) if display else (INLINE_FORMULA, SPACED, HALF_SPACED)
        )
        found = next(filter(None, (pattern.match(self.text, start) for pattern in patterns)), None)
        if found is None:
            if UNCLOSED.match(self.text, start):
                end = dollars[0] if dollars[0][0] == "$" else r"\end{…}"
                advice = f"End it with {end} straight after its last symbol; \\$ is a dollar sign."
                self.page.report(line, "this formula is never closed", advice)
            return Replacement(*dollars.span(), dollars[0])
        first, last = found.span(1)
        replacements: list[Replacement] = []
        position = first
        while braces := re.compile(r"\{\{ ").search(self.text, position, last):
            replacements.append(self._expression(braces.start(), last, in_formula=True))
            position = replacements[-1].end
        offenders = self._typed_numbers(first, last, replacements, in_formula=True)
        tex = self._unquoted(_apply(self.text, first, last, sorted(replacements + offenders)))
        formula = read_formula(self.page, line, tex, display, self.macros)
        if formula is None:
            return Replacement(*found.span(), "")
        formula.in_solution = self.in_solution
        return Replacement(*found.span(), self.page.add(formula))

    def _typed_numbers(
        self, start: int, end: int, replacements: list[Replacement], in_formula: bool
    ) -> list[Replacement]:
        if self.mode == "off":
            return []
        blanks = [
            Replacement(
                replacement.start, replacement.end, BLANK * (replacement.end - replacement.start)
            )
            for replacement in replacements
        ]
        marks = []
        for number in self.numbers.find(_apply(self.text, start, end, blanks), in_formula):
            line = self._line(start + number.start())
            typed = number[0].replace("\\", "").replace("{,}", ",")
            advice = NUMBER_ADVICE.format(digits=re.sub(r"[,\s%]", "", typed))
            problem = Problem(self.page.path, line, f"the number {typed} is typed", advice)
            if self.mode == "checked":
                first, last = start + number.start(), start + number.end()
                around = self.text[max(first - 120, 0) : first], self.text[last : last + 40]
                self.page.typed_numbers.append(
                    TypedNumber(line, typed, intervals_of(typed, *around), self.neighbours, *around)
                )
            elif self.mode == "error":
                self.page.problems.append(problem)
                token = self.page.add(Literal(line, typed, is_offender=True))
                marks.append(Replacement(start + number.start(), start + number.end(), token))
            else:
                self.page.warnings.append(problem)
        return marks


def _apply(text: str, start: int, end: int, replacements: list[Replacement]) -> str:
    """The text from start to end, with the replacements made. A removal may overlap another."""
    pieces = []
    for replacement in replacements:
        overlap = max(0, start - replacement.start) if replacement.text.startswith(BLANK) else 0
        pieces += [text[start : replacement.start], replacement.text[overlap:]]
        start = replacement.end
    return "".join(pieces) + text[start:end]
