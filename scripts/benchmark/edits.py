"""Times edits to slow pages in the preview, and a build after adding a picture."""

import itertools
import re
import shutil
import time
from functools import partial
from pathlib import Path

from benchmark.timing import serving, timed, typical, wait_for
from benchmark.tools import LECTORIUM, ROOT

LECTURES = ("04", "09", "10")
CELL_START = re.compile(r"(?m)^( *)```python run.*\n")
SLOW_PAGE = """\
# A slow fit

```python run
import time

from sklearn.datasets import make_regression
from sklearn.ensemble import RandomForestRegressor

X, y = make_regression(500, 10, random_state=0)
model = RandomForestRegressor(1, warm_start=True, random_state=0)
began = time.process_time()
while time.process_time() - began < 3:
    model.set_params(n_estimators=model.n_estimators + 5).fit(X, y)
```

## The model

It is fitted.

## Its inputs

```python run
X.shape
```
"""
_marks = itertools.count()


def copy_the_course(folder: Path, with_editions: bool = False) -> Path:
    for name in ("docs", "snippets", "translations"):
        shutil.copytree(ROOT / name, folder / name)
    settings = (ROOT / "mkdocs.yml").read_text("utf-8")
    english = re.sub(r"(?m)^ +languages: .*\n", "", settings)
    (folder / "mkdocs.yml").write_text(settings if with_editions else english, "utf-8")
    return folder


def value_time(folder: Path) -> float:
    """Seconds from saving a new value in a lecture until the preview serves it."""
    file = min(folder.glob(f"docs/{LECTURES[0]}*/index.md"))
    with serving(LECTORIUM, folder, f"{file.parent.name}/", "</article>") as address:
        return typical(partial(_save_to_served, file, address, "value"))


def picture_times(folder: Path) -> tuple[float, float]:
    """Seconds for a cold build, and for a build after adding a picture."""
    cold = timed(LECTORIUM.build, folder, LECTORIUM.environment).seconds

    def add_a_picture() -> float:
        picture = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
        (folder / f"docs/picture{next(_marks)}.svg").write_text(picture)
        return timed(LECTORIUM.build, folder, LECTORIUM.environment).seconds

    return cold, typical(add_a_picture)


def edit_times(folder: Path) -> dict[str, list[float]]:
    """For each page, seconds from save to served: its first cell, its last cell, a new value."""
    (folder / "docs/slow").mkdir()
    (folder / "docs/slow/index.md").write_text(SLOW_PAGE)
    files = [min(folder.glob(f"docs/{name}*/index.md")) for name in (*LECTURES, "slow")]
    with serving(LECTORIUM, folder, "slow/", "It is fitted") as address:
        return {
            file.parent.name: [
                typical(partial(_save_to_served, file, address, kind))
                for kind in ("first", "last", "value")
            ]
            for file in files
        }


def _save_to_served(file: Path, address: str, kind: str) -> float:
    text, number = file.read_text("utf-8"), next(_marks)
    shown = f'"EDIT{number}X".lower()'
    if kind == "value":  # at the end of another section each time
        headings = list(re.finditer(r"(?m)^## ", text))
        at, added = headings[number % len(headings)].start(), f"It is {{{{ {shown} }}}}.\n\n"
    else:
        cell = list(CELL_START.finditer(text))[0 if kind == "first" else -1]
        at, added = cell.end(), f"{cell[1]}print({shown})\n"
    time.sleep(1)
    began = time.perf_counter()
    file.write_text(text[:at] + added + text[at:], "utf-8")
    wait_for(f"{address}{file.parent.name}/", f"edit{number}x")
    return time.perf_counter() - began
