"""Has mkdocs-jupyter lay out a notebook's page, around the same HTML as any other page's.

It is given one small notebook with a slot in each cell. That keeps its kernel, its styles and its
scripts from other hosts out of the site, and lets all pages reuse the layout.
"""

import json
import logging
import tempfile
from pathlib import Path

from lectorium.formats.web.page import NotebookLayout

SLOT = "lectorium-slot"


def layout() -> NotebookLayout:
    import turbohtml
    from mkdocs_jupyter.convert import nb2html

    slot = f"<div>{SLOT}</div>"
    output = {"output_type": "display_data", "data": {"text/html": slot}, "metadata": {}}
    cells = [
        {"id": f"cell-{index}", "metadata": {}}
        | (
            {"cell_type": "code", "source": "", "execution_count": None, "outputs": [output]}
            if is_code
            else {"cell_type": "markdown", "source": slot}
        )
        for index, is_code in enumerate((False, True))
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "shape.ipynb")
        file.write_text(json.dumps(notebook))
        html = nb2html(str(file), no_input=True)
    wrapper = turbohtml.parse(html).select_one(".jupyter-wrapper")
    assert wrapper is not None
    for element in wrapper.iter_elements(include_self=True):
        element.attrs.pop("tabindex", None)
        element.attrs.pop("id", None)
    for node in list(wrapper.descendants):
        if isinstance(node, turbohtml.Comment) or (
            isinstance(node, turbohtml.Text) and node.data.isspace()
        ):
            node.extract()
    text, code = (cell.html for cell in wrapper.select(".jp-Cell:not(.jp-Cell *)"))
    return {
        "notebook": wrapper.html.split(text + code),
        "text": text.split(slot),
        "code": code.split(slot),
    }
