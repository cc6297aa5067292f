"""A cached build equals a cold build, and runs no more than it must."""

import os
import random
import select
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from lectorium.cache import environment
from tests.courses import CONFIG, Course, cell, files_under, wait_until

INPUTS = (
    *("prose", "title", "cell", "value", "snippet", "module", "deep", "lazy", "data", "native"),
    *("optional", "listed", "outside", "variable", "maybe_module", "extra_page", "image"),
    *("site_name", "term"),
)
OTHER_BUILDS = [("mkdocs", "build"), ("lectorium", "build", "--html-only")]


def rewrite(course, path, content):
    """Edits a file and keeps its modification time, as a careless tool would."""
    file = course.root / path
    before = file.stat() if file.exists() else None
    course.write(path, content)
    if before:
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def write_database(path, number):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"pragma user_version = {number}")


class Model:
    """A course with every kind of input. Each is a digit, so no edit changes a file's size."""

    def __init__(self, course):
        self.course = course
        self.state = dict.fromkeys(INPUTS, 0)
        self.write()

    @property
    def env(self):
        return {"COURSE_LEVEL": str(self.state["variable"])}

    def write(self):
        s = self.state
        files = {
            "mkdocs.yml": f"site_name: Site {s['site_name']}\n"
            "plugins: [search, lectorium: {glossary: terms.md}]\n",
            "docs/index.md": f"# Title {s['title']} {{{{ 1 + {s['value']} }}}}\n\n"
            + "\n" * s["prose"]
            + cell(f"x = {s['cell']}\nx", 'caption="X"')
            + f"Prose {s['prose']} on a residual, {{{{ x }}}}. ![Box](box.svg)\n",
            "docs/shown.md": cell(
                "class Image:\n"
                "    def _repr_html_(self): return '<img alt=B src=\"/box.svg\">'\nImage()"
            ),
            "docs/terms.md": f"# Terms\n\n### Residual\n\nMeaning {s['term']}.\n",
            "docs/box.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
            f'<rect width="{s["image"]}" height="5"/></svg>',
            "docs/modules.md": cell('--8<-- "snippets/shown.py"')
            + cell("from snippets import top\ntop.value, top.deep.value, top.later()")
            + cell("try:\n    import maybe\nexcept ImportError:\n    print('none')"),
            "snippets/shown.py": f"print({s['snippet']})",
            "snippets/top.py": f"from . import deep\nvalue = {s['module']}\n"
            "def later(): return __import__('lazy').value",
            "snippets/deep.py": f"value = {s['deep']}",
            "lazy.py": f"value = {s['lazy']}",
            "maybe.py": s["maybe_module"] % 2 and f"print({s['maybe_module']})",
            "docs/files.md": cell(
                """
                import ctypes, glob, os
                print(open("data.txt").read(), open("../outside.txt").read())
                print(os.path.exists("notes.md"), sorted(glob.glob("parts/*.py")))
                print(os.environ.get("COURSE_LEVEL"))
                """
            ),
            "docs/native.md": cell(
                """
                import ctypes
                libc, buffer = ctypes.CDLL(None), ctypes.create_string_buffer(1)
                libc.read(libc.open(b"native.bin", 0), buffer, 1)
                buffer.raw
                """
            ),
            "data.txt": str(s["data"]),
            "native.bin": str(s["native"]),
            "../outside.txt": str(s["outside"]),
            "notes.md": s["optional"] % 2 and "notes",
            "parts/a.py": "a",
            "parts/b.py": s["listed"] % 2 and "b",
            "docs/more/extra.md": s["extra_page"] % 2 and cell(str(s["extra_page"])),
        }
        for path, content in files.items():
            file = self.course.root / path
            if not content:
                file.unlink(missing_ok=True)
            elif not file.exists() or file.read_text() != content:
                rewrite(self.course, path, content)


