"""Turns a MIME bundle, as IPython gives it, into the output that the page shows."""

import base64
import json
import re
import warnings
from importlib.util import find_spec
from typing import Any, Literal

from lectorium.core.results import Blob, Chart, Output, Refusal, Text

CHART = re.compile(r"application/vnd\.(plotly|vegalite|vega)\.v\d+[+.]json")
TEXTS: dict[str, Literal["mermaid", "html", "markdown", "latex"]] = {
    "text/vnd.mermaid": "mermaid",
    "text/html": "html",
    "text/markdown": "markdown",
    "text/latex": "latex",
}
PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
RANDOM = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|(?<=^T_)[0-9a-f]{5}\b")
FIRST_FRAME = re.compile(r'frames\[0\] = "data:([\w/+]+);base64,([^"]*)"')
# matplotlib's player takes its icons from another site. These stand in for them, in its order.
PLAYER_ICONS = ("−", "|◁", "◁", "◀\ufe0e", "❚❚", "▶\ufe0e", "▷", "▷|", "+")


class OutputWarning(UserWarning):
    pass


def output_of(bundle: dict[str, Any], metadata: dict[str, Any]) -> Output | None:
    """The richest form that a page can show, in Jupyter's order of preference."""
    for media in bundle:
        if library := CHART.fullmatch(media):
            return _chart(library[1], bundle[media])
    pictures = (_picture(m, bundle[m], metadata.get(m) or {}) for m in PICTURES if bundle.get(m))
    picture = next(pictures, None)
    for media, kind in TEXTS.items():
        if bundle.get(media):
            others = {m: data for m, data in bundle.items() if m != media and m[:5] == "text/"}
            output = Text(kind=kind, text=bundle[media], bundle=others)
            if picture:
                output["still"] = picture
            return _without_outside_icons(output) if kind == "html" else output
    if picture:
        return picture
    if "application/json" in bundle:
        text = json.dumps(bundle["application/json"], indent=2, ensure_ascii=False, default=str)
        return {"kind": "text", "text": text}
    if unshown := sorted(set(bundle) - {"text/plain", *TEXTS, *PICTURES}):
        _warn(
            f"a page cannot show {' or '.join(unshown)}, so it has only this output's plain text."
            " Show a figure, a table or an explorer instead."
        )
    return {"kind": "text", "text": bundle["text/plain"]} if bundle.get("text/plain") else None


def random_ids(html: str) -> list[str]:
    """What libraries put into their elements' ids to keep them apart, such as a UUID."""
    if "id=" not in html:
        return []
    from turbohtml import parse_fragment

    ids = (element.attr("id") or "" for element in parse_fragment(html).select("[id]"))
    return list(dict.fromkeys(found for name in ids for found in RANDOM.findall(name)))


def _warn(message: str) -> None:
    warnings.showwarning(message, OutputWarning, "", 0)  # past any filter that the author has set


def _picture(media: str, data: str | bytes, size: dict[str, Any]) -> Blob:
    if isinstance(data, bytes) or media == "image/svg+xml":
        data = base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()
    picture = Blob(kind="picture", name=media, base64="".join(data.split()))
    if isinstance(size.get("width"), int | float):
        picture["width"] = round(size["width"])
    return picture


def _without_outside_icons(output: Text) -> Text:
    """Makes the player of a matplotlib animation self-contained, and its first frame the still."""
    if "anim-buttons" in output["text"] and (frame := FIRST_FRAME.search(output["text"])):
        from turbohtml import parse_fragment

        player = parse_fragment(output["text"]).remove("link")
        for icon, sign in zip(player.select(".anim-buttons i"), PLAYER_ICONS, strict=False):
            icon.text = sign
        for slider in player.select(".anim-slider"):
            slider.attrs["aria-label"] = "Frame"
        output["text"] = player.inner_html
        output["still"] = _picture(frame[1], frame[2].replace("\\", ""), {})
    return output


def _chart(library: str, spec: dict[str, Any]) -> Chart:
    chart = Chart(
        kind="chart", library="plotly" if library == "plotly" else "vega", text=json.dumps(spec)
    )
    package = "plotly" if library == "plotly" else "vl_convert"
    if not find_spec(package):
        name = package.replace("vl_convert", "vl-convert-python")
        advice = f"Install {name}, and add it to the course's requirements."
        raise Refusal(f"this chart needs a script that comes with the package {name}", advice)
    if library == "plotly":
        kinds = (trace.get("type", "") for trace in spec.get("data", []))
        if any(re.search("geo|choropleth|(?<!heat)(?<!tree)map", kind) for kind in kinds):
            _warn("this chart loads its map from another site, in each reader's browser")
        elif find_spec("kaleido"):
            _add_still(chart, "image/png", lambda: _plotly_png(spec))
    elif _names_data(spec):
        _warn("this chart loads its data in each reader's browser. Give it a frame instead.")
    else:
        import vl_convert

        draw = vl_convert.vega_to_svg if library == "vega" else vl_convert.vegalite_to_svg
        _add_still(chart, "image/svg+xml", lambda: draw(spec, allowed_base_urls=[]))
    return chart


def _add_still(chart: Chart, media: str, draw: Any) -> None:
    try:
        chart["still"] = _picture(media, draw(), {})
    except Exception as error:  # the chart itself may still work
        _warn(f"this chart has no picture for paper: {str(error).strip()}")


def _plotly_png(spec: dict[str, Any]) -> bytes:
    import plotly.io

    plotly.io.defaults.mathjax = False  # it would come from another site
    figure = {"data": spec.get("data", []), "layout": spec.get("layout", {})}
    return bytes(plotly.io.to_image(figure, "png", scale=2, validate=False))


def _names_data(spec: Any) -> bool:
    """Whether a Vega specification gives any of its data by address."""
    if isinstance(spec, list):
        return any(map(_names_data, spec))
    if not isinstance(spec, dict):
        return False
    data = spec.get("data")
    sources = data if isinstance(data, list) else [data]
    return any(isinstance(source, dict) and "url" in source for source in sources) or any(
        _names_data(part) for name, part in spec.items() if name not in ("data", "datasets")
    )
