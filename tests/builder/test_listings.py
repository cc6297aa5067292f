"""Public modules as pages, and the links from names to their definitions."""

import shutil
from urllib.parse import urljoin

import pytest

from lectorium.core.nodes import parse
from tests.courses import Course, cell, files_under

FIGURES = '''

"""Draws <b>é</b>."""
from . import secret
from .sums import total

RED = "red"


def draw(total=0):
    return total, RED, later()


def later():
    return total([1]), secret.word


class Pen:
    @staticmethod
    def make():
        return 1
'''
SUMS = """
# --8<-- [start:half]
def half(x):
    return x / 2
# --8<-- [end:half]


def total(xs):
    return sum(xs)
"""
CELLS = [
    "from snippets import figures, secret\nfrom snippets.figures import total as add, Pen",
    "'é', figures.draw(), add([1]), Pen.make(), secret.word;",
    "def own(add):\n    return add\n\n[add for add in [1]];",
    "%time figures.later();",
    "add = add([2])\nadd;",
    '--8<-- "snippets/sums.py:half"\n\nhalf(1);',
    "import snippets.sums\nsnippets.sums.total([]);",
]


def make(root):
    course = Course(root).options(public="[snippets]").write(".gitignore", "secret.py\n")
    course.write("snippets/__init__.py", "").write("snippets/secret.py", "word = 'SESAME'")
    course.write("snippets/figures.py", FIGURES.replace("\n", "\r\n"))
    course.write("snippets/sums.py", SUMS).write("snippets/unused.py", "x = 1")
    course.write("snippets/backstage.py", "y = 1").write("private.py", "z = 1")
    others = cell("from snippets import backstage", 'code="hide"') + cell("from private import z")
    course.page("# Home").page(f"# A\n\n{''.join(map(cell, CELLS))}{others}", "topic/a.md")
    course.write("docs/topic/near.py", "def by():\n    pass\n")
    return course.write("docs/topic/b.py", "# %%\nfrom near import *\nby()\n")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = make(tmp_path_factory.mktemp("listings"))
    course.build_ok("--html-only")
    return course


def links(course, file):
    """Each linked name with where it leads, which must exist."""
    found = []
    for link in parse(course.html(file)).select("a.lx-name"):
        target, _, anchor = urljoin(file, link.attr("href")).partition("#")
        assert not anchor or f'id="{anchor}"' in course.html(target)
        found.append(f"{link.text} {target.split('.')[-2]}#{anchor}")
    return found


def test_names_in_cells_lead_to_their_definitions(built):
    assert links(built, "topic/a/index.html") == [
        *("figures figures#", "snippets.figures figures#", "total sums#total", "Pen figures#Pen"),
        *("figures figures#", "draw figures#draw", "add sums#total"),
        *("Pen figures#Pen", "make figures#Pen.make"),
        *("figures figures#", "later figures#later"),
        "add sums#total",
        *("half sums#half", "half sums#half"),
        *("snippets.sums sums#", "sums sums#", "total sums#total"),
    ]
    assert links(built, "topic/b/index.html") == ["near near#", "by near#by"]


def test_a_listing_is_the_whole_module_in_the_theme(built):
    file = "source/snippets.figures.html"
    assert parse(built.html(file)).select_one("pre code").text == FIGURES
    assert "<title>snippets/figures.py - Test</title>" in (built.site / file).read_text("utf-8")
    assert not parse(built.html(file)).select("code > span[id]")  # Material would make it a grid
    assert links(built, file) == [
        *(".sums sums#", "total sums#total"),
        *("RED figures#RED", "later figures#later", "total sums#total"),
    ]


def test_only_public_modules_that_shown_code_leads_to_are_listed(built):
    listed = ["docs.topic.near.html", "snippets.figures.html", "snippets.sums.html"]
    assert list(files_under(built.site / "source")) == listed
    assert not any(b"SESAME" in content for content in files_under(built.site).values())
    assert "Draws" not in built.searched()
    assert "source/" not in (built.site / "index.html").read_text("utf-8")


def test_links_follow_a_move_and_a_module_that_becomes_private(tmp_path):
    course = make(tmp_path)
    course.build_ok("--html-only")
    moved = SUMS.partition("def total")
    course.write("snippets/sums.py", f"{moved[0]}from snippets.more import total\n")
    course.write("snippets/more.py", "".join(moved[1:])).build_ok("--html-only")
    for file in ("topic/a/index.html", "source/snippets.figures.html"):
        assert "total more#total" in links(course, file)
    course.write(".gitignore", "secret.py\nmore.py\n").build_ok("--html-only")
    cached = files_under(course.site)
    assert not any(b"snippets.more.html" in content for content in cached.values())
    assert "source/snippets.more.html" not in cached
    shutil.rmtree(tmp_path / ".cache")
    course.build_ok("--html-only")
    listings = {path: html for path, html in cached.items() if path.startswith("source/")}
    assert listings.items() <= files_under(course.site).items()


def test_an_edition_has_its_listings_and_citations(tmp_path):
    course = make(tmp_path).options(public="[snippets]", languages="[uk]", bibliography="a.bib")
    course.write("a.bib", "@book{ada, author = {Ada, Bo}, title = {Errors}, year = 1999}")
    course.page("# Home\n\nSee [@ada].").page("# Deck\n\n## One\n\nAs @ada says.", "slides.md")
    course.build_ok("--html-only")
    assert links(course, "uk/topic/a/index.html") == links(course, "topic/a/index.html") != []
    assert "(Ada 1999)" in course.text("uk/index.html")
    assert "Ada, Bo. 1999." in (course.site / "slides/index.html").read_text("utf-8")
