import base64
import io
import json
import re
import subprocess
import zipfile
from textwrap import indent

import pytest

from tests.courses import Course, cell, files_under
from tests.paper.reading import opened, squeezed, structure, text_of

CONFIG = """site_name: Test
plugins:
  - search
  - lectorium:
      {public: [code_, data], languages: [uk], bibliography: works.bib, solutions: withheld}
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="20">{}</text></svg>'
FILES = {
    "mkdocs.yml": CONFIG,
    "works.bib": "@book{a, author={Ann Open}, title={Openwork}, year={2001}}\n"
    "@book{b, author={Bo Shut}, title={Xyzwork}, year={2002}}",
    "code_/__init__.py": "",
    "code_/shared.py": "def openshared():\n    return 1\n",
    "code_/named.py": "def opennamed():\n    return 1\n",
    "code_/answers.py": "from code_ import deeper\n\ndef helper():\n    return 'xyzmodule'\n",
    "code_/deeper.py": "WORD = 'xyzdeeper'\n",
    "code_/included.py": "def spread(values):\n    return len('xyzincluded')\n",
    "code_/for_hidden.py": "WORD = 'xyzhidden'\n",
    "data/part1.txt": "openglobbed",
    "data/given.txt": "opengiven",
    "data/key1.txt": "xyzglobbed",
    "docs/marks.txt": "xyzdocsdata",
    "docs/sheet.txt": "xyzlinked",
    "docs/both.svg": SVG.format("openpicture"),
    "docs/pictures/answer.svg": SVG.format("xyzpicture"),
}
SOLUTION = (
    "Xyzprose, {{ 'xyz' + 'value' }}, $\\text{xyzformula}$.[^secret] See [@b], [^both] and"
    " [a sheet](sheet.txt), [](#drawn).\n\n### Xyzheading\n\n"
    "![Xyzalt](pictures/answer.svg) ![Both](both.svg)\n\n"
    + cell('--8<-- "code_/included.py"', 'check="spread([1])"')
    + cell(
        """
        import matplotlib.pyplot as plt  # xyzcode
        from code_ import answers, named
        print("xyz" + "printed")
        for file in ("data/given.txt", "docs/marks.txt", *glob.glob("data/k*")):
            open(file).close()
        plt.title("xyz" + "figure");
        """,
        'id="drawn" caption="Xyzcaption."',
    )
    + cell("def f(n):\n    return 'xyz' + 'state' * n\n\nf(n=0)", 'explore="n=[0, 1]"')
    + cell("open('a.csv', 'w').write('xyz' + 'download');", 'download="a.csv" caption="A file"')
)
QUIZ = """!!! quiz
    Openchoice?

    - [ ] First
        > Xyzwrong.[^why]
    - [x] Second
        > Xyzright.

!!! quiz
    Opennumber?

    - [x] = {{ 300 + 8642.5:.1f }} kg
        > Good.
    - [ ] = other
        > Xyzother.

