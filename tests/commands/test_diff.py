import base64
import re
import shutil
from xml.etree.ElementTree import fromstring

import pytest
import turbohtml
from markdown_it import MarkdownIt

from tests.commands.tools import commit, environment, git, libraries_of
from tests.courses import Course, cell, files_under

PRICES = "def prices():\n    return [100, 200, 600]\n"
SET_UP = cell("from snippets.data import prices\ntotal = sum(prices())")
TABLE = cell(
    "import pandas as pd\npd.DataFrame({'Phone': ['Old', 'Mid', 'New'], 'Price': prices()})",
    'caption="Prices"',
)
FIGURE = cell("import matplotlib.pyplot as plt\nplt.plot(prices());", 'caption="A line"')
PROSE = "We add them up. They cost {{ total }} UAH for {{ len(prices()) }} phones.\n\n"
CLAIM = "A total of {{ total }} is cheap. {{ assert total < 1000 }}\n\n"


@pytest.fixture
def course(tmp_path):
    """In a subfolder of its repository."""
    return Course(tmp_path / "repository" / "my course").write("snippets/data.py", PRICES)


def save(course):
    course.write(".gitignore", ".cache/\nsite/\nprivate/\n")
    return commit(course.root.parent)


def diff(course, *arguments, status=0):
    result = course.run("lectorium", "diff", *arguments)
    assert result.returncode == status, result.stdout
    assert "Traceback" not in result.stdout
    return result.stdout


def verdict(output):
    return re.search(r"(?m)^Compared with .*?\. (.*)", output)[1]


def report(course, kind):
    return (course.root / f".cache/diff/report.{kind}").read_text("utf-8")


def raise_a_price(course):
    course.write("snippets/data.py", PRICES.replace("600", "900"))


def test_a_changed_price_shows_in_its_sentence_table_figure_and_claim(course):
    course.page(SET_UP + PROSE + TABLE + FIGURE + CLAIM)
    save(course)
    raise_a_price(course)
    output = diff(course, status=1)
    assert verdict(output) == "4 results changed. 1 claim broke. The working tree has 1 problem."
    for text in (output, report(course, "md")):
        assert "They cost [900 -> 1200] UAH for 3 phones." in text
        assert "We add them up" not in text
        assert "New / Price: [600 -> 900]" in text
        assert "Figure 1 changed" in text
    assert "index.md:18: Claim broken\n    A total of [900 -> 1200] is cheap." in output
    assert "<del>600</del> <ins>900</ins>" in report(course, "html")
    assert len(set(re.findall(r'<img src="(data:[^"]+)"', report(course, "html")))) == 2


def test_the_report_has_every_state_typeset_formulas_and_only_real_changes(course):
    rates = "import pandas as pd\npd.DataFrame({'Rate': [0.5, 0.25, 100 / prices()[2] ** 2]})"
    dots = "import matplotlib.pyplot as plt\nplt.scatter([1, 2, 3], prices())\nplt.ylim(0, 1000);"
    course.page(
        SET_UP
        + "At \\$5 or \\$6, $\\sum p_i = {{ total }}$ and $x^2$ stays.\n\n"
        + cell(rates)
        + cell(dots, 'alt="Dots"')
        + cell("def f(n):\n    return f'It is {n * total}.'\nf(n=0)", 'explore="n=range(6)"')
    ).options(typed_numbers="off")
    save(course)
    raise_a_price(course)
    output = diff(course)
    assert "$\\sum p_i = [900 -> 1200]$ and $x^2$ stays." in output
    assert output.count("/ Rate: [") == 1
    page = turbohtml.parse(report(course, "html"))
    assert [fold.text for fold in page.select("summary")] == [f"With n = {n}" for n in range(1, 6)]
    assert [side.tag for side in page.select(":is(del, ins):has(math)")] == ["del", "ins"]
    assert len(page.select("math")) == 3
    for image in page.select("img"):
        drawing = fromstring(base64.b64decode(image.attr("src").partition(",")[2]))
        shapes = [node for node in drawing.iter() if node.tag.endswith(("}use", "}text"))]
        assert sum("opacity: 0.3" not in node.get("style") for node in shapes) == 1
    assert len(page.select("img")) == 2


def test_a_change_of_prose_changes_no_result(course):
    course.page(SET_UP + PROSE + TABLE + FIGURE + CLAIM)
    course.page(cell("x = 1") + "It is {{ x }}.\n\n" + cell("x = 2") + "It is {{ x }}.", "two.md")
    course.page(cell("print('here')"), "old name.md")
    save(course)
    course.page(
        "# A title\n\n"
        + SET_UP.replace("total", "bill")
        + TABLE.replace("Prices", "What they cost")
        + FIGURE
        + "For {{ len(prices()) }} phones, or {{ 95 }}% of them, pay **{{ bill }}**.\n\n"
        + "- Yes, {{ len(prices()) }} at {{ bill }}. {{ assert bill < 1000 }}\n"
    )
    course.page(cell("x = 1") + cell("x = 2") + "It is {{ x }}.", "two.md")
    (course.root / "docs/old name.md").rename(course.root / "docs/нова.md")
    assert verdict(diff(course)) == "No result changed. 1 result removed."


