"""The course as a whole: other seeds, other prices, and its take-home notebooks."""

import re
import shutil
from html import unescape

import nbformat
import pytest

from lectorium.core.document import Place
from lectorium.core.program import program_of
from lectorium.core.settings import Settings
from lectorium.read.page import read_page
from tests.courses import ROOT, Course
from tests.notebooks import printed_on, prose, run_notebook, shown

DOCS = ROOT / "docs"
SOURCES = sorted(path for path in DOCS.rglob("*") if path.suffix in (".md", ".py", ".ipynb"))
PAGES = {
    name: read_page(f"docs/{name}", path.read_bytes(), Settings(ROOT, DOCS))
    for path in SOURCES
    if (name := path.relative_to(DOCS).as_posix())
}
WITH_NOTEBOOKS = [name for name, page in PAGES.items() if page.cells and "slides" not in name]
SEED = re.compile(r"\bSEED = 1\b")


def with_pages(folder, names):
    """A course of some of the pages, without their links to the others."""
    course = Course(folder)
    course.options(public="[snippets]")
    shutil.copytree(ROOT / "snippets", folder / "snippets", dirs_exist_ok=True)
    for name in names:
        text = re.sub(r"\]\([\w./-]+\.(?:md|py|ipynb|pdf)[^)]*\)", "]()", PAGES[name].source)
        course.write(f"docs/{name}", text)
    return course


def test_every_claim_survives_other_seeds(tmp_path):
    simulations = [
        name for name, page in PAGES.items() if any(SEED.search(cell.code) for cell in page.cells)
    ]
    assert len(simulations) > 15
    result = with_pages(tmp_path, simulations).run("lectorium", "check", "--seeds", "3")
    assert result.returncode == 0, result.stdout
    assert f"Ran {len(simulations)} pages with 3 other seeds" in result.stdout


def test_changing_one_price_changes_what_depends_on_it_or_fails_a_claim(tmp_path):
    lectures = ["03-regression-metrics", "04-outliers"]
    course = with_pages(tmp_path, [f"{name}/index.md" for name in lectures])
    phones = (ROOT / "snippets/phones.py").read_text(encoding="utf-8")
    assert phones.count("7300") == 1
    course.build_ok("--html-only")
    assert "7,300" in course.text(f"{lectures[0]}/index.html")

    course.write("snippets/phones.py", phones.replace("7300", "7450"))
    result = course.build("--html-only", "-v")

    assert result.stdout.count("runs: snippets/phones.py changed") == 2
    causes = re.findall(r"(?m)^\S+:\d+: (.*)", result.stdout)
    assert causes, "the lecture says that these residuals sum to zero"
    assert all(cause.startswith("false claim") for cause in causes)


@pytest.mark.parametrize("name", WITH_NOTEBOOKS)
def test_the_notebook_runs_alone_and_gives_the_sites_numbers(built_course, tmp_path, name):
    url = re.sub(r"(?:/?index)?\.\w+$", "", name)
    place = Place(f"{url}/index.html".lstrip("/"), url and f"{url}/")
    html = (built_course / place.file).read_text(encoding="utf-8")
    solved = built_course / f"{place.stem}-key.ipynb"
    file = solved if solved.exists() else built_course / f"{place.stem}.ipynb"
    notebook = nbformat.read(file, as_version=4)
    if not name.startswith("manual/"):  # which is about our syntax
        assert not re.search(r"\{\{ |!!! |\?\?\? |8<|\\label", prose(notebook))

    # The page's values and claims are evaluated in the notebook too, each at its place.
    after = {cell.id: [] for cell in notebook.cells if cell.cell_type == "code"}
    cells = iter(after.values())
    checks, values = next(cells), 0
    for _, step in program_of(PAGES[name]):
        code, options = step["code"], step["options"]
        if step["kind"] == "cell":
            checks = checks if "download" in options else next(cells)
            checks = next(cells) if "check" in options else checks
        elif "in_explorer" in options:  # it has the explored keywords, which Jupyter lacks
            continue
        elif step["kind"] == "claim":
            checks.append(code)
        else:
            checks.append(f"print('value:', format(({code}), f{options['format']!r}))")
            values += 1
    for index, cell in reversed(list(enumerate(notebook.cells))):
        if after.get(cell.id):
            notebook.cells.insert(index + 1, nbformat.v4.new_code_cell("\n".join(after[cell.id])))
    nbformat.write(notebook, tmp_path / "checked.ipynb")
    output = shown(run_notebook(tmp_path / "checked.ipynb", tmp_path / "empty"))

    on_site = unescape(html).replace("−", "-")
    computed = re.findall(r"(?m)^value: (.*)", output)
    assert len(computed) == values
    for value in computed:
        value = re.sub(r"^-(?=0[.0]*%?$)", "", value).replace("−", "-")
        assert f">{value}<" in on_site or re.search(
            rf'(?:mtext>|label=")[^<]*{re.escape(value)}', on_site
        )
    decimal = re.compile(r"\d+\.\d+")
    assert set(decimal.findall(" ".join(printed_on(html)))) <= set(decimal.findall(output))
