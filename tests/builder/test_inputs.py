"""What pages read and write never makes a result stale, and never harms the author's files."""

import os
import re
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from lectorium.cache import libraries
from lectorium.cache.store import Store
from tests.courses import Course, cell, wait_until
from tests.notebooks import printed_on, run_notebook, shown


def test_a_page_shows_what_other_pages_wrote_in_this_build(course):
    course.page(cell("print('c got', open('b.txt').read())"), "c.md")
    course.page(cell("a = open('a.txt').read()\nopen('b.txt', 'w').write(a + '!');"), "b.md")
    for number in (1, 2):
        course.page(cell(f"open('a.txt', 'w').write('{number}');"), "a.md")
        if number == 2:
            course.page(cell("print('d got', open('a.txt').read())"), "d.md")
        course.build_ok("--html-only")
        assert f"c got {number}!" in course.text("c/index.html")
    assert "d got 2" in course.text("d/index.html")
    assert course.pages_run() == {}


def test_a_page_that_starts_to_overwrite_anothers_input_leaves_no_stale_site(course):
    course.write("a.txt", "1").page(cell("print('got', open('a.txt').read())"))
    course.page("Nothing yet.", "a.md").build_ok("--html-only")
    course.page(cell("open('a.txt', 'w').write('2');"), "a.md")
    assert "changed a.txt after docs/index.md had read it" in course.problems("--html-only")
    course.build_ok("--html-only")
    assert "got 2" in course.text()


REWRITES = {
    "overwrite": "text = open('data.csv').read()\nopen('data.csv', 'w').write(text * 2)",
    "append": "x = 1\nopen('data.csv', 'a').write('2')",
    "remove": "import os; open('data.csv').read()\nos.remove('data.csv')",
    "rename": "import os\nos.rename('data.csv', 'old.csv')",
    "replace": "import os; open('data.csv').read(); open('n', 'w')\nos.replace('n', 'data.csv')",
    "outside": "open('../data.csv').read()\nopen('../data.csv', 'w')",
}
DOWNLOADS = {".env": "is hidden", "grades.csv": "is ignored by git", "out.csv": "is not public"}


def test_inputs_are_not_changed_and_private_files_are_not_downloads(course):
    course.write("data.csv", "1").write("../data.csv", "1").write(".gitignore", "grades.csv")
    for name, code in REWRITES.items():
        course.page(cell(code), f"{name}.md")
    for index, name in enumerate(DOWNLOADS):
        course.write(name, "secret").page(cell("1", f'download="{name}"'), f"get{index}.md")
    for _ in ("cold", "cached"):
        said = course.problems("--html-only")
        for name in REWRITES:
            assert re.search(rf"docs/{name}.md:3: the page would change \S*data.csv", said), name
        for name, why in DOWNLOADS.items():
            assert f"the cell did not make {name}, and that file {why}" in said
    assert (
        (course.root / "data.csv").read_text() == (course.root / "../data.csv").read_text() == "1"
    )


def test_a_public_data_set_is_a_download_until_it_is_ignored(course):
    course.options(public="[data]").write("data/a.csv", "1")
    course.page(cell("1", 'download="data/a.csv"')).build_ok("--html-only")
    assert (course.site / "a.csv").read_text() == "1"
    course.write(".gitignore", "*.csv")
    assert "is ignored by git" in course.problems("--html-only")


def test_writes_that_cannot_be_refused_are_undone(course):
    with closing(sqlite3.connect(course.root / "shop.db")) as database:
        database.execute("create table t (a)")
    before = (course.root / "shop.db").read_bytes()
    insert = """
        import sqlite3
        with sqlite3.connect("shop.db") as shop:
            shop.execute("insert into t values (1)")
        sqlite3.connect("new.db").execute("create table t (a)")
        print("rows", *shop.execute("select count(*) from t").fetchone())
    """
    shell = "import os\nos.system('echo 2 >> data.txt')\nprint('lines', len([*open('data.txt')]))"
    log = "print(1, file=open('log.txt', 'a'))\nprint('lines', len([*open('log.txt')]))"
    course.write("data.txt", "1\n").page(cell(insert))
    course.page(cell(shell), "shell.md").page(cell(log), "log.md")
    for _ in range(2):
        assert "shop.db changed while this ran, and is put back" in course.build_ok("--html-only")
        assert "rows 1" in course.text()
        assert "lines 2" in course.text("shell/index.html")
        assert "lines 1" in course.text("log/index.html")
    assert (course.root / "shop.db").read_bytes() == before
    assert (course.root / "data.txt").read_text() == "1\n"
    assert (course.root / ".cache/undone/data.txt").read_text() == "1\n2\n"


def test_a_file_that_the_author_saves_while_a_page_runs_stays_saved(course, tmp_path):
    running, saved = tmp_path / "running", tmp_path / "saved"
    code = f"""
        import os
        os.system("touch {running}; until [ -e {saved} ]; do sleep 0.05; done")
        print("It says", open("data.txt").read())
    """
    course.write("data.txt", "old").page(cell(code))
    with ThreadPoolExecutor() as threads:
        build = threads.submit(course.build_ok, "--html-only")
        wait_until(running.exists)
        course.write("data.txt", "new")
        saved.touch()
    assert "put back" not in build.result()
    assert (course.root / "data.txt").read_text().strip() == "new"
    assert "It says new" in course.text()


