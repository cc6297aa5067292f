"""Runs a page's cells as plain Python, and prints what its explorers should show, as JSON.

Only the reading of the page is the builder's. Run it in the course's folder, with the page's path.
"""

import ast
import contextlib
import io
import json
import random
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np

from lectorium.core.settings import Settings
from lectorium.read.page import read_page


def cells_of(root, path):
    return read_page(path, (root / path).read_bytes(), Settings(root, root / "docs")).cells


def drawn(figure):
    """A figure's labels, and where the points of its lines lie, from matplotlib's own SVG."""
    with plt.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg := io.BytesIO(), format="svg")
    root = ElementTree.fromstring(svg.getvalue())
    return {
        "labels": ["".join(text.itertext()).strip() for text in root.findall(".//{*}text")],
        "paths": [path.get("d", "") for path in root.findall(".//{*}path[@clip-path]")],
    }


def states(cell, namespace):
    """Enough states for every value of every control to be in one."""
    *definitions, last = ast.parse(cell.code).body
    exec(compile(ast.Module(definitions, []), "cell", "exec"), namespace)
    grid = eval(f"dict({cell.options.explore})", namespace)
    grid = {name: list(v.values() if isinstance(v, dict) else v) for name, v in grid.items()}
    for keyword in last.value.keywords:
        if keyword.arg in grid:
            keyword.value = ast.Name(f"chosen_{keyword.arg}")
    for step in range(max(map(len, grid.values()))):
        position = [(step + axis) % len(values) for axis, values in enumerate(grid.values())]
        chosen = {f"chosen_{n}": grid[n][at] for n, at in zip(grid, position, strict=True)}
        plt.close("all")
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            result = eval(ast.unparse(last), namespace | chosen)
        yield {
            "position": position,
            "words": (printed.getvalue() + (result if isinstance(result, str) else "")).split(),
            "figures": [drawn(plt.figure(number)) for number in plt.get_fignums()],
        }


def explorers(path):
    cells = [cell for cell in cells_of(Path.cwd(), path) if not cell.options.download]
    while not cells[-1].options.explore:
        cells.pop()
    random.seed(0)
    np.random.seed(0)
    namespace = {"__name__": "__main__", "display": lambda *shown: None}
    for cell in cells:
        if cell.options.explore:
            yield list(states(cell, namespace))
        else:
            with contextlib.suppress(*[Exception] if cell.options.raises else []):
                exec(cell.code, namespace)
        plt.close("all")


if __name__ == "__main__":
    plt.switch_backend("agg")
    sys.path.insert(0, "")
    with contextlib.redirect_stdout(sys.stderr):
        found = list(explorers(sys.argv[1]))
    print(json.dumps(found))
