"""Runs a take-home notebook as a student would: in an empty folder, without the project."""

import os
import re
from html import unescape

import nbformat
from nbclient import NotebookClient

# The test environment has the builder installed, so the kernel is made unable to find it.
WITHOUT_THE_BUILDER = """
import importlib.util, sys
sys.modules["lectorium"] = sys.modules["mkdocs"] = None
assert importlib.util.find_spec("snippets") is None
"""


def run_notebook(file, folder, extra_cells=()):
    notebook = nbformat.read(file, as_version=4)
    nbformat.validate(notebook)
    code_cell = nbformat.v4.new_code_cell
    notebook.cells = [code_cell(WITHOUT_THE_BUILDER), *notebook.cells, *map(code_cell, extra_cells)]
    folder.mkdir(exist_ok=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    NotebookClient(notebook, timeout=300).execute(cwd=str(folder), env=environment)
    return notebook


def shown(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    outputs = [output for output in outputs if output.output_type != "error"]
    # A kernel may send one printed line in several pieces.
    return "".join(
        output.get("text") or f"{output['data'].get('text/plain', '')}\n" for output in outputs
    )


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def printed_on(html):
    return [
        unescape(text) for text in re.findall(r'<pre class="lx-text"[^>]*>(.*?)</pre>', html, re.S)
    ]
