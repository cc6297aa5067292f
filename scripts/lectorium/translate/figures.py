"""Puts other words into a plot, and makes room for them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from turbohtml import Element, Text

SHARES = {"start": 0.0, "middle": 0.5, "end": 1.0}  # of a label that lies before its anchor
SMALLEST = 0.7  # the share of its size to which a label may shrink
OVERHANG = 0.12  # the share of its width by which a plot may grow on each side
GROWTH = 1.5  # how far a label may spread over marks, which are not measured
MARKER = 3  # ems before the text of a legend's entry


@dataclass
class Label:
    group: Element  # of its lines
    text: str
    style: str
    size: float
    transform: str  # to the start of the first line's baseline
    x: float  # of the anchor
    y: float
    share: float
    angle: float

    @property
    def span(self) -> tuple[float, float]:
        width = _width(self.text, self.size)
        return self.x - self.share * width, self.x + (1 - self.share) * width


def translate_plot(svg: Element, translated: Callable[[str], str]) -> list[str]:
    """Returns the new labels that are too long even when shrunk."""
    labels = [_label(group) for group in svg.select("g:has(> text):not(:has(tspan))")]
    left, top, width, height = map(float, (svg.attr("viewBox") or "").split())
    reach, crowded = [left, left + width], []
    for label in labels:
        if (text := translated(label.text)) == label.text:
            continue
        if label.angle:
            room = 2 * min(label.y - top, top + height - label.y) if label.share == 0.5 else 0
            room = room if abs(label.angle) == 90 else GROWTH * _width(label.text, label.size)
        else:
            room = _room(label, labels, left - OVERHANG * width, left + (1 + OVERHANG) * width)
        scale = max(room, _width(label.text, label.size)) / max(_width(text, label.size), 1)
        crowded += [text] * (scale < SMALLEST)
        size = label.size * min(max(scale, SMALLEST), 1)
        _rewrite(label, text, size)
        if not label.angle:
            length = _width(text, size)
            reach += [label.x - label.share * length - 2, label.x + (1 - label.share) * length + 2]
    if (new_width := max(reach) - min(reach)) > width + 2.5:
        svg.attrs["viewBox"] = f"{min(reach):.1f} {top} {new_width:.1f} {height}"
        svg.attrs["width"] = f"{new_width:.1f}"
    return crowded


def _label(group: Element) -> Label:
    lines = group.select(":scope > text")
    style, transform = lines[0].attr("style") or "", lines[0].attr("transform") or ""
    size = float((re.findall(r"([\d.]+)px", style) or [10])[0])
    angle = float((re.findall(r"rotate\(([-\d.]+)", transform) or [0])[0])
    text = "\n".join(line.text for line in lines)
    if lines[0].attr("x") is not None:
        x, y = float(lines[0].attr("x") or 0), float(lines[0].attr("y") or 0)
        share = SHARES[(re.findall(r"text-anchor: (\w+)", style) or ["start"])[0]]
        return Label(group, text, style, size, transform, x, y, share, angle)
    # Each of several lines is placed by its start, so their alignment is read from those.
    starts = [
        list(map(float, re.findall(r"-?[\d.]+", line.attr("transform") or "0 0"))) for line in lines
    ]
    widths = [_width(line.text, size) for line in lines]

    def spread(share: float) -> float:
        anchors = [start[0] + share * width for start, width in zip(starts, widths, strict=True)]
        return max(anchors) - min(anchors)

    share = 0.5 if angle else min((0.5, 0.0, 1.0), key=spread)
    x, y = starts[0][:2]
    x, y = (x, y - share * widths[0]) if angle == -90 else (x + share * widths[0], y)
    return Label(group, text, style, size, f"rotate({angle:g} {x:.2f} {y:.2f})", x, y, share, angle)


def _room(label: Label, labels: list[Label], left: float, right: float) -> float:
    """How wide it may be. It shares each gap with its neighbour, which may grow too."""
    start, end = label.span
    depth = label.size * (1 + 1.2 * label.text.count("\n"))
    for other in labels:
        if other is label or not (other.angle or -label.size < other.y - label.y < depth):
            continue
        near, far = (other.x - other.size, other.x + 3) if other.angle else other.span
        if far <= start:
            left = max(left, far + 2 if other.angle else (far + start) / 2 + 1)
        elif near >= end:
            is_legend = other.share == label.share == 0
            right = min(right, near - MARKER * label.size if is_legend else (near + end) / 2 - 1)
    before, after = label.x - left, right - label.x
    room = {0.0: after, 0.5: 2 * min(before, after), 1.0: before}[label.share]
    return min(room, GROWTH * (end - start) + 3 * label.size)


def _rewrite(label: Label, text: str, size: float) -> None:
    anchor = next(name for name, share in SHARES.items() if share == label.share)
    style = re.sub(
        r"; text-anchor: \w+", "", re.sub(r"[\d.]+px", f"{size:.1f}px", label.style, count=1)
    )
    first = label.group.select(":scope > text")[0]
    lines = text.split("\n")
    # Extra lines spread both ways from where the label was.
    top = label.y - 0.6 * size * (len(lines) - 1 - label.text.count("\n"))
    label.group.remove(":scope > text")
    for index, line in enumerate(lines):
        place = {"x": f"{label.x:.2f}", "y": f"{top + 1.2 * size * index:.2f}"}
        attributes = {"style": f"{style}; text-anchor: {anchor}", "transform": label.transform}
        label.group.append(Element(first.tag, attributes | place, [Text(line)]))


@lru_cache(maxsize=8192)
def _width(text: str, size: float) -> float:
    return float(max(map(_font().getlength, text.split("\n")))) * size / 100


@cache
def _font() -> Any:
    from PIL import ImageFont

    matplotlib = find_spec("matplotlib")  # importing it would take longer than all the labels
    assert matplotlib and matplotlib.origin
    file = Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    return ImageFont.truetype(file, 100, layout_engine=ImageFont.Layout.BASIC)
