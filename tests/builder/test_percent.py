"""Percent files are read as Jupytext reads them."""

from pathlib import Path

import jupytext
from hypothesis import given, settings
from hypothesis import strategies as st

from lectorium.core.page import Page
from lectorium.core.settings import Settings
from lectorium.read.page import read_page
from lectorium.read.percent import percent_cells

NOWHERE = Settings(root=Path(__file__).parent, docs=Path(__file__).parent)
CELLS = [
    "# %%\nx = 1\n",
    "# %%\ndef f():\n    '''Doc.'''\n\n\n",
    "# %% [markdown]\n# # Title\n#\n# It's text.\n",
    '# %% [markdown]\n"""\n# Title\n\nText.\n"""\n',
    "# %% [md]\nr'''One $\\alpha$.'''\n",
    "# %% [markdown]\n# ```python\n# %%\n# ```\n",
    "# %%% Part\ny = 2\n",
    "#%%\ny = 3\n",
    "# In[4]:\ny = 4\n",
    '# %%\ntext = """\n# %%\n"""\n',
    "# %%\n# %time y = 5\n# !echo a\n# files = !ls\n# # %no\n",
    "# %%\n# %%time\ny = 6\n",
    '# %% active="py"\nraise SystemExit\n',
    '# %% tags=["active-ipynb"]\n# y = 7\n',
    "# %% [raw]\n# raw\n",
    '# %% language="bash"\n# echo a\n',
    "\n",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(CELLS), max_size=5))
def test_the_cells_are_jupytexts(pieces):
    source = "# %%\nfirst = 0\n" + "".join(pieces)
    theirs = jupytext.reads(source, "py:percent").cells
    ours = [cell for cell in percent_cells(Page("a.py", source)) if cell.lines]
    assert [(c.is_code, "\n".join(line.text for line in c.lines).strip()) for c in ours] == [
        (cell.cell_type == "code", cell.source.strip())
        for cell in theirs
        if cell.cell_type != "raw"
    ]
    written = source.split("\n")
    for number, text in (line for cell in ours for line in cell.lines):
        assert text.removeprefix("%%") in written[number - 1]


def test_a_comment_is_not_taken_for_a_shell_command():
    code = "# copy the frame\n# rm old.csv\n# why?\nx = 1"
    assert read_page("a.py", f"# %% Title\n{code}".encode(), NOWHERE).cells[0].code == code


def test_a_cell_tagged_to_raise_keeps_the_exception_that_it_names():
    marker = '# %% tags=["raises-exception"]\n'
    source = f'{marker}1 / 0\n{marker}# run raises="KeyError"\n{{}}[0]'
    cells = read_page("a.py", source.encode(), NOWHERE).cells
    assert [cell.options.raises for cell in cells] == ["BaseException", "KeyError"]
