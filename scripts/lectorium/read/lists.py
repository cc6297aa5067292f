"""Lists and tables as GitHub and Jupyter take them, respaced as Python-Markdown needs them."""

import re

from lectorium.core.page import Line
from lectorium.read.text import indent_of

LIST_MARKER = r"(?:[-*+]|\d{1,9}\.) +"
LIST_ITEM = re.compile(rf" *{LIST_MARKER}")
FIRST_ITEM = re.compile(r" *(?:[-*+]|1\.) +\S")
TABLE_RULE = re.compile(r"[ :-]*\|[ :|-]*-[ :|-]*")


def interrupts(paragraph: list[Line], line: Line, following: str) -> bool:
    """Whether a list or a table starts at this line, with no blank line before it."""
    is_table = "|" in line.text and TABLE_RULE.fullmatch(following)
    if not (is_table or FIRST_ITEM.match(line.text)) or LIST_ITEM.match(paragraph[0].text):
        return False
    before = "\n".join(earlier.text for earlier in paragraph)
    is_in_formula = re.search(r"\$(?![\d\s])[^$]*\Z", before) and before.count("$") % 2
    is_open = before.count("{{") > before.count("}}") or before.count("\\begin") > before.count(
        "\\end"
    )
    return not (is_in_formula or is_open or any(LIST_ITEM.match(x.text) for x in paragraph))


class Nesting:
    """Indents the items of one list by four spaces a level, however far they were typed."""

    def __init__(self) -> None:
        self.typed: list[int] = []

    def indented(self, line: Line) -> Line:
        indent = indent_of(line.text)
        while len(self.typed) > 1 and indent < self.typed[-1]:
            self.typed.pop()
        if not self.typed or indent >= self.typed[-1] + 2:
            self.typed.append(indent)
        if indent <= self.typed[0]:
            self.typed = [indent]
            return line
        margin = self.typed[0] + 4 * (len(self.typed) - 1)
        return Line(line.number, " " * margin + line.text.lstrip())
