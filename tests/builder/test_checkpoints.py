"""The preview resumes a page from before the edit, and shows what a cold build would."""

import random
import re
import shutil
import sys
from contextlib import contextmanager
from html import unescape

import psutil
import pytest

from tests.courses import Course, cell, wait_until
from tests.previews import serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has checkpoints")

# Each cell takes long enough to be worth a checkpoint.
WORK = "time.sleep(0.1)\n"
FIGURE = "import matplotlib.pyplot as plt\nplt.title('A')"  # which leaves a font open
CELLS = [
    "import random, tempfile, threading, time\nimport numpy as np\n"
    "rng, seen = np.random.default_rng({n}), [{n}]\nfolder = tempfile.gettempdir()",
    "rows = open('rows.txt', 'rb', buffering=0)\nsquares = (k * k for k in range({n}, 99))",
    "import helper\nseen.append(helper.x + {n})\nprint(rows.read(2), next(squares))",
    "print({n}, rng.random(), random.random(), np.random.default_rng().random(), rows.read(2))",
    "out = open('out.txt', 'w')\nprint({n}, file=out)",
    "print({n}, file=out)\nout.close()",
    "print(open('out.txt').read().split(), {n})\nopen('out.txt', 'w').write('{n}');",
    "go = threading.Event()\n"
    "thread = threading.Thread(target=lambda: go.wait() and seen.append({n}))\nthread.start()",
    "go.set()\nthread.join()\nseen.append({n})",
    "open(folder + '/a', 'a').write('{n}');",
    "print(open(folder + '/a').read(), seen, rows.read(2), next(squares), random.random(), {n})",
]
VALUES = ["len(seen) + {n}", "rng.random() + {n}:.3f", "seen.append({n}) or len(seen)"]


class Model:
    def __init__(self, course):
        self.course, self.edition = course, 0
        self.numbers = [0] * len(CELLS)
        self.values = [[] for _ in CELLS]
        self.helper = self.rows = 0

    def edit(self, chance, cell_to_edit):
        at, number = chance.randrange(len(CELLS)), chance.randrange(1, 9)
        kind = chance.choice(["cell"] * 5 + ["value"] * 3 + ["order", "helper", "rows"])
        if cell_to_edit:
            self.numbers[cell_to_edit] += number
        elif kind == "cell":
            self.numbers[at] += number
        elif kind == "value":
            self.values[at].append(chance.choice(VALUES).format(n=number))
        elif kind == "order":
            for values in self.values:
                chance.shuffle(values)
        else:
            setattr(self, kind, getattr(self, kind) + number)

    def write(self):
        self.edition += 1
        self.course.write("helper.py", f"x = {self.helper}").write(
            "rows.txt", f"{self.rows}abcdefg"
        )
        parts = (
            cell(f"{code.format(n=number)}\n{WORK}")
            + "".join(f"Is {{{{ {v} }}}}. " for v in values)
            for code, number, values in zip(CELLS, self.numbers, self.values, strict=True)
        )
        self.course.page("\n\n".join(parts) + f"\n\nEdition{self.edition}x")
        return f"Edition{self.edition}x"


def text_of(html):
    article = re.search(r"<article.*?>(.*)</article>", html, re.DOTALL)[1]
    text = " ".join(unescape(re.sub(r"<[^>]*>", "", article)).split())
    return text[text.index("import random") : text.index("Edition")]


@contextmanager
def previewing(course, **env):
    start = course.start
    course.start = lambda *arguments, **options: start(*arguments, "-v", env=env, **options)
    with serving(course) as preview:
        yield preview


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def resumed(preview):
    return [int(step) for step in re.findall(r"resumes after step (\d+)", preview.log.read_text())]


# The first edits each cell that follows something a fork would get wrong. None is a random edit.
@pytest.mark.parametrize(
    ("seed", "start", "edits"),
    [(0, "fork", [10, 8, 6, 5, 3, None]), (1, "fork", [None] * 9), (2, "spawn", [None])],
)
def test_the_preview_equals_a_cold_build_after_any_edits(tmp_path, seed, start, edits):
    chance, model = random.Random(seed), Model(Course(tmp_path / "warm"))
    model.write()
    with previewing(model.course, LECTORIUM_START=start) as preview:
        for step, at in enumerate(edits):
            model.edit(chance, at)
            shown = preview.shows(model.write())
            cold = Course(tmp_path / f"cold{step}")
            leftovers = shutil.ignore_patterns(".cache", "out.txt")
            shutil.copytree(model.course.root, cold.root, ignore=leftovers, dirs_exist_ok=True)
            cold.build_ok("--html-only")
            assert text_of(shown) == text_of((cold.site / "index.html").read_text()), step
        assert bool(resumed(preview)) == (start == "fork")


def test_an_edit_runs_only_what_follows_it_and_no_process_is_left(course):
    def page(value, last):
        first = cell(f"import os, time\nfirst = os.getpid()\n{FIGURE}\n{WORK}", 'alt="A"')
        second = cell(f"second = os.getpid()\n{WORK}")
        return f"{first}Is {value}.\n\n{second}{cell(f'print({last}, first, second)')}"

    def processes(word):
        return re.search(rf"{word} (\d+) (\d+)", preview.shows(f"{word} ")).groups()

    with previewing(course.page(page("none", "'a' * 3"))) as preview:
        before = processes("aaa")
        course.page(page("none", "oops"))
        preview.shows("NameError")
        course.page(page("none", "'b' * 3"))
        assert processes("bbb") == before
        course.page(page("{{ first - first + 77 }}", "'b' * 3"))
        preview.shows("Is 77.")
        assert processes("bbb") == before
        course.page(page("{{ first - first + 77 }}", "'c' * 3"))
        assert processes("ccc") == before
        assert resumed(preview) == [2, 2, 1, 3]

        server = next(p for p in psutil.Process().children() if "serve" in p.cmdline())
        family = server.children(recursive=True)
        assert len(family) >= 3
    wait_until(lambda: not any(map(is_alive, family)))


def test_checkpoints_end_with_a_killed_preview(course):
    course.page(cell(f"import time\n{WORK}") + cell(WORK))
    server = course.start("lectorium", "serve", "-a", "127.0.0.1:0")
    try:
        assert any("Refreshed" in line for line in server.stdout)
        family = psutil.Process(server.pid).children(recursive=True)
    finally:
        server.kill()
    assert len(family) >= 3
    wait_until(lambda: not any(map(is_alive, family)))
    server.communicate()
