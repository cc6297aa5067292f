"""The fonts on paper: Typst's own and matplotlib's, never the system's."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import typst

from lectorium.formats.pdf.markup import Value, call

# Each kind of text falls back on all of these, so a character prints everywhere or nowhere.
FAMILIES: list[Value] = [
    "Libertinus Serif",
    "New Computer Modern Math",
    "DejaVu Sans",
    "DejaVu Sans Mono",
]
_UNUSUAL = re.compile(r"[^\t\n\r -~]")


@cache
def fonts() -> typst.Fonts:
    matplotlib = find_spec("matplotlib")  # importing it would take longer than a handout
    assert matplotlib and matplotlib.origin
    folder = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    return typst.Fonts(include_system_fonts=False, font_paths=[str(folder)])


def unprintable(text: str) -> list[str]:
    """The characters of the text that no font has."""
    return [char for char in dict.fromkeys(_UNUSUAL.findall(text)) if not _printable(char)]


@cache
def _printable(char: str) -> bool:
    # Typst draws a box for a missing character, unless it is held to PDF/UA.
    trial = '#set document(title: "-")\n' + call("text", char, font=FAMILIES, fallback=False)
    try:
        typst.compile(trial.encode(), font_paths=fonts(), pdf_standards="ua-1")
    except (typst.TypstError, UnicodeEncodeError):
        return False
    return True
