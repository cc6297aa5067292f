"""Gives each colour of a figure a twin for dark pages, so that one drawing serves both."""

import colorsys
import re
from functools import cache

from turbohtml import Element

COLOUR = re.compile(r"(?<![\w-])(fill|stroke): (#[0-9a-f]{6})")
DARK_PAGE, BRIGHTEST = 0.14, 0.92  # the lightness that white and black turn into
LEAST_LUMA = 0.52  # that a line needs to stand out on the dark page


def adapt(plot: Element) -> None:
    for mark in plot.select("[style]"):
        mark.attrs["style"] = _adapt_style(mark.attr("style"))


@cache
def _adapt_style(style: str) -> str:
    return COLOUR.sub(lambda found: f"{found[1]}: light-dark({found[2]},{_twin(found[2])})", style)


def _twin(colour: str) -> str:
    rgb = tuple(channel / 255 for channel in bytes.fromhex(colour[1:]))
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    if max(rgb) - min(rgb) < 0.15 or lightness > 0.8:  # ink, greys and pale tints swap ends
        lightness = DARK_PAGE + (BRIGHTEST - DARK_PAGE) * (1 - lightness) ** 0.8
        rgb = colorsys.hls_to_rgb(hue, lightness, saturation / 2)
    else:  # a full colour keeps its hue, so that "the blue line" stays true
        while colorsys.rgb_to_yiq(*rgb)[0] < LEAST_LUMA:
            lightness += 0.02
            rgb = colorsys.hls_to_rgb(hue, lightness, saturation * 0.9)
    return "#" + bytes(round(channel * 255) for channel in rgb).hex()
