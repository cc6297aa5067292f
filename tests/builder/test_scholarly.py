"""Citations, macros and numbered lines, on the web, on paper and in notebooks."""

import json

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lectorium.core.nodes import parse
from lectorium.read.macros import MacroError, Macros
from tests.courses import Course, cell

BIB = r"""
@string{jf = "Journal of Fits"}
@article{ito_20a, author = {Ito, Kei and M{\"u}ller, Jan}, title = {Early $\ell_1$ Fits},
  journal = jf, year = 2020, volume = 3, pages = {1--9}, doi = {10.1000/xyz}}
@article{ito_20b, author = {Ito, Kei and M{\"u}ller, Jan}, title = {Late <b> \emph{Fits}},
  journal = jf, year = 2020}
@incollection{ada:99, author = {Ada, Bo}, title = {Errors}, booktitle = {Collected Notes},
  publisher = {Press}, year = 1999}
@book{soon, author = {Zed, Cy}, title = {Next}, year = {forthcoming}}
@book{key, author = {Key, Di}, title = {The Answer}, year = 2001}
@book{unused, author = {Nobody, No}, title = {Unread}, year = 1950}
"""
CITED = {
    "[@ada:99]": "(Ada 1999)",
    "[@ada:99, 33-35]": "(Ada 1999, pp. 33–35)",
    "[@ito_20a, chap. 12; @ada:99]": "(Ito and Müller 2020a, chap. 12; Ada 1999)",
    "[see *also* @ada:99, p. 41; -@ito_20b]": "(see also Ada 1999, p. 41; 2020b)",
    "[-@ada:99, for {{ n }} rows]": "(1999, for 7 rows)",
    "@ito_20b [p. 14] agree": "Ito and Müller (2020b, p. 14) agree",
    "so does @ada:99.": "so does Ada (1999).",
    "[@soon]": "(Zed, n.d.)",
    r"me@key.org, @nobody, `[@x]`, [\@x]": "me@key.org, @nobody, [@x], [@x]",
    "[@key](https://example.org/@key)": "@key",
}
MATHS = r"""
$$
\newcommand{\norm}[2][2]{\lVert #2 \rVert_#1}
\DeclareMathOperator*{\argmin}{arg\,min}
$$

\def\pair#1#2{(#1, #2)}

$\argmin_b \norm{b} + \norm[1]{\pair ab} \in \R$, $\renewcommand{\R}{Q} \E{\R}$

$$\sum_{\substack{i < n \\ i \ne j}} \mathbbm{1} \mbox{ so } \text{if $x>0$ holds}$$

\begin{align}
a &= \begin{pmatrix} 1 \cr 2 \end{pmatrix} \label{first} \\
  &= b + {{ n }} \nonumber \\
  &= c \label{second} \\
  &= d \tag{A}
\end{align}

$$e = \eqref{second} \label{third}$$

See [](#second) and [](#third).

\begin{eqnarray} x &=& y \\ &\le& z \end{eqnarray}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("scholarly")).write("refs.bib", "\ufeff" + BIB)
    course.options(bibliography="refs.bib", macros=r"{R: '\mathbb{R}', E: ['E[#1]', 1]}")
    exercise = "!!! exercise\n    Why?\n\n    ??? solution\n        See [@key].\n"
    cited = "".join(f"Case: {source}\n\n" for source in CITED)
    course.page(f"# Fits\n\n{cell('n = 7')}{cited}{MATHS}\n{exercise}")
    assert "warning" not in course.build_ok().lower()
    return course


def on_paper(course):
    with pymupdf.open(course.site / "index.pdf") as pdf:
        return " ".join(" ".join(page.get_text() for page in pdf).split())


def in_notebook(course):
    cells = json.loads((course.site / "index.ipynb").read_text())["cells"]
    return " ".join(" ".join("".join(cell["source"]) for cell in cells).split())


@pytest.mark.parametrize("shown", CITED.values())
def test_citation(built, shown):
    assert f"Case: {shown}" in built.text()
    assert f"Case: {shown}" in on_paper(built)


def test_the_list_has_the_cited_works_and_keeps_a_solutions_own_from_students(built):
    root = parse(built.html())
    lists = [[p.attr("id") for p in one.select("p")] for one in root.select(".lx-references")]
    assert lists == [["ref-key"], ["ref-ada:99", "ref-ito_20a", "ref-ito_20b", "ref-soon"]]
    assert not root.select(":is(.lx-citation, .lx-references):not([translate=no])")
    for text in built.text(), on_paper(built), in_notebook(built).replace("*", ""):
        assert "References Ada, Bo. 1999. “Errors.” In Collected Notes. Press." in text
        assert "(Ada 1999, pp. 33–35)" in text
        assert "Unread" not in text
    assert r"Early $\ell_1$ Fits" in in_notebook(built)
    assert "Late <b> Fits" in built.text()
    assert "The Answer" not in on_paper(built) + in_notebook(built)


def test_a_notebook_needs_no_macros(built):
    text = in_notebook(built)
    assert r"arg\,min}_b \lVert b \rVert_2 + \lVert (a, b) \rVert_1 \in \mathbb{R}$, $E[Q]$" in text
    assert r"\mathbb{1} \text{ so } {\text{if }{x>0}\text{ holds}}" in text
    assert "newcommand" not in text + built.html()


def test_each_labelled_line_has_its_number(built):
    lines = parse(built.html()).select("mtd.lx-equation-number")
    assert [(line.attr("id"), line.text) for line in lines] == [
        ("first", "(1)"),
        ("second", "(2)"),
        (None, "(A)"),
    ]
    assert "See Equation 2 and Equation 3." in built.text()
    assert all(f"({number})" in on_paper(built) for number in "12A3")
    assert r"&= c \tag{2}" in in_notebook(built)


def test_edits_and_mistakes(tmp_path):
    course = Course(tmp_path).page("# Fits\n\nIt is so\n[@ada:99].\n\n## Sources\n")
    course.build_ok("--html-only")
    assert "It is so [@ada:99]." in course.text()
    course.options(bibliography="refs.bib")
    assert "mkdocs.yml:5: cannot read refs.bib" in course.problems("--html-only")
    course.write("refs.bib", BIB).build_ok("--html-only")
    course.write("refs.bib", BIB.replace("1999", "1998")).build_ok("--html-only")
    assert "(Ada 1998)" in course.text()
    assert "References" not in course.text()
    course.write("refs.bib", BIB.replace("{Errors}", "{Errors"))
    assert "refs.bib:7: cannot read this BibTeX" in course.problems("--html-only")
    course.write("refs.bib", BIB).options(bibliography="[refs.bib]", citation_style="ieee")
    course.page("[@key, 3], [see @ada:99; -@key]").build_ok("--html-only")
    assert "[1, p. 3], [see 2; 1] References [1] D. Key" in course.text()
    course.page("One\n[@key;\n@ada:98]\n\n$\\def\\a{\\a x} \\a$\n\n$\\newcommand{\\b}{#1}$")
    said = course.problems("--html-only")
    assert "index.md:3: the bibliography has no entry `ada:98`\n    Did you mean @ada:99?" in said
    assert r"index.md:5: the macro \a expands without end" in said
    assert r"index.md:7: cannot read the definition of \b" in said


PIECES = [r"\def", r"\newcommand", r"\let", r"\a", r"\b", *"{}[]#12x =*\\"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_latex_is_expanded_or_refused(tex):
    try:
        expanded = Macros({"b": "(#1)"}).expand(tex)
    except MacroError as error:
        assert len(error.args) == 2
    else:
        assert Macros({}).expand(expanded) == expanded
