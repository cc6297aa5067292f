"""The fonts on paper: Typst's own and matplotlib's, never the system's."""

import re
import unicodedata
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


def spelled_out(text: str) -> str:
    """The text with the name, in brackets, of each character that no font has."""

    def name(char: str) -> str:
        if unicodedata.category(char) in ("Cf", "Mn", "Sk", "Cc"):  # only modifies its neighbour
            return ""
        is_symbol = unicodedata.category(char) == "So"
        return f"[{unicodedata.name(char).lower() if is_symbol else f'U+{ord(char):04X}'}]"

    return text.translate({ord(char): name(char) for char in unprintable(text)})


def missing_characters(text: str) -> str:
    """The cause of a warning about the text, or nothing."""
    missing = unprintable(text)
    listed = ", ".join(f"{char!r} (U+{ord(char):04X})" for char in missing[:3])
    more = f" and {len(missing) - 3} more" if missing[3:] else ""
    return listed and f"no font for printing has {listed}{more}, so paper shows a name or a code"


@cache
def _printable(char: str) -> bool:
    # Typst draws a box for a missing character, unless it is held to PDF/UA.
    trial = '#set document(title: "-")\n' + call("text", char, font=FAMILIES, fallback=False)
    try:
        typst.compile(trial.encode(), font_paths=fonts(), pdf_standards="ua-1")
    except (typst.TypstError, UnicodeEncodeError):
        return False
    return True
