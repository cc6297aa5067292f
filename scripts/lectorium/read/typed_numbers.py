"""Finds the numbers that were typed where a result belongs."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import product

BLANK = "\0"  # stands for text that is not to be searched

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?"
    r"|(?:січ|берез|квіт|трав|черв|лип|серп|верес|жовт|груд)ня|лютого|листопада"
    r"|stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października"
    r"|listopada|grudnia)"
)
YEAR = r"(?:1[89]|20)\d\d"
NUMBERED = (
    r"(?i:topic|chapter|section|lecture|lesson|figure|fig\.|table|equation|exercise|problem"
    r"|question|step|part|page|p\.|pp\.|week|version|python|cc by(?:-\w\w)*|no\.|§|№"
    r"|formula|eq\.|algorithm|theorem|lemma|proposition|corollary|definition|example|appendix"
    r"|lab|slide|listing|тем[аиіу]|розділ\w*|лекці\w+|рисун\w+|рис\.|таблиц\w+|табл\.|формул\w*"
    r"|рівнянн\w+|вправ[аиіу]|задач\w*|завданн\w+|теорем\w*|приклад\w*|temat\w*|rozdzia\w+"
    r"|wykład\w*|rysun\w+|rys\.|tabel\w+|tab\.|wz[oó]r(?:u|ze|em|y)?|równani\w+|zadani\w+"
    r"|ćwiczeni\w+|twierdzeni\w+|przykład\w*)s?"
)
SECTION = r"(?!0\.)\d+(?:\.\d+)*(?!\d|[,.]\d| ?%)"
REFERENCE = rf"(?:{SECTION}|\({SECTION}\))"
EQUATION = r"\([1-9]\d?\.\d\d?\)"
AND = r"(?:,?\s+(?:and|to|or|і|та|i)\s+|, |[–-])"
EARLY_YEAR = r"1[5-7](?!00)\d\d"  # more often an amount, so it needs a word before it
CURRENCY = "UAH|USD|EUR|PLN|DM|грн|zł"
UNIT = rf"(?:[kKMx]|bn|pp|ms|min|k[gm]|[kKMG]B|{CURRENCY})\b"  # does not make its number a word
COUNTED = (
    "cases|clients|customers|draws|examples|observations|patients|people|points|runs|samples"
    "|simulations|students|trials|users"
)
# "2000 customers" is an amount, but "in 2000 customers paid less" has a year.
AMOUNT_AFTER = (
    rf" ?(?:%|[$€£₴]|(?:{CURRENCY}|rows|times)\b)|{UNIT}"
    rf"|(?<!\b(?:[Ii]n|[Bb]y) \d{{4}})(?<![Ss]ince \d{{4}})\s(?:{COUNTED})\b"
)

NOT_RESULTS = [
    r"\b\d{4}-\d\d-\d\d\b|\b[012]?\d:[0-5]\d(?::[0-5]\d)?\b(?![.,]\d)",
    rf"\b\d\d?[./]\d\d?[./]{YEAR}\b",
    rf"\b\d\d? {MONTH}\b|\b{MONTH}\.? \d\d?\b(?![.,]\d| ?%)",
    rf"(?<![\d$€£₴])(?<!\d[.,]){YEAR}(?:[–-]\d\d\b)?(?!\d|[.,]\d)(?!{AMOUNT_AFTER})",
]
IN_PROSE = re.compile(
    "|".join(
        [
            r"(?m:^[ >]*(?:#+ +\d+(?:\.\d+)*\.? |\d+[.)] ))",  # numbered headings and items
            r"\]\((?:[^()]|\([^()]*\))*\)|\]\[[^\[\]]*\]|\[\^[^\[\]]*\]|(?m:^ *\[[^\[\]]+\]: .*)",
            r"<su[bp]>[^<]*</su[bp]>|</?[A-Za-z][^<>]*>|\bhttps?://\S+|&#?\w+;",
            r"\{:? *(?:[#.][^\W\d]|[\w-]+=)[^{}]*\}",  # attribute lists
            rf"(?<!\w){NUMBERED}[\s~]+{REFERENCE}(?:{AND}{REFERENCE})*",
            rf"\b(?:in|from|see|by|using)[\s~]+{EQUATION}(?:{AND}{EQUATION})*",
            rf"\b(?:[Ii]n|[Ss]ince|until|during|{MONTH})\s+{EARLY_YEAR}\b(?!{AMOUNT_AFTER}|[.,]\d)",
            rf"\b{EARLY_YEAR}(?:[–-]|\sto\s)(?:{EARLY_YEAR}|{YEAR})\b(?!{AMOUNT_AFTER})",
            r"\b(?:cell|chunk)\s+\[\d+\]|\b\d+-bit\b|\b45-degree",
            r"(?<![\d.,])10(?=[⁻⁰¹²³⁴-⁹^]|<sup>)|\^[-−]?\d+",  # powers of ten
            r"\b[A-Z]{2,5}-\d+\b",  # UTF-16, COVID-19
            *NOT_RESULTS,
        ]
    )
)
IN_FORMULA = re.compile(
    "|".join(
        [
            r"(?<![\d.,])10(?= *\^(?! *\{?\\circ))",
            r"[_^] *(?:\{(?:[^{}]|\{[^{}]*\})*\}|\d)",
            r"\\[dt]?frac *\d\d|\\(?:tag|label|eqref|hspace|color)\*?\{[^{}]*\}",
            r"[\d.]+(?:pt|em|ex|mu)\b|\\(?!%)[A-Za-z]+",
            *NOT_RESULTS,
        ]
    )
)
DIGITS = r"(?:\d+(?:(?:[.,]|\{,\})\d+)*|(?<![\w.\0)\]])\.\d+)(?:[eE][-+]?\d+)?"
PROSE_NUMBER = re.compile(
    rf"(?<![^\W_])(?<!\w_)(?<!\w\.)(?:(?>{DIGITS})(?:[ \xa0]?%|(?![^\W_])|(?={UNIT}))|\d+\.\d+)"
)
# Commas that part the items of a list, as in N(0,1) or i = 1,2, and are no decimal marks.
FORMULA_LIST = re.compile(
    r"(?:[(\[]|\\\{)[^()\[\]]{1,200}?(?:[)\]]|\\\})|\b[ijkt] *= *\d(?:,\d)+|[\d.]+,[\d.]+,[\d.,]*"
)
PROSE_LIST = re.compile(r"(?:(?<=\w)\(|\[)[-−]?[\d.]+(?:,[-−]?[\d.]+)+[)\]](?![(\[])|\(0,1[)\]]")
THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+"
SEPARATOR = re.compile(rf"(?<![\d.]){THOUSANDS}(?!\d)|\{{,\}}|(,)")
SCALE = re.compile(
    r"\s*(?:(?:\\times|\\cdot|[×·])\s*10\s*\^\s*\{?\s*(?P<power>[-−]?\d{1,2})"
    r"|(?P<word>(?:k|K|thousand|M|million|bn|billion|percent|per cent)\b|\\%))"
)
POWERS = {"k": 3, "thousand": 3, "m": 6, "million": 6, "bn": 9, "billion": 9}
FORMULA_NUMBER = re.compile(rf"(?<!\d)(?>{DIGITS})(?:(?:\\,| )?\\%|%\Z)?")
# "46 fewer" and "falls by 46" may each quote a result of -46.
LESS_AFTER = re.compile(r"\$?\s+(?:[a-z]+\s+)?(?:fewer|less|lower)\b")
LESS_BEFORE = re.compile(r"\b(?:f[ae]ll|drop|decreas|declin)\w*\s+(?:by|of)\s+(?:about\s+)?\$?\Z")


class TypedNumbers:
    def __init__(self, given: Iterable[str]) -> None:
        self.given = {entry: _pattern(entry) for entry in sorted(given, key=len, reverse=True)}
        self.used: set[str] = set()

    def find(self, text: str, in_formula: bool) -> Iterator[re.Match[str]]:
        """The offenders in a text whose code, values and formulas have been blanked."""
        number = FORMULA_NUMBER if in_formula else PROSE_NUMBER
        if not any(len(found[0]) > 1 for found in number.finditer(text)):
            return
        allowed: set[int] = set()
        parted = (FORMULA_LIST if in_formula else PROSE_LIST).sub(_without_separators, text)
        for (entry, pattern), spelling in product(self.given.items(), {text, parted}):
            for found in pattern.finditer(spelling):
                allowed.update(range(*found.span()))
                self.used.add(entry)
        exempt = IN_FORMULA if in_formula else IN_PROSE
        for found in number.finditer(exempt.sub(lambda match: BLANK * len(match[0]), parted)):
            if len(found[0]) > 1 and found.start() not in allowed:
                yield found


def intervals_of(typed: str, before: str, after: str) -> list[tuple[float, float]]:
    """The values that round to a typed number, for each way to read it with its sign and unit."""
    digits = typed.rstrip("% \xa0")
    is_grouped = re.fullmatch(rf"{THOUSANDS}(?:\.\d+)?", digits)
    spellings = [digits.replace(",", "."), *([digits.replace(",", "")] if is_grouped else [])]
    powers = [0, -2] if "%" in typed else [0]
    if scale := SCALE.match(after):
        word, exponent = scale["word"], scale["power"]
        powers = [0, POWERS.get(word.lower(), -2)] if word else [int(exponent.replace("−", "-"))]
    # In "10-20" the mark is a dash, and in "a - 0.5" the number may be shown with either sign.
    is_negative = re.search(r"(?<![\w%)}\0-])[-−][$€£₴]?$", before)
    may_be = re.search(r"[-−] ?$", before) or LESS_BEFORE.search(before) or LESS_AFTER.match(after)
    signs = [-1] if is_negative else [1, -1] if may_be else [1]
    intervals = []
    for spelling, power, sign in product(spellings, powers, signs):
        with suppress(ArithmeticError):
            value = sign * Decimal(spelling).scaleb(power)
            half = Decimal("0.500001").scaleb(int(value.as_tuple().exponent))
            intervals.append((float(value - half), float(value + half)))
    return [(low, high) for low, high in intervals if low < high]


def _without_separators(items: re.Match[str]) -> str:
    return SEPARATOR.sub(lambda found: " " if found[1] else found[0], items[0])


def _pattern(entry: str) -> re.Pattern[str]:
    """Matches the entry but no longer number: 10 is not given by 100, 10.5 or 10%."""
    spellings = {" ": r"\s+", "%": r"\\?%", ",": r"(?:,|\{,\})"}
    body = "".join(spellings.get(character) or re.escape(character) for character in entry)
    return re.compile(rf"(?<!\d)(?<!\d[.,]){body}(?!(?<=\d)(?:\d|(?:[.,]|\{{,\}})\d| ?\\?%))")