"""
HOMEWORK = (
    "# Homework\n\n"
    + cell(
        "import glob\nfrom code_.shared import openshared\n\nopen(glob.glob('data/p*')[0]).close()"
    )
    + cell("from code_ import for_hidden", 'code="hide"')
    + '!!! exercise "Opentask"\n'
    + "    Write `spread` with `code_.named` and `data/given.txt` [@a]. ![Both](both.svg)\n\n"
    + f"    ??? solution\n{indent(SOLUTION, ' ' * 8)}"
    + "## Openheading\n\nLater.[^both]\n\n"
    + cell("size = spread([])")
    + QUIZ
    + "[^secret]: Xyznote.[^inner]\n[^inner]: Xyzinner.\n[^why]: Xyzwhy.\n[^both]: Opennote.\n"
)
SECRETS = """work module deeper included hidden globbed docsdata linked picture prose value formula
heading alt code printed figure caption state download wrong right other note inner why notebook
translated"""
SHOWN = "!!! exercise\n    Asked.\n\n    ??? solution\n        {}\n"


def texts_in(name, content):
    """Whatever a curious student could get out of a file."""
    yield name
    if name.endswith(".pdf"):
        yield squeezed(text_of(content)) + structure(content) + str(opened(content).get_toc())
        return
    yield (text := content.decode(errors="replace"))
    if name.endswith(".ipynb"):
        text = "".join(line for one in json.loads(text)["cells"] for line in one["source"])
        for packed in re.findall(r"_files = '''(.*?)'''", text, re.DOTALL):
            archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
            yield from (f"{file} {archive.read(file).decode()}" for file in archive.namelist())
    for data in re.findall(r"data:image/[\w+]+;base64,([\w+/=]+)", text):
        yield base64.b64decode(data).decode(errors="replace")


def contents(folder):
    return {name: "\n".join(texts_in(name, data)) for name, data in files_under(folder).items()}


def secrets_in(text):
    return set(re.findall(f"xyz({'|'.join(sorted(SECRETS.split())[::-1])})", text.lower()))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("withheld"))
    for path, text in FILES.items():
        course.write(path, text)
    course.page(HOMEWORK).page(
        "## Task\n\n![](#exercise-1)\n\n## Ask\n\n![](#question-2)", "slides.md"
    )
    course.page("---\nsolutions: shown\n---\n" + SHOWN.format("Opensolution."), "past.md")
    comments = indent(SHOWN.format("Xyznotebook."), "# ", lambda line: True)
    course.page(f"# %% [markdown]\n{comments}\n# %%\nprint(1)\n", "practice.py")
    assert course.run("lectorium", "translate").returncode == 0
    po = course.root / "translations/uk/index.po"
    po.write_text(
        po.read_text().replace('"Xyzright."\nmsgstr ""', '"Xyzright."\nmsgstr "Xyztranslated."')
    )
    assert "warning" not in course.build_ok()
    before = files_under(course.site)
    assert "site-instructor" in course.build_ok("--instructor")
    assert files_under(course.site) == before
    return course


def test_no_file_of_the_site_has_a_trace_and_the_instructors_has_them_all(built):
    students, instructors = contents(built.site), contents(built.root / "site-instructor")
    assert {name: found for name, text in students.items() if (found := secrets_in(text))} == {}
    assert secrets_in("".join(instructors.values())) == set(SECRETS.split())
    own = (
        "index",
        "book",
        "slides",
        "practice",
        "uk/index",
        "uk/book",
        "assets/lectorium/search-i",
    )
    pages = "".join(text for name, text in students.items() if name.startswith(own))
    for trace in ("8942", "check_answer", "data-right", "matplotlib 3", "Figure S", "answers.py"):
        assert trace not in pages and trace in "".join(instructors.values()), trace
    assert [name for name in students if re.search("-key|explorer-|answer|pictures", name)] == [
        "past/past-key.pdf",
        "uk/past/past-key.pdf",
    ]


def test_students_keep_what_they_need(built):
    files = contents(built.site)
    assert "Opensolution" in files["past/index.html"] and "openpicture" in files["both.svg"]
    assert "source/code_.shared.html" in files
    assert re.search(r"Later\.1 .*First ?Second.* Answer: …+ kg.*Openwork.*Opennote", built.text())
    assert "A.FirstB.Second" in files["index.pdf"]
    for needed in ("openshared", "opennamed", "opengiven", "openglobbed", "needs your answer"):
        assert needed in files["index.ipynb"]
    assert "Opennumber" in files["slides/index.html"]


def test_the_instructors_build_changes_no_later_one_and_git_ignores_it(built):
    before = files_under(built.site)
    built.write("unrelated.txt", "so that the site is made again")
    assert "Built site:" in built.build_ok() and files_under(built.site) == before
    subprocess.run(["git", "init", "-q"], cwd=built.root, check=True)
    status = subprocess.check_output(["git", "status", "--short"], cwd=built.root, text=True)
    assert "site/" in status and "site-instructor" not in status


def test_withheld_solutions_are_still_checked(course):
    withheld = "---\nsolutions: withheld\n---\n"
    course.page(withheld + SHOWN.format("{{ assert 1 > 2 }} [Gone](gone.md) [Here](#nowhere)"))
    course.page(withheld + "See [](#x).\n\n" + SHOWN.format(r"$$a \label{x}$$"), "into.md")
    course.page("---\nsolutions: hidden\n---\n", "value.md")
    course.page("---\nsolution: withheld\n---\n", "typo.md")
    problems = course.problems("--html-only")
    for expected in ("1 > 2", "gone.md", "#nowhere", "Use withheld or shown", "mean `solutions`"):
        assert expected in problems
    assert "into.md:4: this refers to a withheld solution" in problems


def test_withholding_a_published_solution_takes_it_down(course):
    course.page(SHOWN.format("Xyzprose.")).build_ok()
    course.options(solutions="withheld").build_ok()
    assert not secrets_in("".join(contents(course.site).values()))
    assert "Name:" in text_of(course.site / "index.pdf")
