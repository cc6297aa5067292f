"""Claims about one sample, and claims on several lines."""

import ast
from pathlib import Path
from textwrap import indent

import pytest

from lectorium.core.page import Claim, Value
from lectorium.core.settings import Settings
from lectorium.read.page import read_page

NOWHERE = Settings(root=Path(__file__).parent, docs=Path(__file__).parent)
LONG = """\
{{ KEYWORD (a  # it's the first
- b
+ c
* d
| e
> 1 +
1. + 2
# a comment on its own line
and f != "#1")
        and g }}"""
PLACES = {
    "paragraph": "Before.\n@\nAfter.",
    "same-line": "Before. @ After.",
    "alone": "Before.\n\n@\n\nAfter.",
    "item": "- Before.\n  @\n- After.",
    "nested-item": "1. One\n    - Before. @\n    - After.",
    "quote": "> Before.\n> @\n> After.",
    "solution": "!!! exercise\n    Before.\n\n    ??? solution\n        @\n        After.",
    "answer": "!!! quiz\n    Before.\n\n    - [x] Yes @\n    - [ ] No\n        > After.",
    "why": "!!! quiz\n    Before.\n\n    - [x] Yes\n    - [ ] No\n        > After. @",
}


def read(text):
    page = read_page("docs/index.md", text.encode(), NOWHERE)
    assert not page.problems
    return page


@pytest.mark.parametrize("keyword", ["assert", "observe"])
@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_a_long_claim_reads_as_a_short_one(place, keyword):
    line = next(line for line in place.split("\n") if "@" in line)
    margin = line[: len(line) - len(line.lstrip(" >"))]
    page = read(place.replace("@", indent(LONG, margin)[len(margin) :].replace("KEYWORD", keyword)))
    (claim,) = page.parts
    expected = 'assert (a - b + c * d | e > 1 + 1. + 2 and f != "#1") and g'
    assert ast.dump(ast.parse(claim.statement)) == ast.dump(ast.parse(expected))
    assert claim.is_about_sample == (keyword == "observe")
    assert page.skeleton == read(place.replace("@", "{{ assert a }}")).skeleton


def test_observe_is_still_a_name():
    page = read("{{ observe }} {{ observe(1) }} {{ observed }} `{{ assert`\n{{\nobserve (a).b\n}}")
    assert [type(part) for part in page.parts] == [Value, Value, Value, Claim]
