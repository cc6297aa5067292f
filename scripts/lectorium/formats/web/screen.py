"""Fits Markdown's tables and the formulas to a screen of any width. Paper has its own ways."""

import re
from functools import lru_cache
from itertools import cycle

from lectorium.compose.markup import without_tags

TYPED_TABLE = re.compile(r"<table>(\n<thead>.*?)</table>", re.DOTALL)  # as Markdown writes it
QUANTITY = re.compile(r"[-−+]?\d[\d,.]*(?:%| [A-Z]{2,3})?")
INLINE_FORMULA = re.compile(r'(<math data-tex="[^"]*">)(.*?)</math>([.,:;!?)]*)')
# Chromium enlarges the bracket of `\bigr)^2` only if it has a row to itself.
BRACKET_WITH_SCRIPT = re.compile(r"(<msu[bp]\w*>)(<mo minsize[^>]*>[^<]*</mo>)")
PART = re.compile(r"<mo>[=≈≤≥+−×]</mo>|<[^>]*>|[^<]+")
LONG = 16  # characters of a formula, from which it may go on in the next line


def for_screen(content: str) -> str:
    content = TYPED_TABLE.sub(_typed_table, content)
    content = BRACKET_WITH_SCRIPT.sub(r"\1<mrow>\2</mrow>", content)
    return INLINE_FORMULA.sub(lambda found: _inline_formula(*found.groups()), content)


def _typed_table(table: re.Match[str]) -> str:
    """Sets it like a frame: it scrolls by itself, and a column of numbers goes to the right."""
    rows = [re.findall(r"<td\b[^>]*>(.*?)</td>", row) for row in table[1].split("<tr>")[2:]]
    columns = [
        [text for cell in column if (text := without_tags(cell).strip())]
        for column in zip(*rows, strict=False)
    ]
    numeric = cycle(bool(texts) and all(map(QUANTITY.fullmatch, texts)) for texts in columns)
    inside = re.sub(
        r"<t[dh]\b",
        lambda tag: f'{tag[0]} class="lx-number"' if next(numeric, False) else tag[0],
        table[1],
    )
    return f'<div class="lx-table" tabindex="0"><table class="lx-typed">{inside}</table></div>'


@lru_cache(maxsize=4096)
def _inline_formula(opening: str, mathml: str, punctuation: str) -> str:
    """Browsers never break a line inside a formula, but do between it and its full stop."""
    pieces = _cut_after_operators(mathml) if len(without_tags(mathml)) >= LONG else [mathml]
    *others, last = (
        f"{'<math>' if index else opening}{piece}</math>" for index, piece in enumerate(pieces)
    )
    if punctuation:
        last = f'<span class="lx-unbroken">{last}{punctuation}</span>'
    return "".join([*others, last])


def _cut_after_operators(mathml: str) -> list[str]:
    pieces, depth = [""], 0
    for part in PART.findall(mathml):
        if part.startswith("<mo>") and part.endswith("</mo>"):
            is_between = depth == 0 and bool(pieces[-1])
            pieces[-1] += part.replace("<mo>", '<mo form="infix">') if is_between else part
            pieces += [""] * is_between
            continue
        pieces[-1] += part
        if part.startswith("<") and not part.endswith("/>"):
            depth += -1 if part.startswith("</") else 1
    return list(filter(None, pieces))
