"""Enough of each language's grammar to match the forms of a word, for search and the glossary.

A word's `spellings` are changed, and then `endings` are taken off for as long as it has one. The
patterns mean the same in Python and in JavaScript.
"""

import re
from functools import cache
from typing import TypedDict

SHORTEST_STEM = 3


class Rules(TypedDict):
    fillers: str  # words that a search leaves out of a query
    endings: str
    spellings: list[list[str]]


RULES: dict[str, Rules] = {
    "uk": {
        "fillers": "в від для до з і й коли на та таке у це чому що як",
        "endings": "ами|ями|ого|ому|ими|ів|їв|ах|ях|ам|ям|ом|ем|их|им|[аеиіїоуюяєйь]",
        # As in поріг and порогу, помилка and помилці, залишок and залишку.
        "spellings": [
            ["ість|іст", "ост"],
            ["(?<=[а-я]{2})і(?=[гдзклмнрс](?![а-яіїєґ]))", "о"],
            ["(?<=[а-я]{2})(?:ок|ці)(?![а-яіїєґ])", "к"],
        ],
    },
    "pl": {
        "fillers": "a co czy dla dlaczego do i jak jest kiedy na o od sie to w z",
        "endings": "ami|ach|ego|emu|ych|ich|ymi|imi|ow|om|em|ej|ym|im|[aeijouy]",
        "spellings": [
            *map(list, zip("ąćęłńóśźż", "ecelnoszz", strict=True)),  # błąd and błędu
        ],
    },
}


@cache
def stem(word: str, language: str) -> str:
    rules, word = RULES[language], word.lower()
    for pattern, spelling in rules["spellings"]:
        word = re.sub(pattern, spelling, word)
    ending = re.compile(f"(?<=.{{{SHORTEST_STEM}}})(?:{rules['endings']})$")
    while (shorter := ending.sub("", word)) != word:
        word = shorter
    return word