@pytest.mark.parametrize("seed", range(3))
def test_a_cached_build_equals_a_cold_one_after_any_edits(tmp_path, seed):
    chance = random.Random(seed)
    model = Model(Course(tmp_path / "warm"))
    model.course.build_ok(env=model.env)
    # Between them, the seeds edit every input on its own, so that no other edit covers for it.
    edits = [[name] for name in INPUTS[seed::3]]
    edits += [chance.sample(INPUTS, chance.randint(0, 4)) for _ in range(4)]
    chance.shuffle(edits)
    for step, names in enumerate(edits):
        before = files_under(model.course.site)
        for name in names:
            model.state[name] = (model.state[name] + chance.choice([1, 3, 9])) % 10
        model.write()
        if chance.random() < 0.3:
            model.course.run(*chance.choice(OTHER_BUILDS), env=model.env)
        model.course.build_ok(env=model.env)

        cold = tmp_path / f"cold{step}"
        shutil.copytree(model.course.root, cold, ignore=shutil.ignore_patterns(".cache", "site"))
        Course(cold).build_ok(env=model.env)
        site = files_under(model.course.site)
        assert site == files_under(cold / "site"), names
        assert (site != before) == bool(names), names


@pytest.fixture
def two_pages(course):
    course.write("snippets/a.py", "value = 1").write("snippets/b.py", "value = 2")
    for name in "ab":
        course.page(cell(f"from snippets.{name} import value") + "It is {{ value }}.", f"{name}.md")
    assert set(course.pages_run()) == {"a.md", "b.md"}
    return course


def test_only_what_must_run_runs_and_says_why(two_pages):
    course = two_pages
    assert "up to date" in course.build_ok("--html-only")

    code = cell("from snippets.a import value")
    course.page("# New title\n\nMoved down, {{ 95 }}%.\n\n" + code + "Now {{ value }}!", "a.md")
    assert course.pages_run() == {}
    assert "Now 1!" in course.text("a/index.html")

    course.write("snippets/new.py", "").write("README.md", "Hello").write("docs/extra.css", "")
    assert course.pages_run() == {}

    rewrite(course, "snippets/b.py", "value = 3")
    assert course.pages_run() == {"b.md": "snippets/b.py changed"}

    course.page(code + "{{ value + 1 }}", "a.md")
    assert course.pages_run() == {"a.md": "its cells, values or claims changed"}

    course.write("data.csv", "1").write("docs/photo.png", b"")
    assert course.pages_run() == {}

    course.page(code + "{{ value + 1 }} {{ max(value, 5) }} {{ assert value > 0 }}", "a.md")
    course.pages_run()
    course.page(code + "{{ assert value > 0 }} First {{ max(value, 5) }}, {{ value + 1 }}.", "a.md")
    assert course.pages_run() == {}
    (course.root / "docs/a.md").rename(course.root / "docs/c.md")
    assert course.pages_run() == {}
    assert "First 5, 2." in course.text("c/index.html")

    assert course.pages_run(env={"UNREAD": "1"}) == {}
    assert set(course.pages_run(env={"TZ": "Asia/Tokyo"})) == {"c.md", "b.md"}


def test_ordinary_library_use_does_not_defeat_the_cache(course):
    code = """
        from sklearn.linear_model import LinearRegression
        from sklearn.neighbors import KNeighborsRegressor
        for model in LinearRegression(), KNeighborsRegressor(1):
            model.fit([[0], [1]], [0, 1]).predict([[2]])
    """
    course.page(cell(code)).page(cell("import glob\nglob.glob('*.csv')"), "listing.md")
    course.pages_run()
    assert "up to date" in course.build_ok("--html-only")
    course.write("NOTES.md", "")
    assert course.pages_run() == {"listing.md": "the folder . changed"}


def test_stale_bytecode_is_not_trusted(two_pages):
    subprocess.run(
        [sys.executable, "-m", "compileall", "-q", two_pages.root / "snippets"], check=True
    )
    rewrite(two_pages, "snippets/a.py", "value = 7")
    two_pages.build_ok("--html-only")
    assert "It is 7." in two_pages.text("a/index.html")


def test_the_cache_works_in_another_checkout(two_pages, tmp_path):
    shutil.copytree(two_pages.root, tmp_path / "other", ignore=shutil.ignore_patterns("site"))
    other = Course(tmp_path / "other")
    assert other.pages_run() == {}
    assert files_under(other.site) == files_under(two_pages.site)


