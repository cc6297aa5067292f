"""A run of prose as a translator's message, and a translation back as HTML.

In a message, `{1}` is something that cannot be changed, such as a value or a formula, and
`<1>words</1>` is a link. A translation may also have `{1|row|rows}`: the word that suits value 1.
"""

import json
import re
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from html import escape

from turbohtml import Element, Node, Text

from lectorium.core.locale import Locale
from lectorium.core.nodes import localise, of_kind, parse
from lectorium.core.numbers import scalar_text

FIXED = "img, br, math, input, a[download], [translate=no], sup[id], " + of_kind(
    "value", "label", "equation", "reference"
)
EMPHASIS = {"strong": "**", "em": "*"}
SPECIAL = re.compile(r"[\\*`{]|<(?=/?\d+>)")
SYNTAX = re.compile(
    r"\\(?P<escaped>.)|\{(?P<fixed>\d+)(?P<forms>\|[^{}]*)?\}|<(?P<closing>/?)(?P<pair>\d+)>"
    r"|`(?P<code>[^`]+)`|(?P<stars>\*\*?)|(?P<stray>[{`])"
)
PLURAL_ORDER = ("zero", "one", "two", "few", "many", "other")


class TranslationError(Exception):
    """A cause and what to do."""


class Outdated(Exception):
    """The translation was right, but does not suit what a value has become."""


class Prose:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.parts: list[Element] = []
        self.text = re.sub(" +", " ", self._encode(nodes)).strip()

    def notes(self) -> tuple[str, ...]:
        """What each placeholder is now."""
        return tuple(
            f"{{{n}}} {_shown(part)}" for n, part in enumerate(self.parts, 1) if _is_fixed(part)
        )

    def _encode(self, nodes: Sequence[Node]) -> str:
        text = ""
        for node in nodes:
            if isinstance(node, Text):
                text += SPECIAL.sub(r"\\\g<0>", node.data.replace("\n", " "))
            elif not isinstance(node, Element):
                continue
            elif _is_fixed(node):
                self.parts.append(node)
                text += f"{{{len(self.parts)}}}"
            elif node.tag == "code":
                text += f"`{node.text}`"
            elif node.tag in EMPHASIS or node.matches(of_kind("term")):
                stars = EMPHASIS.get(node.tag, "")
                text += stars + self._encode(node.children) + stars
            else:
                self.parts.append(node)
                number = len(self.parts)
                text += f"<{number}>{self._encode(node.children)}</{number}>"
        return text

    def html(self, translation: str, locale: Locale) -> str:
        used, opened = set[int](), list[str]()

        def toggle(name: str, start: str, tag: str, closes: bool) -> str:
            if not closes:
                opened.append(name)
            elif not opened or opened.pop() != name:
                raise TranslationError(f"{name} is closed in the wrong place", "Nest the marks.")
            return f"</{tag}>" if closes else start

        def markup(found: re.Match[str]) -> str:
            if found["escaped"] or found["code"]:
                return escape(found["escaped"] or "") or f"<code>{escape(found['code'])}</code>"
            if stars := found["stars"]:
                tag = "em" if stars == "*" else "strong"
                return toggle(stars, f"<{tag}>", tag, stars in opened)
            number = int(found["fixed"] or found["pair"] or 0)
            part = self.parts[number - 1] if 0 < number <= len(self.parts) else None
            if part is None or _is_fixed(part) != bool(found["fixed"]):
                advice = "Use those of the original, and a backslash before a mere { or `."
                raise TranslationError(f"{found[0]} is not a placeholder of this message", advice)
            if found["forms"]:
                value = json.loads(part.attr("lx-value") or '{"kind": "missing"}')
                return escape(plural_form(scalar_text(value), found["forms"], locale))
            used.add(number)
            if found["fixed"]:
                return part.html
            start = Element(part.tag, part.attrs.copy()).html.removesuffix(f"</{part.tag}>")
            return toggle(f"<{number}>", start, part.tag, bool(found["closing"]))

        html = _substituted(SYNTAX, markup, with_quotation_marks(translation, locale), escape)
        if opened:
            raise TranslationError(f"{opened[0]} is never closed", r"Close it, or write \* for *.")
        for number, part in enumerate(self.parts, 1):
            is_fixed = _is_fixed(part)
            if number not in used and (is_fixed or part.tag == "a"):
                name = f"{{{number}}}" if is_fixed else f"<{number}>…</{number}>"
                raise TranslationError(f"the translation has lost {name}", "Put it back.")
        refuse_new_numbers(self.text, translation)
        return html


def _is_fixed(node: Element) -> bool:
    return node.matches(FIXED) or (node.tag == "code" and "`" in node.text)


def refuse_new_numbers(original: str, translation: str) -> None:
    """A number typed by the translator would stay when the result changes."""

    def numbers(text: str) -> dict[str, str]:
        words = re.sub(r"\{\d+|</?\d+>", "", text)
        typed = re.findall(r"\d+(?:[.,]\d+|[ \xa0\u202f]\d{3}\b)*", words)
        return {re.sub(r"\D", "", number): number for number in typed}

    allowed = {*numbers(original), *re.findall(r"\d+", original)}
    for digits, typed in numbers(translation).items():
        if len(digits) > 1 and digits not in allowed:
            advice = "Use the placeholder of its value. Only the original's numbers may be typed."
            raise TranslationError(f"the number {typed} is typed", advice)


def plural_form(number: str, forms: str, locale: Locale) -> str:
    """`forms` is "|one|few|many", in CLDR's order. `number` is as English shows it."""
    import babel

    rule = babel.Locale.parse(locale.language.replace("-", "_")).plural_form
    names = [name for name in PLURAL_ORDER if name in rule.tags or name == "other"]
    words = forms.split("|")[1:]
    needed = len({rule(whole) for whole in range(200)})
    if not needed <= len(words) <= len(names):
        advice = f"Give them in this order: {', '.join(names)}. The first {needed} are needed."
        raise TranslationError(f"{{…{forms}}} has {len(words)} forms", advice)
    try:
        return words[names.index(rule(Decimal(number.replace(",", ""))))]
    except (InvalidOperation, IndexError):
        raise Outdated from None


def with_quotation_marks(text: str, locale: Locale) -> str:
    return re.sub(
        r'`[^`]*`|"([^"`]*)"',
        lambda found: found[0] if found[1] is None else locale.quoted(found[1]),
        text,
    )


def _substituted(
    pattern: re.Pattern[str],
    inside: Callable[[re.Match[str]], str],
    text: str,
    between: Callable[[str], str],
) -> str:
    pieces, start = [], 0
    for found in pattern.finditer(text):
        pieces += [between(text[start : found.start()]), inside(found)]
        start = found.end()
    return "".join(pieces) + between(text[start:])


def _shown(part: Element) -> str:
    root = localise(parse(part.html), Locale())
    if formula := root.select_one("math"):
        return f"${formula.attr('data-tex')}$"[:200]
    return "a reference" if root.text.startswith("lxref") else root.text[:200] or f"<{part.tag}>"