def test_printed_text_explorers_and_downloads_are_results(course):
    course.page(
        SET_UP
        + cell("print('Prices:', *prices(), sep='\\n')")
        + cell(
            "def pick(n):\n    return f'It is {prices()[n]}.'\npick(n=0)", 'explore="n=[0, 1, 2]"'
        )
        + cell("open('p.csv', 'w').write(str(prices()));", 'download="p.csv"')
    )
    save(course)
    raise_a_price(course)
    output = diff(course)
    assert verdict(output) == "3 results changed."
    assert "- 600\n    + 900" in output
    assert (
        "1 of the explorer's 3 states:\n    With n = 2:\n    - It is 600.\n    + It is 900."
        in output
    )
    assert "+ [100, 200, 900]" in output


def test_the_repository_is_untouched_and_unchanged_pages_do_not_run(course):
    course.write("private/rate.txt", "7").write("../shared.txt", "8")
    reads = "print(open('private/rate.txt').read(), open('../shared.txt').read())"
    course.page(cell(reads), "steady.md").page(SET_UP + PROSE)
    first = save(course)
    course.build_ok("--html-only")
    raise_a_price(course)
    save(course)
    course.page(cell("open('litter.txt', 'w').write('x')"), "new.md")
    git(course.root, "add", "docs/new.md")
    before = files_under(course.root.parent)
    elsewhere = course.root.parent.parent / "reports"
    output = diff(course, first, "--output", str(elsewhere), "-v")
    assert verdict(output) == "1 result changed. 1 result added."
    assert sorted(re.findall(r"(\S+) runs:", output)) == ["docs/index.md", "docs/new.md"]
    assert files_under(course.root.parent) == before
    assert set(files_under(elsewhere)) == {"report.html", "report.md"}


def test_either_side_may_have_problems(course):
    course.page(SET_UP + PROSE).page(cell("y = 1 / 0") + "It is {{ y }}.", "b.md")
    save(course)
    raise_a_price(course)
    course.page(cell("y = 1") + "It is {{ y }}.", "b.md")
    output = diff(course)
    assert verdict(output) == "1 result changed. 2 results not compared."
    assert "Problems in the old side:\n    docs/b.md:2: ZeroDivisionError" in output

    save(course)
    course.write("docs/index.md", b"\xff not text")
    assert verdict(diff(course, status=1)).startswith("The comparison is incomplete.")
    course.write("mkdocs.yml", "site_name: [")
    assert "the working tree could not be built" in diff(course, status=1)


def test_wrong_usage_is_explained_and_a_young_course_is_all_new(course):
    course.page(SET_UP + PROSE)
    assert "not a git repository" in diff(course, status=2)
    git(course.root.parent, "init", "--quiet")
    assert "needs a commit first" in diff(course, status=2)
    git(course.root.parent, "commit", "--quiet", "--allow-empty", "--message=Begin")
    assert "no revision nowhere" in diff(course, "nowhere", status=2)
    assert "is not a program" in diff(course, "--old-python", "nowhere", status=2)
    assert verdict(diff(course)) == "No result changed. 2 results added."


def test_the_courses_text_stays_text(course):
    nasty = "<script>alert(1)</script> ``` *a* | @all [b](c)"
    page = cell(
        f"import pandas as pd\nx = {nasty!r} + 'N'\nprint('````\\n# ' + x)\npd.Series({{x: x}})"
    )
    course.page(f"{page}It is {{{{ x }}}}.", "`_a_&amp;.md")
    save(course)
    course.page(f"{page.replace('N', 'M')}It is {{{{ x }}}}.", "`_a_&amp;.md")
    diff(course)
    for html in (report(course, "html"), MarkdownIt("commonmark").render(report(course, "md"))):
        assert html.count("&lt;script&gt;alert(1)&lt;/script&gt; ``` *a* | @all [b](c)M") >= 3
        assert "`_a_&amp;amp;.md" in html
        assert not re.search("<script|<em>|<a |<h1>&lt;", html)


def test_an_upgrade_is_judged_on_each_sides_own_libraries(course, tmp_path):
    pythons = {}
    for version in ("1", "2"):
        pythons[version] = environment(tmp_path / version, with_builder=True) / "python"
        library = Course(libraries_of(tmp_path / version)).write("rates.py", f"RATE = {version}")
        library.write(f"rates-{version}.dist-info/METADATA", f"Name: rates\nVersion: {version}\n")
    course.page(cell("from rates import RATE") + "The rate is {{ RATE }}.")
    course.write("requirements.txt", "rates==1\n")
    save(course)

    def upgraded(*arguments):
        result = course.run(shutil.which(pythons["2"]), "-m", "lectorium", "diff", *arguments)
        assert result.returncode == 0, result.stdout
        return result.stdout

    course.write("requirements.txt", "# Only a comment is new.\nrates==1\n")
    assert verdict(upgraded()) == "No result changed."

    course.write("requirements.txt", "rates==2\n")
    for text in (upgraded(), report(course, "md"), report(course, "html")):
        assert "The comparison is incomplete." in text
        assert "both sides ran on the same libraries" in text
        assert "The old side asks for rates==1, but ran on 2." in text

    output = upgraded("--old-python", pythons["1"])
    assert "The rate is [1 -> 2]." in output
    assert "rates [1 -> 2]" in output
    assert "Caution" not in output
