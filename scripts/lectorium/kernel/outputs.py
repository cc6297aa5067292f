"""Collects what a cell shows, in the order that Jupyter would show it."""

import base64
import json
import pprint
import re
import sys
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from lectorium.cache.environment import library_folders
from lectorium.core import limits
from lectorium.core.numbers import Scalar, words
from lectorium.core.results import TOO_MUCH_TEXT, Output, Refusal
from lectorium.kernel.frames import STANDARD_LIBRARY
from lectorium.kernel.stylers import styler_table
from lectorium.kernel.tables import as_table

ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]{9,}")
CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f]")
TEXT_REPRS: dict[str, Literal["html", "markdown", "latex"]] = {
    "_repr_html_": "html",
    "_repr_markdown_": "markdown",
    "_repr_latex_": "latex",
}
PICTURE_REPRS = {
    "_repr_svg_": "image/svg+xml",
    "_repr_png_": "image/png",
    "_repr_jpeg_": "image/jpeg",
}


class Outputs:
    current: ClassVar["Outputs | None"] = None  # for plt.show(), which is given no arguments

    def __init__(self, job_folder: Path, root: Path) -> None:
        self._printed = (job_folder / "stdout").open("rb", buffering=0)
        self._errors = (job_folder / "stderr").open("rb", buffering=0)
        self._shown: list[Output] = []
        self._bytes = 0
        places = {str(Path.home()): "~", str(root): ".", sys.prefix: "<python>"}
        places |= dict.fromkeys([STANDARD_LIBRARY, *library_folders()], "<library>")
        self._places = {path: name for path, name in places.items() if len(Path(path).parts) > 1}
        longest_first = sorted(self._places, key=len, reverse=True)
        self._place = re.compile(
            rf"(?<![\w.])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])"
        )
        Outputs.current = self

    def scrub(self, text: str) -> str:
        """Text without this machine's paths and memory addresses, which no two builds share."""
        text = text.encode(errors="replace").decode()
        return ADDRESS.sub("", self._place.sub(lambda found: self._places[found[0]], text))

    def scrubbed(self, scalar: Scalar) -> Scalar:
        return words(self.scrub(scalar["text"])) if scalar["kind"] == "text" else scalar

    def display(self, *objects: object, **_: object) -> None:
        for shown in objects:
            self.add(self._convert(shown))

    def show_result(self, value: object, as_sentence: bool = False) -> None:
        """Shows a cell's last expression."""
        if isinstance(value, str) and as_sentence:
            self.show_figures()
            self.add({"kind": "sentence", "text": value})
        elif _is_figure(value) or not (value is None or _is_plotting_leftover(value)):
            self.display(value)

    def show_figures(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in pyplot.get_fignums():
                figure = pyplot.figure(number)
                if len(figure.get_children()) > 1:  # more than its background
                    self.display(figure)
                pyplot.close(figure)

    def add(self, output: Output) -> None:
        self._collect_printed()
        self._append(output)

    def require_room(self, size: int) -> None:
        if self._bytes + size > limits.OUTPUT_BYTES:
            cause = f"the page's results take more than {limits.OUTPUT_BYTES:,} bytes"
            raise Refusal(cause, "Show less, or split the page.")

    def take(self, name: str) -> list[Output]:
        """What has been shown since the last call. The name keeps figures' ids apart."""
        self.show_figures()
        self._collect_printed()
        shown, self._shown = self._shown, []
        for index, output in enumerate(shown):
            if output["kind"] == "plot":
                prefix = "-".join([*re.findall(r"\w+", name), str(index)])
                output["svg"] = output["svg"].replace("\0", prefix)
        return shown

    def put_back(self, shown: list[Output]) -> None:
        self._shown = shown

    def discard(self) -> None:
        self._shown = []
        self._printed.seek(0, 2)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def take_errors(self) -> str:
        return self.scrub(self._errors.read(limits.PRINTED_BYTES).decode(errors="replace")).strip()

    def _collect_printed(self) -> None:
        printed = self._printed.read(limits.PRINTED_BYTES + 1)
        if self._printed.tell() > limits.PRINTED_BYTES and printed:
            raise Refusal(*TOO_MUCH_TEXT)
        text = printed.decode(errors="replace")
        if CONTROL.search(text):
            text = CONTROL.sub("", "\n".join(map(_last_overwrite, text.split("\n"))))
        if text.strip():
            self._append({"kind": "text", "text": text.rstrip().lstrip("\n")})

    def _append(self, output: Output) -> None:
        if output["kind"] == "table":
            output["rows"] = [[self.scrubbed(cell) for cell in row] for row in output["rows"]]
            output["head"] = [[(self.scrubbed(t), n) for t, n in row] for row in output["head"]]
        elif output["kind"] == "plot":
            output["svg"] = self.scrub(output["svg"])
        elif "text" in output:
            output["text"] = self.scrub(output["text"])  # type: ignore[typeddict-item,typeddict-unknown-key]
        size = len(json.dumps(output)) + 100
        self.require_room(size)
        self._bytes += size
        self._shown.append(output)

    def _convert(self, value: Any) -> Output:
        if _is_figure(value):
            from lectorium.kernel.figures import draw

            return draw(value)
        if table := as_table(value):
            return table
        styles = sys.modules.get("pandas.io.formats.style")
        if styles and isinstance(value, styles.Styler):
            return styler_table(value)
        # An estimator's own HTML is a widget with scripts and random ids.
        is_plain = isinstance(value, type) or hasattr(value, "get_params")
        if not is_plain and (rich := _rich(value)):
            return rich
        is_container = type(value) in (list, tuple, dict, set)
        text = (
            pprint.pformat(value, sort_dicts=False, compact=True) if is_container else repr(value)
        )
        if len(text) > limits.PRINTED_BYTES:
            raise Refusal(*TOO_MUCH_TEXT)
        return {"kind": "text", "text": text}


def _rich(value: Any) -> Output | None:
    for method in (*TEXT_REPRS, *PICTURE_REPRS):
        data = getattr(value, method)() if hasattr(type(value), method) else None
        data = data[0] if isinstance(data, tuple) else data
        if not data:
            continue
        if method in TEXT_REPRS:
            return {"kind": TEXT_REPRS[method], "text": data}
        if isinstance(data, bytes) or method == "_repr_svg_":
            data = base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()
        return {"kind": "picture", "name": PICTURE_REPRS[method], "base64": data.strip()}
    return None


def _last_overwrite(line: str) -> str:
    return line.rstrip("\r").rpartition("\r")[2]


def _is_figure(value: object) -> bool:
    figures = sys.modules.get("matplotlib.figure")
    return figures is not None and isinstance(value, figures.Figure)


def _is_plotting_leftover(value: Any) -> bool:
    """What a plotting call returns, such as [<Line2D>]: noise that no author means to show."""
    if type(value).__module__.startswith(("matplotlib.", "mpl_toolkits.")):
        return not hasattr(value, "_repr_png_")
    if type(value) is dict:  # from boxplot
        value = list(value.values())
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat[:3])
    return isinstance(value, list | tuple) and any(map(_is_plotting_leftover, value[:3]))
