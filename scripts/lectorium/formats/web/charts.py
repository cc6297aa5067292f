"""Charts that are drawn in the browser, with scripts that come from their Python packages."""

from collections.abc import Callable
from importlib.resources import files

from turbohtml import Element

from lectorium.core.document import Place
from lectorium.core.nodes import of_kind

LOADER = "assets/lectorium/charts.js"


def _plotly_script() -> bytes:
    return files("plotly").joinpath("package_data/plotly.min.js").read_bytes()


def _vega_script() -> bytes:
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg,unused-ignore]


SCRIPTS: dict[str, Callable[[], bytes]] = {  # by path in the site
    "assets/lectorium/plotly.js": _plotly_script,
    "assets/lectorium/vega.js": _vega_script,
}


def connect_charts(root: Element, place: Place, scripts: set[str]) -> Element:
    """Makes each chart an element that the loader draws, and adds its script to `scripts`."""
    for chart in root.select(of_kind("chart")):
        scripts.add(script := f"assets/lectorium/{chart.attr('data-library')}.js")
        chart.tag, chart.attrs["data-script"] = "lx-chart", place.address_of(script)
    return root
