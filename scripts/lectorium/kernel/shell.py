"""IPython's shell, with its output going to the page. Importing IPython starts it."""

import sys
import tempfile
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lectorium.kernel.outputs import Outputs


class _Formatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> Any:
        if Outputs.current and (output := Outputs.current.own_output(obj)):
            return {Outputs.OWN_TYPE: output}, {}
        return super().format(obj, include, exclude)  # type: ignore[no-untyped-call]


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        display_id = (options.get("transient") or {}).get("display_id")
        if Outputs.current:
            Outputs.current.publish(data, metadata or {}, display_id, options.get("update", False))

    def clear_output(self, wait: bool = False) -> None:
        if Outputs.current:
            Outputs.current.clear(wait)


class PageShell(InteractiveShell):
    def init_display_formatter(self) -> None:
        self.display_formatter = _Formatter(parent=self)

    def init_virtualenv(self) -> None:
        """The import path stays as it is."""

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window to keep alive."""

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """IPython would print the error and carry on. Here it fails the cell."""
        raise (exc_tuple or sys.exc_info())[1]  # type: ignore[misc]


def start_shell() -> None:
    """Makes the shell that `IPython.get_ipython()` returns. It shares the page's namespace."""
    page = sys.modules["__main__"]
    names = dict(vars(page))
    shell = PageShell.instance(
        config=Config(HistoryManager={"enabled": False}),
        ipython_dir=f"{tempfile.gettempdir()}-ipython",
        user_module=page,
        display_pub_class=_Publisher,
        colors="nocolor",
    )
    shell.builtin_trap.activate()  # libraries look for get_ipython among the builtins
    vars(page).update(names)  # IPython sets _, In and Out, which may be the author's by now
