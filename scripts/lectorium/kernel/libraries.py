"""Makes libraries show their output on the page, each as soon as the page imports it."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

NO_DATE = "(left out)"


def _start_shell(_: Any) -> None:
    from lectorium.kernel.shell import start_shell

    start_shell()


def _set_up_plotly(module: Any) -> None:
    """Other renderers would open a browser, write a file or load a script from elsewhere."""
    for name in set(module.renderers) - {"png", "jpeg", "jpg", "svg", "json"}:
        module.renderers[name] = module.renderers["plotly_mimetype"]
    module.renderers.default = "plotly_mimetype"


def _set_up_altair(altair: Any) -> None:
    altair.renderers.enable("mimetype")
    for name in set(altair.renderers.names()) - {"png", "svg", "json"}:
        altair.renderers.register(name, altair.renderers.get())


def _undate_summary(module: Any) -> None:
    """statsmodels has no setting to leave out the time of the build."""
    summary_top = module.summary_top

    @wraps(summary_top)
    def undated(*arguments: Any, **options: Any) -> Any:
        if rows := options.get("gleft"):
            options["gleft"] = [
                (name, [NO_DATE] if name in ("Date:", "Time:") else texts) for name, texts in rows
            ]
        return summary_top(*arguments, **options)

    module.summary_top = undated


def _undate_summary2(module: Any) -> None:
    summary_model = module.summary_model
    module.summary_model = lambda results: summary_model(results) | {"Date:": NO_DATE}


SET_UPS: dict[str, Callable[[Any], None]] = {
    "IPython": _start_shell,
    "plotly.io._renderers": _set_up_plotly,
    "altair": _set_up_altair,
    "statsmodels.iolib.summary": _undate_summary,
    "statsmodels.iolib.summary2": _undate_summary2,
}


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in SET_UPS else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_set_up(module: Any) -> None:
                load(module)
                SET_UPS[name](module)

            spec.loader.exec_module = load_and_set_up  # type: ignore[method-assign]
        return spec


def set_up_libraries() -> None:
    """None of these may be preloaded for other pages: a page could tell that it has a shell."""
    sys.meta_path.insert(0, _Finder)
