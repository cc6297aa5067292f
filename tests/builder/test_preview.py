import re
import shutil
import time

import pytest

from tests.courses import CONFIG, Course, cell, files_under, wait_until
from tests.previews import serving

RELOAD = re.compile(rb'<script src="/.lectorium.*?</script>')
PAGE = cell("from snippets.a import value\nother = open('../outside.txt').read()")


@pytest.fixture
def small(course):
    course.write("snippets/a.py", "value = 1").write("../outside.txt", "out")
    return course.page(PAGE + "It is {{ value }} {{ other }}.")


@pytest.mark.parametrize("program", ["lectorium", "mkdocs"])
def test_the_preview_follows_every_input_and_survives_problems(small, program):
    with serving(small, program) as preview:
        preview.shows("It is 1 out.")
        small.page(PAGE + "Now {{ value }} {{ other }}.")
        preview.shows("Now 1 out.")
        small.write("snippets/a.py", "value = 2")
        preview.shows("Now 2 out.")
        small.write("../outside.txt", "far")
        preview.shows("Now 2 far.")
        small.write("snippets/a.py", "\nvalue = 1 / 0")
        preview.shows("snippets/a.py:2: ZeroDivisionError")
        small.write("snippets/a.py", "value = 3")
        assert "Now <span" in preview.shows("lx-problems", absent=True)
        preview.shows("Now 3 far.")
        small.page(PAGE + "Typed 0.85.")
        assert "docs/index.md:6: the number 0.85" in preview.shows('<mark class="lx-offender">0.85')
        small.page("# Added\n" + cell("1"), "new/page.md")
        preview.shows("Added", "/new/page/")
        assert preview.get("/index.pdf").startswith(b"%PDF")
        assert b"nbformat" in preview.get("/new/page/new-page.ipynb")
    assert not small.site.exists()


def test_a_page_never_comes_with_the_problems_or_downloads_of_another_build(small):
    small.write("linger.py", "import time\ndef on_shutdown(): time.sleep(0.5)")
    small.write("mkdocs.yml", CONFIG + "hooks: [linger.py]\n")
    with serving(small) as preview:
        small.page(PAGE + "Typed 0.85.")
        assert "docs/index.md:6: the number 0.85" in preview.shows("lx-offender")
        small.page(cell("1") + "Mended.")
        assert "lx-problems" not in preview.shows("Mended.")
        assert b"Mended." in preview.get("/index.ipynb")


@pytest.mark.parametrize(
    ("path", "reading"),
    [
        ("../outside.txt", "seen = open('../outside.txt', 'rb').read()"),
        ("data.bin", "libc.read(libc.open(b'data.bin', 0), buffer, 1); seen = buffer.raw"),
    ],
    ids=["outside", "native"],
)
def test_no_save_is_lost_while_pages_run(course, path, reading):
    code = f"""
        import ctypes, time
        libc, buffer = ctypes.CDLL(None), ctypes.create_string_buffer(1)
        {reading}
        libc.mkdir(b"../read-" + seen, 0o700)
        while libc.access(b"../go-" + seen, 0): time.sleep(0.02)
        """
    with serving(course.page("# Start")) as preview:
        wait_until(preview.builds)
        course.write(path, "1").write("../go-4", "")
        course.page(cell(code) + "Got {{ seen.decode() }}.")
        for number in (1, 2, 3):
            wait_until((course.root.parent / f"read-{number}").exists)
            course.write(path, str(number + 1)).write(f"../go-{number}", "")
        preview.shows("Got 4.")


def test_a_save_during_the_first_build_is_shown(course):
    code = """
        import ctypes, time
        libc = ctypes.CDLL(None)
        libc.mkdir(b"../started", 0o700)
        while libc.access(b"../saved", 0): time.sleep(0.02)
        """

    def save(preview):
        wait_until((course.root.parent / "started").exists)
        course.page("Second thoughts.").write("../saved", "")

    with serving(course.page(cell(code)), while_starting=save) as preview:
        preview.shows("Second thoughts.")


def test_one_typo_in_a_snippet_is_one_problem_and_a_page_shows_its_own_warnings(small):
    small.page(PAGE, "b.md").page(cell('--8<-- "snippets/a.py"'), "c.md")
    small.write("snippets/a.py", "value = oops").page("# Aside", "aside.md")
    small.write("mkdocs.yml", CONFIG + "nav: [index.md, b.md, c.md]")
    with serving(small) as preview:
        page = preview.shows("1 problem: a build would stop")
        assert "It is also reached from docs/c.md:1, docs/index.md:2." in page
        assert b"not in the navigation" not in preview.get("/")
        preview.shows("  - aside.md", "/aside/")


