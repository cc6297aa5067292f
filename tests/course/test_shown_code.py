"""Paper has only the shown cells, so they must be complete without the folded ones."""

import subprocess
import sys

import matplotlib.pyplot as plt
import pytest

from lectorium.core.settings import Settings
from lectorium.read.page import read_page
from tests.courses import ROOT

DOCS = ROOT / "docs"
PAGES = sorted(
    path.relative_to(DOCS).as_posix()
    for folder in [*DOCS.glob("[0-9][0-9]-*"), DOCS / "project"]
    for path in folder.iterdir()
    if path.suffix in (".md", ".py", ".ipynb")
)
LECTURES = [name for name in PAGES if name[0].isdigit() and name.endswith("index.md")]


def shown_cells(name):
    page = read_page(f"docs/{name}", (DOCS / name).read_bytes(), Settings(ROOT, DOCS))
    return [cell for cell in page.cells if cell.options.code == "show"]


@pytest.mark.parametrize("name", PAGES)
def test_shown_code_defines_every_name_that_it_uses(name):
    code = "\n".join(["display = print", *(cell.code for cell in shown_cells(name))])
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "-"]
    result = subprocess.run(command, input=code, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", LECTURES)
def test_a_lectures_printed_code_uses_scikit_learn_and_runs_alone(name):
    cells = [cell for cell in shown_cells(name) if not (cell.in_solution or cell.options.raises)]
    assert any("from sklearn" in cell.code for cell in cells)
    names = {"display": print}
    for cell in cells:
        exec(cell.code, names)
    plt.close("all")
