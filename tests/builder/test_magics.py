"""A notebook's code runs as it does in Jupyter."""

import pytest

from tests.courses import Course, cell

# A page's name: its cells, and what it must show.
CASES = {
    "shell": (["word = 'ab'\n!echo {word}c", "lines = !echo {word}d\nlines[0]"], ["abc", "'abd'"]),
    "loop": (["for n in (1, 2):\n    !echo got$n"], ["got1 got2"]),
    "time": (["%time x = 6 * 7", "%%time\ny = x + 1\ny"], ["Wall time", "43"]),
    "timeit": (
        ["import random\n%timeit -n 5 -r 2 random.random()", "round(random.random(), 4)"],
        ["per loop", "0.8444"],
    ),
    "capture": (["%%capture said\nprint(6 * 8)", "said.stdout"], ["'48\\n'"]),
    "write": (["%%writefile made.py\nx = 7 * 7", "import made\nmade.x"], ["Writing made.py", "49"]),
    "markdown": (["%%markdown\nSo **bold**"], ["So bold"]),
    "await": (
        ["import asyncio\nx = await asyncio.sleep(0, 50)", "await asyncio.sleep(0, x + 1)"],
        ["51"],
    ),
    "idle": (
        ["%matplotlib inline\nimport sys\n'loaded ' + str('IPython' in sys.modules)"],
        ["d False"],
    ),
    "exported": (["get_ipython().run_line_magic('matplotlib', 'inline')\n4 * 13"], ["52"]),
    "text": (["text = '''\n!echo no\n%time'''\ntext.split()"], ["['!echo', 'no', '%time']"]),
    "install": (
        ["%pip install a", "import sys\n!{sys.executable} -m pip -q install b", "!pip install c"],
        [],
    ),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("magics")).options(typed_numbers='"off"')
    for name, (cells, _) in CASES.items():
        course.page("".join(map(cell, cells)), f"{name}.md")
    course.write("shared.py", "x = 'from the root'").write("docs/a/helper.py", "x = 'beside it'")
    course.write("docs/a/data.txt", "its own data")
    course.write(
        "docs/a/numpy.py",
        "# %%\nimport helper, numpy, shared\nprint(helper.x, shared.x, numpy.sum([5, 6]))\n"
        "print(open('data.txt').read())",
    )
    course.said = course.build_ok("--html-only", env={"PIP_NO_INDEX": "1"})
    return course


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name][1]])
def test_a_cell_shows_what_it_would_in_jupyter(built, name):
    for words in CASES[name][1]:
        assert words in built.text(f"{name}/index.html")


def test_nothing_is_installed_and_the_build_says_so(built):
    for line in (2, 7, 11):
        assert f"docs/install.md:{line}: warning: " in built.said
    assert built.said.count("a build installs nothing") == 3


def test_a_notebook_runs_in_its_own_folder_with_the_project_importable(built):
    assert "beside it from the root 11 its own data" in built.text("a/numpy/index.html")


def test_only_pages_with_shell_commands_run_again(built):
    built.pages_run()  # made.py is there now
    assert built.pages_run().keys() == {"shell.md", "loop.md"}


def test_check_passes_over_timings(course):
    course.page(cell("%time x = 1") + cell("%timeit -n 9 -r 2 x") + cell("%%writefile a.txt\nb"))
    result = course.run("lectorium", "check")
    assert result.returncode == 0, result.stdout