def test_it_shows_what_a_build_publishes(small):
    small.write("mkdocs.yml", CONFIG + "site_url: https://example.org/course/\n")
    small.page(cell("x = 1") + "It is {{ x }}.")
    with serving(small) as preview:
        shown = RELOAD.sub(b"", preview.get("/"))
        handout = preview.get("/course/index.pdf")
    small.build_ok()
    assert shown == (small.site / "index.html").read_bytes()
    assert handout == (small.site / "index.pdf").read_bytes()


def test_after_each_edit_it_shows_what_a_build_publishes(course):
    """Most of these edits make the preview rewrite only the pages that they affect."""
    download = cell("open('a.csv', 'w').write('a');", 'download="a.csv"')
    picture = cell("open('docs/note.txt', 'w').write('new');") + "[A note](note.txt)"
    quiz = "!!! quiz\n    Is it?\n\n    - [x] Yes\n    - [ ] No\n        > It is.\n"
    course.options(glossary="terms.md").page("# Home").page("# B\n\nA loss.", "b.md")
    course.page("# Terms", "terms.md").page("old", "note.txt").page("# %%\n1", "lab.py")
    edits = [
        ("b.md", "# B\n\n## A new heading\n\nA loss.\n\n" + download),
        ("b.md", "# B\n\nA loss.\n\n" + quiz),
        ("terms.md", "# Terms\n\n### Loss\n\nA cost.\n"),
        ("b.md", "---\nhandout: false\n---\n# B\n\n" + picture),
        ("b.md", "# Another title"),
        ("lab.py", "1"),
    ]
    with serving(course) as preview:
        wait_until(preview.builds)
        known = set()
        for name, text in edits:
            count = preview.builds()
            course.page(text, name)
            wait_until(lambda count=count: preview.builds() > count)
            # In a copy, so that the preview does not see this build's files.
            other = Course(course.root.parent / "other")
            shutil.copytree(course.root / "docs", other.root / "docs", dirs_exist_ok=True)
            shutil.copy(course.root / "mkdocs.yml", other.root)
            other.build_ok()
            site = {
                path: content
                for path, content in files_under(other.site).items()
                if not path.endswith((".pdf", ".woff2", ".map")) and path[0] != "."
            }
            for path, content in site.items():
                assert RELOAD.sub(b"", preview.get(f"/{path}")) == content, (name, path)
            for path in known - set(site):
                assert b"does not exist" in preview.get(f"/{path}"), path
            known = set(site)


def test_it_survives_broken_settings_and_drops_an_endless_page_at_the_next_save(small):
    small.write("mkdocs.yml", "site_name: [")
    with serving(small) as preview:
        preview.shows("mkdocs.yml:1: this is not valid YAML")
        small.write("mkdocs.yml", CONFIG)
        preview.shows("It is 1")
        small.page(cell("open('../looping', 'w').close()\nwhile True: pass"))
        wait_until((small.root.parent / "looping").exists)
        small.page("Fixed.")
        preview.shows("Fixed.")


@pytest.mark.parametrize(
    "code",
    [
        "import time\nopen('docs/out.txt', 'w').write(str(time.time()))",
        "open('log.txt', 'a').write('x')",
        "import os\nos.system('echo x >> docs/log.txt')",
    ],
    ids=["python", "append", "subprocess"],
)
def test_a_cell_that_writes_a_file_causes_no_loop(course, code):
    with serving(course.page("# Start")) as preview:
        course.page("# Writes\n" + cell(code))
        preview.shows("Writes")
        wait_until(lambda: preview.builds() >= 2)
        time.sleep(2)
        assert preview.builds() <= 4


def test_a_cell_that_changes_its_own_input_unseen_causes_no_loop(course):
    code = "import os\nopen('log.txt').read()\nos.system('echo x >> log.txt')"
    with serving(course.write("log.txt", "").page(cell(code))) as preview:
        preview.shows("log.txt changed while this ran, and is put back")
        wait_until(preview.builds)
        time.sleep(2)
        assert preview.builds() == 1


def test_it_follows_the_folders_that_the_settings_ask_it_to_watch(course):
    hook = "def on_page_content(html, **_): return html + open('../library/note.txt').read()"
    course.write("hook.py", hook).write("../library/note.txt", "First.").page("# Home")
    course.write("mkdocs.yml", CONFIG + "hooks: [hook.py]\nwatch: [../library]")
    with serving(course, "mkdocs") as preview:
        wait_until(preview.builds)
        course.write("../library/note.txt", "Second.")
        preview.shows("Second.")


def test_it_serves_only_the_site_and_only_under_its_own_name(small):
    small.write("secret.txt", "secret")
    with serving(small) as preview:
        assert b"secret" not in preview.get(f"/..%2f..%2f..%2f{small.root}/secret.txt")
        assert b"secret" not in preview.get(f"/{small.root}/secret.txt")
        assert b"It is" not in preview.get("/", Host="other.example")
        taken = small.run("lectorium", "serve", "-a", preview.address.removeprefix("http://"))
        assert taken.returncode == 2
        assert "Choose another address" in taken.stdout
