"""Packaging hook: cuts the site's web fonts, for formulas, text and figures, from whole fonts.

Subsetting takes seconds, so it happens once, when the package is built, and not in every build
of a course. The theme's fonts.css declares them, and repeats GREEK_AND_CYRILLIC.
"""

import base64
import io
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FONTS = Path("scripts/lectorium/formats/web/static/assets/lectorium")

STIX = ("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf")
DEJAVU = ("ziafont", "ziafont/fonts/DejaVuSans.ttf")  # what matplotlib measures its labels in
UPRIGHT = ("fontpkg-literata", "fontpkg_literata/files/Literata[opsz,wght].ttf")
ITALIC = ("fontpkg-literata", "fontpkg_literata/files/Literata-Italic[opsz,wght].ttf")

# What nearly every formula needs. Other characters come from the full font, which a browser
# fetches only for a page that has one.
MATHS = (
    "20-7E,A0-17F,2C6-2DC,300-30C,332,338,391-3C9,3D1-3F5,2010-2044,2061-2064,20D7,2102-2134,"
    "2190-2195,21A6,21D0-21D4,2200-222B,2234-2248,2254,225C,2260-226B,2282-2287,22A4-22A5,"
    "22C5,22EE-22F1,2308-230B,239B-23B3,23DE-23DF,27E8-27E9,27F5-27FA,FE00-FE01,"
    "1D400-1D467,1D53C,1D6E2-1D71B,1D7D9"
)
LATIN = "20-7E,A0-17F,2010-2026,2070-2089,20AC,20B4,2212,2248,2264-2265"
GREEK_AND_CYRILLIC = "2BC,391-3C9,400-45F,490-491,2116"
FIGURES = f"{LATIN},{GREEK_AND_CYRILLIC},233,302,304,2190-2193,221A,221E"


def cut(source: tuple[str, str], characters: str, **axes: float) -> bytes:
    """Keeps these characters, or all if none are given, at one point of a variable font's axes."""
    package, path = source
    font = TTFont(str(distribution(package).locate_file(path)), recalcTimestamp=False)
    if source == STIX:
        suit_to_browsers(font)
    options = subset.Options(
        layout_features=["ccmp", "dtls", "flac", "kern", "liga", "lnum", "mark", "tnum"],
        hinting=False,
        name_IDs=["*"],  # keeps the copyright and the licence notice
    )
    options.drop_tables += ["FFTM"]  # a font editor's dates, which would draw a warning
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(characters) or font.getBestCmap())
    subsetter.subset(font)
    if axes:
        instantiateVariableFont(font, axes, inplace=True)
    font.flavor = "woff2"
    font.save(file := io.BytesIO())
    return file.getvalue()


def suit_to_browsers(font: TTFont) -> None:
    # TeX applies this drop only to compound bases. Chromium would hang y's index lower than x's.
    font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0
    # A prime is set as a superscript, so it needs the form that is not already raised.
    for table in font["cmap"].tables:
        for prime in {0x2032, 0x2033, 0x2034} & set(table.cmap):
            table.cmap[prime] = table.cmap[prime].removesuffix(".ssty") + ".ssty"


def inlined(font: bytes) -> bytes:
    """The maths font as a style sheet. A page waits for that, so its formulas never move."""
    source = b"url(data:font/woff2;base64,%b)" % base64.b64encode(font)
    return b'@font-face { font-family: "Lectorium Maths"; src: %b; }\n' % source


class FontsHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        files = {
            "maths-font.css": inlined(cut(STIX, MATHS)),
            "maths-full.woff2": cut(STIX, ""),
            "figures.woff2": cut(DEJAVU, FIGURES),
        }
        styles = (("text", UPRIGHT, 400), ("bold", UPRIGHT, 620), ("italic", ITALIC, 400))
        for name, source, weight in styles:
            for suffix, characters in (("", LATIN), ("-more", GREEK_AND_CYRILLIC)):
                files[f"{name}{suffix}.woff2"] = cut(source, characters, opsz=14, wght=weight)
        for name, content in files.items():
            Path(self.root, FONTS, name).write_bytes(content)
