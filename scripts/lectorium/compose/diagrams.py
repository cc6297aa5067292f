"""Draws Mermaid diagrams while the site is built, so that paper has them too."""

import base64
import sys
from functools import lru_cache
from types import ModuleType

from lectorium.core.nodes import parse
from lectorium.core.results import Blob


class DiagramError(Exception):
    pass


@lru_cache(maxsize=256)
def diagram(source: str) -> tuple[Blob, str]:
    """Its picture, and its description: the author's, or else the words in it."""
    # mmdr would load its rasteriser, which we do not use and which prints a report at exit.
    sys.modules.setdefault("novasvg", ModuleType("novasvg"))
    import mmdr

    try:
        svg = mmdr.render(source).svg()
    except ValueError as error:
        raise DiagramError(f"cannot draw this diagram: {error}") from None
    tree = parse(svg)
    texts = tree.select("svg > title, svg > desc") or tree.select("text")
    width = round(float((tree.select("svg")[0].attr("viewBox") or "0 0 600").split()[2]))
    content = base64.b64encode(svg.encode()).decode()
    description = "; ".join(dict.fromkeys(" ".join(text.stripped_strings) for text in texts))
    return Blob(kind="picture", name="image/svg+xml", base64=content, width=width), description