def test_a_new_library_version_or_builder_changes_the_key(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "library_folders", lambda: [str(tmp_path / "libraries")])
    monkeypatch.setattr(environment, "BUILDER", tmp_path / "builder")
    (tmp_path / "builder").mkdir()
    library = tmp_path / "libraries/numpy-1.0.dist-info"
    library.mkdir(parents=True)
    keys = [environment.environment_key()]
    library.rename(library.with_name("numpy-1.1.dist-info"))
    keys.append(environment.environment_key())
    (tmp_path / "builder/cli.py").write_text("changed")
    keys.append(environment.environment_key())
    assert len(set(keys)) == 3


def test_pages_that_reach_outside_always_run(course):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket\nsocket.create_connection({server.getsockname()}).close()"
        course.page(cell(connect), "net.md").page(cell("import os\nos.system('exit')"), "shell.md")
        course.page(cell("1"))
        course.pages_run()
        assert course.pages_run() == {
            "net.md": "it opens a connection",
            "shell.md": "it starts a subprocess",
        }


def test_a_database_outside_the_project_is_followed(course, tmp_path):
    course.page(
        cell("import sqlite3\nprint(*sqlite3.connect('../a.db').execute('pragma user_version'))")
    )
    for number in (4, 5):
        write_database(tmp_path / "a.db", number)
        course.build_ok("--html-only")
        assert f"({number},)" in course.text()


def test_a_file_that_a_page_writes_reruns_nothing_until_it_is_lost(two_pages):
    two_pages.page(cell("open('out.txt', 'w').write('x')"), "writer.md")
    assert set(two_pages.pages_run()) == {"writer.md"}
    assert two_pages.pages_run() == {}
    (two_pages.root / "out.txt").unlink()
    assert set(two_pages.pages_run()) == {"writer.md"}


def test_results_of_data_that_changed_in_mid_run_are_not_kept(course):
    course.write("native.bin", "1")
    course.page(
        cell(
            """
            import ctypes, time
            libc, buffer = ctypes.CDLL(None), ctypes.create_string_buffer(1)
            libc.mkdir(b"../started", 0o700)
            while libc.access(b"../edited", 0): time.sleep(0.02)
            libc.read(libc.open(b"native.bin", 0), buffer, 1)
            print("got", buffer.raw.decode())
            """
        )
    )
    build = course.start("lectorium", "build", "--html-only")
    wait_until((course.root / "../started").exists)
    course.write("native.bin", "2").write("../edited", "")
    build.communicate()
    assert "got 2" in course.text()
    course.write("native.bin", "1").build_ok("--html-only")
    assert "got 1" in course.text()


def test_a_module_that_becomes_a_page_moves_the_links_to_it(course):
    course.page("[Code](code.py)").write("docs/code.py", "x = 1").build_ok("--html-only")
    course.write("docs/code.py", "# %%\nx = 1").build_ok("--html-only")
    assert 'href="code/"' in course.html()


def test_a_page_cannot_lean_on_what_another_page_imports(course):
    course.page(cell("import matplotlib.animation" + "  # first" * 20), "a.md")
    course.page(cell("import matplotlib\nmatplotlib.animation"), "b.md")
    assert "docs/b.md:3: AttributeError" in course.problems()


def test_a_problem_is_reported_again_from_the_cache(course):
    course.page(cell("x = 1") + "{{ assert x == 2 }}")
    assert "index.md:5: false claim" in course.problems()
    course.page("\n# Title\n" + cell("x = 1") + "{{ assert x == 2 }}")
    said = course.problems("-v")
    assert "index.md:6: false claim" in said
    assert "runs:" not in said


def test_removed_pages_leave_the_site_and_the_cache_does_not_grow(two_pages):
    cache = two_pages.root / ".cache"
    count = len(files_under(cache))
    for number in range(3):
        two_pages.page(cell(str(number)), "a.md").build_ok("--html-only")
    assert len(files_under(cache)) == count
    (two_pages.root / "docs/a.md").unlink()
    two_pages.build_ok("--html-only")
    assert not (two_pages.site / "a").exists()
    assert len(files_under(cache)) < count