UNSEEN = {
    "attach": ("import sqlite3\nsqlite3.connect(':memory:').execute('select 1');", "SQLite"),
    "ctypes": ("import ctypes\nctypes.CDLL(None);", "ctypes"),
    "native": ("import zmq", "zmq"),
    "polars": ("import statsmodels.api, polars", "polars"),
    "now": ("import datetime\nprint(datetime.datetime.now())", "clock"),
    "time": ("from time import time\ntime()", "clock"),
    "pandas": ("import pandas as pd\npd.to_datetime('today')", "clock"),
    "numpy": ("import numpy as np\nnp.datetime64('today')", "clock"),
}


def test_a_cache_of_another_shape_is_passed_over(course):
    course.page(cell("1"))
    record = {"keys": {"environment": "0.1.0", "settings": ""}, "run": {}}
    Store(course.root / ".cache/lectorium").save("docs/index.md", "run", record)
    assert course.pages_run() == {"index.md": "Python, a library or the builder changed"}


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_page_runs_again_when_what_it_read_is_not_known(course, start):
    for name, (code, _) in UNSEEN.items():
        course.page(cell(code), f"{name}.md")
    course.page(cell("import statsmodels.api, pandas as pd\npd.Series(['a']).str.upper()"))
    course.pages_run(env={"LECTORIUM_START": start})
    reasons = course.pages_run()
    assert reasons.keys() == {f"{name}.md" for name in UNSEEN}
    for name, (_, word) in UNSEEN.items():
        assert word in reasons[f"{name}.md"]


def test_a_library_that_is_edited_in_place_changes_the_key(tmp_path, monkeypatch):
    monkeypatch.setattr(libraries, "library_folders", lambda: [str(tmp_path)])
    module, store = tmp_path / "library.py", Store(tmp_path / "cache")
    module.write_text("x = 1")
    (tmp_path / "library-1.dist-info").mkdir()
    libraries.remember_library_files(store, [str(module)])
    keys = [libraries.library_edits(store)]
    for number in (2, 3):
        module.write_text(f"x = {number}")
        os.utime(module, (time.time() + 9, time.time() + 9))
        keys.append(libraries.library_edits(store))
    assert len(set(keys)) == 3


def test_values_that_change_things_are_not_reused_in_another_order(course):
    code = cell("stack, rows = [1, 2], iter([3, 4])")
    orders = {
        "{{ stack.pop() }} {{ len(stack) }} {{ sum(rows) }} {{ len(list(rows)) }}": "2 1 7 0",
        "{{ stack.pop() }} {{ len(stack) }} {{ len(list(rows)) }} {{ sum(rows) }}": "2 1 2 0",
        "{{ len(stack) }} {{ stack.pop() }}": "2 2",
    }
    for values, text in orders.items():
        course.page(f"{code}Is {values}.").build_ok("--html-only")
        assert f"Is {text}." in course.text()


DRAWS = """
    import random, uuid
    import numpy as np
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.model_selection import cross_val_score

    X = np.random.default_rng().random((30, 2))
    print(cross_val_score(RandomForestRegressor(2), X, X[:, 0], cv=2, n_jobs=2))
    print(X[0], np.random.default_rng().random(), random.Random().random(), uuid.uuid4())
    kept = {"legacy": np.random.RandomState(0), "python": random.Random()}
    kept["new"] = np.random.default_rng()
    def draw(k=1):
        return sum(g.random() for g in [*kept.values(), np.random.default_rng(), random])
"""


def test_unseeded_draws_are_the_same_in_every_build_and_at_home(course, tmp_path):
    page = cell(DRAWS) + "A value {{ draw():.3f }}.\n\n" + cell("print(draw())")
    other = Course(tmp_path / "other")
    course.page(page).build_ok("--html-only")
    other.page(page).build_ok("--html-only", env={"LECTORIUM_START": "spawn"})
    assert printed_on(course.html()) == printed_on(other.html())
    assert course.pages_run() == {}
    course.build_ok()
    notebook = run_notebook(course.site / "index.ipynb", tmp_path / "home")
    assert shown(notebook).split() == " ".join(printed_on(course.html())).split()


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_forked_workers_draw_different_numbers(course):
    code = """
        import multiprocessing, random
        import numpy as np
        fork = multiprocessing.get_context("fork")
        queue = fork.SimpleQueue()
        def draw(): queue.put([random.random(), np.random.default_rng().random()])
        for _ in range(3):
            fork.Process(target=draw).start()
        print("distinct", len({number for _ in range(3) for number in queue.get()}))
    """
    course.page(cell(code)).build_ok("--html-only")
    assert "distinct 6" in course.text()


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_the_files_of_shared_and_of_late_libraries_are_watched(course, start):
    course.page(cell("import numpy, patsy")).build_ok("--html-only", env={"LECTORIUM_START": start})
    files = Store(course.root / ".cache/lectorium").load("", "libraries")
    for library in ("numpy", "patsy"):
        assert any(file.endswith(os.path.join(library, "__init__.py")) for file in files)
