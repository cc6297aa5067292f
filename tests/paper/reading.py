"""Reads PDFs back, and says what a page's HTML should have put in them."""

import re
import unicodedata
from collections import Counter

import pymupdf

# Invisible operators and variation selectors, and the strokes of \overline and \underline.
UNSEEN = re.compile("[\\s\u2061-\u2064\ufe00-\ufe0f\u0332]")
# MathML has spacing accents where a PDF has combining ones, and a PDF has no double prime.
SAME = str.maketrans({"ˆ": "\u0302", "ˇ": "\u030c", "¯": "\u0304", "→": "\u20d7", "`": "\u0300"})


def opened(pdf):
    return pymupdf.open(stream=pdf) if isinstance(pdf, bytes) else pymupdf.open(pdf)


def spans(page):
    """Every run of text, even one that lies off the page."""
    blocks = page.get_text("dict", flags=0, clip=pymupdf.INFINITE_RECT())["blocks"]
    return [span for block in blocks for line in block["lines"] for span in line["spans"]]


def text_of(pdf):
    """The text on one line, with hyphenated words whole again."""
    text = "".join(page.get_text(flags=0) for page in opened(pdf))
    return " ".join(text.replace("\xad\n", "").split())


def squeezed(text):
    """Without spaces, which depend on where lines break."""
    return re.sub(r"[\s\xad]", "", text)


def symbols(text):
    plain = unicodedata.normalize("NFKD", text.translate(SAME))
    return Counter(UNSEEN.sub("", plain))


def formula_symbols(pdf):
    """The symbols that are set in the fonts of formulas, which nothing else uses."""
    runs = [run for page in opened(pdf) for run in page.get_texttrace()]
    glyphs = (glyph for run in runs if run["font"].startswith("NewCM") for glyph in run["chars"])
    # A tall bracket is built from pieces, of which only the first stands for a character.
    return symbols("".join(chr(glyph[0]) for glyph in glyphs).replace("\ufffd", ""))


def beyond_margins(pdf, margin=36):
    """Text that is within half an inch of the left or right edge, or off the page."""
    return [
        (page.number + 1, span["text"])
        for page in opened(pdf)
        for span in spans(page)
        if span["text"].strip()
        and not pymupdf.Rect(margin, 10, page.rect.x1 - margin, page.rect.y1 - 10).contains(
            pymupdf.Point(span["bbox"][2], span["origin"][1])
        )
    ]


def structure(pdf):
    """The source of all the PDF's objects, where its tags and alt texts are."""
    document = opened(pdf)
    return "".join(document.xref_object(xref) for xref in range(1, document.xref_length()))


def longest_blank(page):
    """The tallest stretch with nothing printed, as a share of the page's height."""
    image = page.get_pixmap(dpi=36, colorspace=pymupdf.csGRAY)
    rows = range(int(image.height * 0.09), int(image.height * 0.91))  # within the margins
    samples = image.samples
    lines = (samples[y * image.stride : (y + 1) * image.stride] for y in rows)
    blanks = "".join("-" if min(line) > 252 else " " for line in lines)
    return max(map(len, blanks.split()), default=0) / image.height
