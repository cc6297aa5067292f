"""Collects what a cell shows, in the order that Jupyter would show it."""

import json
import re
import sys
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from lectorium.cache.environment import library_folders
from lectorium.cache.store import key_of
from lectorium.core import limits
from lectorium.core.numbers import Scalar, words
from lectorium.core.results import TOO_MUCH_TEXT, Output, Refusal
from lectorium.kernel.bundles import output_of, random_ids
from lectorium.kernel.frames import STANDARD_LIBRARY
from lectorium.kernel.stylers import styler_table
from lectorium.kernel.tables import as_table

ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]{9,}")
CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f]")
PLAIN = (int, float, complex, bool, str, type(None))
LINE = 79  # characters, beyond which IPython breaks a list into lines


class Outputs:
    current: ClassVar["Outputs | None"] = None  # for plt.show(), which is given no arguments
    OWN_TYPE = "application/vnd.lectorium.output+json"  # carries `own_output` through IPython

    def __init__(self, job_folder: Path, root: Path) -> None:
        self._printed = (job_folder / "stdout").open("rb", buffering=0)
        self._errors = (job_folder / "stderr").open("rb", buffering=0)
        self._shown: list[Output] = []
        self._bytes = 0
        self._by_display_id: dict[str, Output] = {}
        self._clears_next = False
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

    def display(self, *objects: object, **options: Any) -> Any:
        """IPython's `display`, which is loaded only for what needs it."""
        if options:
            return _ipython_display(*objects, **options)
        for value in objects:
            if output := self.own_output(value):
                self.add(output)
            elif _is_plain(value) and "IPython" not in sys.modules:
                self.add({"kind": "text", "text": repr(value)})
            else:
                _ipython_display(value)
        return None

    def own_output(self, value: Any) -> Output | None:
        """Figures and tables, which keep more meaning than their MIME bundles would."""
        if _is_instance(value, "matplotlib.figure", "Figure"):
            from lectorium.kernel.figures import draw

            return draw(value)
        if _is_instance(value, "matplotlib.animation", "Animation"):
            output = output_of({"text/html": value._repr_html_() or value.to_jshtml()}, {})
            sys.modules["matplotlib.pyplot"].close(value._fig)  # it would show the last frame
            return output
        if _is_instance(value, "pandas.io.formats.style", "Styler"):
            return styler_table(value)
        return as_table(value)

    def publish(
        self, bundle: dict[str, Any], metadata: dict[str, Any], display_id: str | None, update: bool
    ) -> None:
        """Shows what IPython publishes. An update replaces an output of this cell, or follows."""
        if not (output := bundle.get(self.OWN_TYPE) or output_of(bundle, metadata)):
            return
        self.add(output)
        if display_id:
            old = self._by_display_id.get(display_id) if update else None
            self._by_display_id[display_id] = output
            for index in (index for index, shown in enumerate(self._shown[:-1]) if shown is old):
                self._bytes -= _size(self._shown[index])
                self._shown[index] = self._shown.pop()

    def clear(self, wait: bool) -> None:
        """Clears the cell's output, at once or when the next one comes."""
        self._collect_printed()
        self._clears_next = wait
        if not wait:
            self._bytes -= sum(map(_size, self._shown))
            self._shown = []

    def show_result(self, value: object, as_sentence: bool = False) -> None:
        """Shows a cell's last expression."""
        if isinstance(value, str) and as_sentence:
            self.show_figures()
            self.add({"kind": "sentence", "text": value})
        elif figure := _wrapped_figure(value):
            if not sys.modules["matplotlib.pyplot"].fignum_exists(getattr(figure, "number", 0)):
                self.display(figure)
        elif not (value is None or _is_plotting_leftover(value)):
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
        shown, self._shown, self._clears_next = self._shown, [], False
        for index, output in enumerate(shown):
            if output["kind"] == "plot":
                prefix = "-".join([*re.findall(r"\w+", name), str(index)])
                output["svg"] = output["svg"].replace("\0", prefix)
            elif output["kind"] == "html":
                for count, found in enumerate(random_ids(output["text"])):
                    steady = key_of(name, index, count)[: len(found)]
                    output["text"] = output["text"].replace(found, steady)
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
        if self._clears_next:
            self._bytes -= sum(map(_size, self._shown))
            self._shown, self._clears_next = [], False
        if output["kind"] == "table":
            output["rows"] = [[self.scrubbed(cell) for cell in row] for row in output["rows"]]
            output["head"] = [[(self.scrubbed(t), n) for t, n in row] for row in output["head"]]
        elif output["kind"] == "plot":
            output["svg"] = self.scrub(output["svg"])
        elif (
            output["kind"] != "chart"
            and output["kind"] != "picture"
            and output["kind"] != "download"
        ):
            output["text"] = self.scrub(output["text"])
            for media, text in output.get("bundle", {}).items():
                output["bundle"][media] = self.scrub(str(text))
            if output["kind"] == "text" and len(output["text"]) > limits.PRINTED_BYTES:
                raise Refusal(*TOO_MUCH_TEXT)
        size = _size(output)
        self.require_room(size)
        self._bytes += size
        self._shown.append(output)


def _is_plain(value: Any) -> bool:
    """Whether IPython would show just its repr, so that the page need not load IPython."""
    if type(value) in (list, tuple, dict):
        items = [*value, *value.values()] if type(value) is dict else value
        is_short = len(items) < LINE and len(text := repr(value)) <= LINE and "..." not in text
        return is_short and all(map(_is_plain, items))
    return type(value) in (*PLAIN, np.ndarray) or isinstance(value, np.generic)


def _last_overwrite(line: str) -> str:
    return line.rstrip("\r").rpartition("\r")[2]


def _size(output: Output) -> int:
    return len(json.dumps(output)) + 100


def _ipython_display(*objects: object, **options: Any) -> Any:
    from IPython.display import display  # importing IPython starts the page's shell

    return display(*objects, **options)


def _is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _wrapped_figure(value: object) -> Any:
    """The figure of a seaborn grid or a scikit-learn display, which have nothing else to show."""
    if type(value).__module__.startswith(("seaborn.axisgrid", "seaborn.matrix", "sklearn.")):
        figure = getattr(value, "figure", None) or getattr(value, "figure_", None)
        return figure if _is_instance(figure, "matplotlib.figure", "Figure") else None
    return None


def _is_plotting_leftover(value: Any) -> bool:
    """What a plotting call returns, such as [<Line2D>]: noise that no author means to show."""
    if type(value).__module__.startswith(("matplotlib.", "mpl_toolkits.")):
        return not (hasattr(value, "_repr_png_") or hasattr(value, "_repr_html_"))
    if type(value) is dict:  # from boxplot
        value = list(value.values())
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat[:3])
    return isinstance(value, list | tuple) and any(
        _is_plotting_leftover(item) or _is_instance(item, "matplotlib.figure", "Figure")
        for item in value[:3]
    )
