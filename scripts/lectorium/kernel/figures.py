"""Draws a matplotlib figure, once, as a small SVG that is the same in every build."""

import io
import re
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from lectorium.core.results import Plot

DENSE = 2_000  # marks in one layer, above which pixels are smaller than vectors
RASTER_DPI = 160
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
ID_PREFIX = "\0"  # replaced once the figure's place on the page is known
TAG = re.compile(r"<[a-z][^>]*>")


def draw(figure: Figure) -> Plot:
    adapts = not any(map(_has_colour_map, figure.axes))
    for axes in figure.axes:
        _rasterise_dense_layers(axes)
    buffer, boxes = io.StringIO(), []

    def measure(event: Any) -> None:
        boxes.append(_extent(figure, event.renderer))

    canvas, dpi = figure.canvas, figure.dpi
    settings = {"svg.fonttype": "none", "svg.hashsalt": "lectorium", "svg.image_inline": True}
    # savefig would lay the figure out in a first pass and draw it in a second.
    with matplotlib.rc_context(settings):  # type: ignore[arg-type]
        figure.patch.set_visible(figure.get_facecolor() != (1, 1, 1, 1))
        figure.dpi = RASTER_DPI
        svg_canvas = FigureCanvasSVG(figure)
        # The renderer that drew the labels has already measured them.
        watch = svg_canvas.mpl_connect("draw_event", measure)
        svg_canvas.print_svg(buffer, metadata=NO_METADATA)
        svg_canvas.mpl_disconnect(watch)
        figure.patch.set_visible(True)
    figure.set_canvas(canvas)
    figure.dpi = dpi
    plt.close(figure)
    return {"kind": "plot", "svg": _slim(buffer.getvalue(), boxes[-1]), "adapts": adapts}


def _has_colour_map(axes: Axes) -> bool:
    # Contours have values even when their colours were given.
    layers = [layer for layer in axes.collections if getattr(layer, "colors", None) is None]
    return bool(axes.images) or any(layer.get_array() is not None for layer in layers)


def _rasterise_dense_layers(axes: Axes) -> None:
    for layer in axes.collections:
        if _marks(layer) > DENSE:
            layer.set_rasterized(True)
    for line in axes.lines:
        has_markers = line.get_marker() not in ("None", "none", "", " ")
        if len(line.get_xydata()) > DENSE * (1 if has_markers else 25):  # type: ignore[arg-type]
            line.set_rasterized(True)


def _marks(layer: Collection) -> int:
    if isinstance(layer, QuadMesh):
        return int(layer.get_coordinates().size) // 2  # type: ignore[union-attr]
    return max(len(layer.get_offsets()), len(layer.get_paths()))  # type: ignore[arg-type]


def _extent(figure: Figure, renderer: RendererBase) -> tuple[float, float, float, float]:
    """The view box, in points. Like Jupyter's, it takes in labels that hang over the edge."""
    width, height = figure.get_size_inches() * 72
    if figure.get_layout_engine() is not None and figure.get_constrained_layout():
        return 0, 0, width, height
    tight = figure.get_tightbbox(renderer)
    box = Bbox(tight.get_points() * 72).padded(4)
    return box.x0, height - box.y1, box.width, box.height


def _slim(svg: str, box: tuple[float, float, float, float]) -> str:
    body = svg[svg.index(">", svg.index("<svg")) + 1 :]
    body = re.sub(r"<defs>\s*<style.*?</style>\s*</defs>", "", body, count=1, flags=re.DOTALL)
    used = set(re.findall(r'(?:href="|url\()#([\w-]+)', body))
    # matplotlib derives some ids from memory addresses, so all are numbered afresh.
    ids = {name: f"{ID_PREFIX}-{n}" for n, name in enumerate(_in_order(body, used))}

    def slim_tag(tag: re.Match[str]) -> str:
        text = " ".join(tag[0].split())
        text = re.sub(r' id="([^"]*)"', lambda m: f' id="{ids[m[1]]}"' if m[1] in ids else "", text)
        if "#" in text:
            text = re.sub(r'(href="#|url\(#)([\w-]+)', lambda m: m[1] + ids.get(m[2], m[2]), text)
        if not text.startswith("<image"):
            text = re.sub(r"(?<=[1-9]\.\d\d)\d+|(?<=\d0\.\d\d)\d+", "", text)
        return text

    body = re.sub(r">\s*\n\s*<", "><", TAG.sub(slim_tag, body)).strip()
    body = re.sub(
        r"font-family: 'DejaVu Sans',[^;\"]*", "font-family: 'DejaVu Sans', sans-serif", body
    )
    x, y, width, height = (f"{number:z.1f}" for number in box)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f' viewBox="{x} {y} {width} {height}" width="{width}" height="{height}"'
        f' style="fill: #000000; stroke-linejoin: round; stroke-linecap: butt">{body}'
    )


def _in_order(body: str, used: set[str]) -> list[str]:
    return [name for name in re.findall(r' id="([^"]*)"', body) if name in used]
