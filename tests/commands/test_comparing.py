"""Properties of the comparison, on results that no build had to make."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lectorium.compare.changes import NOTHING, page_changes
from lectorium.compare.details import cell_details
from lectorium.compare.text_report import change_text
from lectorium.core.numbers import number, number_text

WORDS = st.sampled_from(["a", "b", "c"])


def result(kind, code, words=(), **shown):
    place = {"line": 1, "id": "", "label": ""}
    return {"kind": kind, "code": code, "words": list(words), "shown": NOTHING | shown, **place}


def page(mentions, texts):
    """Values by name, each in a sentence of its own."""
    return [
        result("value", name, [wording, position], text=texts[name])
        for position, (name, wording) in enumerate(mentions)
    ]


@st.composite
def mentions(draw, wordings):
    names = draw(st.permutations(["a", "b", "c", *draw(st.lists(WORDS, max_size=4))]))
    return [(name, draw(st.sampled_from(wordings))) for name in names]


@given(
    mentions(["It is", "We get"]),
    mentions(["That makes", "So"]),
    st.lists(WORDS, min_size=3, max_size=3),
)
def test_prose_neither_makes_a_change_nor_hides_one(before, after, values):
    texts = dict(zip("abc", values, strict=True))
    assert page_changes(page(before, texts), page(after, texts)) == []
    changes = page_changes(page(before, texts), page(after, texts | {"b": "new"}))
    assert any(f"[{texts['b']} -> new]" in change_text(change) for change in changes)


def test_values_that_trade_places_have_changed():
    def twice(first, second):
        return [
            result("value", "x", ["It is ", at], text=x) for at, x in enumerate([first, second])
        ]

    assert [change.status for change in page_changes(twice("1", "2"), twice("2", "1"))] == [
        "changed"
    ] * 2


@st.composite
def tables(draw):
    head = draw(st.lists(WORDS, min_size=1, max_size=3))
    rows = draw(st.lists(st.lists(WORDS, min_size=len(head), max_size=len(head)), max_size=5))
    return {
        "kind": "table",
        "head": [[(name, 1) for name in head]],
        "rows": rows,
        "row_headers": 0,
        "note": "",
    }


@given(tables(), tables())
def test_both_tables_can_be_read_back_from_their_comparison(old, new):
    details = cell_details(NOTHING | {"outputs": [old]}, NOTHING | {"outputs": [new]})
    assert bool(details) == (old != new)
    for grid in details:
        for side, table in enumerate((old, new)):
            rows = ([cell[side] for cell in row if cell[side]] for row in [grid.head, *grid.rows])
            assert list(filter(None, rows)) == [
                [name for name, _ in table["head"][0]],
                *table["rows"],
            ]


@pytest.mark.parametrize(
    ("value", "spec", "is_change"),
    [(0.5, ".4f", False), (0.5 + 1e-12, ".1f", False), (0.5004, ".4f", True), (0.5, ".0%", True)],
)
def test_a_cell_whose_precision_alone_moved_has_not_changed(value, spec, is_change):
    def table(value, spec):
        cell = number(value, spec)
        shown = {"head": [[("a", 1)]], "rows": [[number_text(cell)]], "numbers": [[cell]]}
        output = {"kind": "table", "row_headers": 0, "note": "", **shown}
        return [result("cell", "frame", outputs=[output])]

    assert bool(page_changes(table(0.5, ".2f"), table(value, spec))) == is_change


def test_a_rewritten_cell_is_changed_and_its_new_neighbour_is_added():
    def printing(*texts):
        return [result("cell", text, outputs=[{"kind": "text", "text": text}]) for text in texts]

    changes = page_changes(printing("a", "b", "c"), printing("new", "a", "B", "c"))
    assert [(change.status, change_text(change)) for change in changes] == [
        ("added", "+ new"),
        ("changed", "- b\n+ B"),
    ]
