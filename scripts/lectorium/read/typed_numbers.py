"""Finds the numbers that were typed where a result belongs."""

import re
from collections.abc import Iterable, Iterator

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
    r"|тем[аиіу]|розділ\w*|лекці\w+|temat\w*|rozdzia\w+|wykład\w*)s?"
)
SECTION = r"(?!0\.)\d+(?:\.\d+)*(?!\d|[,.]\d| ?%)"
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
            rf"(?<!\w){NUMBERED}\s{SECTION}(?:(?:, |\s(?:and|to|or)\s|[–-]){SECTION})*",
            r"\b[A-Z]{2,5}-\d+\b",  # UTF-16, COVID-19
            *NOT_RESULTS,
        ]
    )
)
IN_FORMULA = re.compile(
    "|".join(
        [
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
FORMULA_NUMBER = re.compile(rf"(?<!\d)(?>{DIGITS})(?:(?:\\,| )?\\%)?")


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
        for entry, pattern in self.given.items():
            for found in pattern.finditer(text):
                allowed.update(range(*found.span()))
                self.used.add(entry)
        exempt = IN_FORMULA if in_formula else IN_PROSE
        for found in number.finditer(exempt.sub(lambda match: BLANK * len(match[0]), text)):
            if len(found[0]) > 1 and found.start() not in allowed:
                yield found


def _pattern(entry: str) -> re.Pattern[str]:
    """Matches the entry but no longer number: 10 is not given by 100, 10.5 or 10%."""
    spellings = {" ": r"\s+", "%": r"\\?%", ",": r"(?:,|\{,\})"}
    body = "".join(spellings.get(character) or re.escape(character) for character in entry)
    return re.compile(rf"(?<!\d)(?<!\d[.,]){body}(?!(?<=\d)(?:\d|(?:[.,]|\{{,\}})\d| ?\\?%))")