def test_damage_to_the_cache_or_the_site_is_repaired(two_pages):
    good = files_under(two_pages.site)
    chance = random.Random(0)
    slots = sorted((two_pages.root / ".cache/lectorium").glob("*-*"))
    for damage in (
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"1", b"9"),
        lambda content: chance.choice(slots).read_bytes(),
    ):
        for slot in slots:
            slot.write_bytes(damage(slot.read_bytes()))
        (two_pages.site / "a/index.html").write_text("defaced")
        two_pages.build_ok("--html-only")
        assert files_under(two_pages.site) == good
    (two_pages.site / "b/index.html").unlink()
    two_pages.build_ok("--html-only")
    assert files_under(two_pages.site) == good


def test_hidden_files_in_the_site_are_kept(two_pages):
    two_pages.write("site/.git/HEAD", "mine").page("# New").build_ok("--html-only")
    assert (two_pages.site / ".git/HEAD").read_text() == "mine"


def test_two_builds_at_once_give_one_whole_site(two_pages):
    good = files_under(two_pages.site)
    shutil.rmtree(two_pages.root / ".cache")
    builds = [two_pages.start("lectorium", "build", "--html-only") for _ in range(3)]
    for build in builds:
        output, _ = build.communicate()
        assert build.returncode == 0, output
    assert files_under(two_pages.site) == good


def test_a_build_killed_at_any_moment_leaves_the_old_site_or_the_new(two_pages):
    sites = {}
    for number in (8, 9):
        two_pages.write("snippets/a.py", f"value = {number}")
        began = time.monotonic()
        two_pages.build_ok("--html-only")
        duration = time.monotonic() - began
        sites[number] = files_under(two_pages.site)
    for step in range(10):
        two_pages.write("snippets/a.py", f"value = {8 + step % 2}")
        build = two_pages.start("lectorium", "build", "--html-only")
        time.sleep(duration * (0.4 + 0.07 * step))
        build.kill()
        build.communicate()
        assert files_under(two_pages.site) in sites.values()
    two_pages.build_ok("--html-only")
    assert files_under(two_pages.site) == sites[9]


@pytest.mark.parametrize("program", ["lectorium", "mkdocs"])
def test_a_full_disk_leaves_the_last_site(two_pages, program):
    resource = pytest.importorskip("resource")
    good = files_under(two_pages.site)
    two_pages.write("snippets/a.py", "value = 5")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    result = two_pages.run(program, "build", preexec_fn=little_room)
    assert result.returncode == 1
    assert "File too large" in result.stdout
    assert "Traceback" not in result.stdout
    assert files_under(two_pages.site) == good
    two_pages.build_ok("--html-only")
    assert "It is 5." in two_pages.text("a/index.html")


def test_settings_from_the_environment_are_followed(course):
    course.page("# Home").write("mkdocs.yml", CONFIG + "copyright: !ENV OWNER\n")
    for owner in ("Ada", "Bob"):
        course.build_ok("--html-only", env={"OWNER": owner})
        assert owner in (course.site / "index.html").read_text()


def test_a_terminal_gets_a_progress_bar(course):
    pty = pytest.importorskip("pty")
    course.page(cell("import os, time\nwhile not os.path.exists('../seen'): time.sleep(0.02)"))
    ours, theirs = pty.openpty()
    build = course.start("lectorium", "build", stderr=theirs)
    shown = b""
    while b"Running pages [" not in shown and select.select([ours], [], [], 60)[0]:
        shown += os.read(ours, 10_000)
    course.write("../seen", "")
    output, _ = build.communicate()
    assert build.returncode == 0, output
    assert b"Running pages [" in shown
    os.close(ours)
    os.close(theirs)


def test_a_new_picture_redoes_only_the_pages_that_name_it(course):
    course.page("![A box](my%5Fbox.svg)", "a.md").page("Text.", "b.md")
    assert "does not exist" in course.problems("--html-only")
    slots = (course.root / ".cache/lectorium").glob("*-page")
    before = {slot: slot.read_bytes() for slot in slots}
    course.write("docs/my_box.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    course.build_ok("--html-only")
    assert 'src="../my_box.svg"' in course.html("a/index.html")
    assert [slot.read_bytes() == was for slot, was in before.items()].count(False) == 1
