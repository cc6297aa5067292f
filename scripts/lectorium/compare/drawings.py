"""Marks what changed inside a figure, by fading all that both versions have."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, tostring

SVG, HREF = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
FADED = "0.3"


def with_changes_marked(old: str, new: str) -> tuple[str, str]:
    """Both SVG drawings. Each keeps at full strength only the shapes that the other lacks."""
    roots = fromstring(old), fromstring(new)
    sides = [list(_shapes(root, {node.get("id"): node for node in root.iter()})) for root in roots]
    common = Counter(look for look, _ in sides[0]) & Counter(look for look, _ in sides[1])
    if all(common.total() == len(shapes) for shapes in sides):
        return old, new  # only the order or the frame changed, and fading would hide everything
    for shapes in sides:
        left = common.copy()
        for look, node in shapes:
            if left[look] > 0:
                left[look] -= 1
                node.set("style", f"{node.get('style', '')}; opacity: {FADED}")
    return tostring(roots[0], "unicode"), tostring(roots[1], "unicode")


def _shapes(
    parent: Element, by_id: dict[str | None, Element], inherited: str = ""
) -> Iterator[tuple[str, Element]]:
    """Each drawn element, with a description of how it looks that holds no id."""
    for node in parent:
        used = by_id.get(node.get(HREF, "").removeprefix("#"), node)
        look = inherited + repr([_attributes(node), _attributes(used), "".join(node.itertext())])
        if node.tag == f"{SVG}g":
            yield from _shapes(node, by_id, inherited + repr(_attributes(node)))
        elif node.tag != f"{SVG}defs":
            yield look, node


def _attributes(node: Element) -> list[tuple[str, str]]:
    named = node.attrib.items()
    return [item for item in named if item[0] not in ("id", "clip-path") and item[1][:1] != "#"]
