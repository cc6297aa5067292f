"""Decodes a page's addresses, and checks that each leads somewhere in the site."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import unquote, urlsplit

from turbohtml import Element

from lectorium.compose.references import References, placeholder
from lectorium.core.document import Document, Link, Place
from lectorium.core.nodes import has, line_of_node, mark
from lectorium.core.page import Page, is_page
from lectorium.core.problems import Problem, line_of

WITH_ADDRESS = "a[href], :is(img, source, video, audio, iframe, embed, track)[src]"


def anchors_in(root: Element) -> list[str]:
    found = root.select(":is([id], a[name]):not([lx-kind=plot] *)")
    return sorted({node.attr("id") or node.attr("name") or "" for node in found})


def mark_links(root: Element, page: Page, place: Place) -> tuple[list[Link], list[Problem]]:
    """Gives each link and image its target. Returns those that have yet to be checked."""
    links, problems = [], []
    for node in root.select(WITH_ADDRESS):
        attribute = "href" if node.tag == "a" else "src"
        address = (node.attr(attribute) or "").strip()
        if _leads_from_source(address, page.file, place):
            node.attrs[attribute] = address = f"../{address}"
        if not has(node, "kind"):
            mark(node, "image" if node.tag == "img" else "link")
        try:
            target, anchor = place.target_of(address), unquote(urlsplit(address).fragment)
        except ValueError:
            line = line_of(page.source, address, start=line_of_node(node))
            problems.append(Problem(page.path, line, f"{address} is not an address", "Correct it."))
            continue
        is_reference = node.tag == "a" and bool(address) and not (len(node) or node.closest("pre"))
        if is_reference and target and anchor:
            mark(node, "reference").add_class("lx-ref").set_text(placeholder(target, anchor))
        elif is_reference:
            line = line_of(page.source, f"#{anchor})", "[](", start=line_of_node(node))
            advice = "Give it one. Only a link such as [](page.md#id) is filled in."
            problems.append(Problem(page.path, line, "this link has no text", advice))
        if target is not None:
            node.attrs.update({"lx-target": target, "lx-anchor": anchor})
            if is_reference or node.attr("lx-kind") != "reference":  # those have been checked
                line, is_image = line_of_node(node), node.tag == "img"
                links.append(
                    Link(address, target, anchor, line, is_image, is_reference and bool(anchor))
                )
    return links, problems


def _leads_from_source(address: str, source: Path, place: Place) -> bool:
    """Whether the address finds its file from the page's source, as in Jupyter, but not from the
    folder that the page is published as. Hosts correct that only in Markdown's own links."""
    path = unquote(re.split("[?#]", address)[0])
    if not f"/{place.file}".endswith(f"/{source.stem}/index.html") or path[:1] in "/":
        return False
    from_source, from_page = source.parent / path, source.with_suffix("") / path
    is_found = os.path.isfile(from_source) and not is_page(from_source)
    return is_found and not os.path.exists(os.path.normpath(from_page))


def broken_links(
    document: Document, source: str, exists: Callable[[str], bool], anchors: Mapping[str, list[str]]
) -> Iterator[Problem]:
    """`anchors` has those of every page, by its file in the site."""
    for link in document.links:
        if fault := _fault(link, document.place, exists, anchors):
            text, cause, advice = fault
            name = text.rpartition("/")[2]
            line = line_of(source, f"{text})", text, name, link.address, start=link.line)
            yield Problem(document.path, line, cause, advice)


def _fault(
    link: Link, place: Place, exists: Callable[[str], bool], anchors: Mapping[str, list[str]]
) -> tuple[str, str, str] | None:
    """What to look for in the source, the cause, and what to do."""
    index, anchor, address = f"{link.target}/index.html", link.anchor, unquote(link.address)
    known = anchors.get(link.target, anchors.get(index))
    if known is None:
        if not link.target.startswith("..") and (exists(link.target) or exists(index)):
            return None
        advice = "Give the path from this page to a file that is published from the docs folder."
        if exists(place.target_of(f"../{link.address}") or ""):
            advice = f"Write ../{address}: in raw HTML, a page counts as a folder."
        return address, f"broken link: {address} does not exist", advice
    if anchor in ("", "top", *known):
        return None
    if anchor.startswith("fnref:"):
        note = f"[^{anchor.removeprefix('fnref:')}]"
        return note, f"the footnote {note} is never used", "Refer to it, or remove it."
    meant = get_close_matches(anchor, known, 1)
    advice = f"Did you mean #{meant[0]}?" if meant else "Link to one of its headings."
    return f"#{anchor}", f"broken link: the page has no anchor #{anchor}", advice


def images_without_text(root: Element, page: Page) -> Iterator[Problem]:
    advice = 'Say what it shows, as in ![A rising curve](…), or give it role="presentation".'
    for image in root.select("img:not([role=presentation], [lx-attributes])"):
        if not (image.attr("alt") or "").strip():
            name = (image.attr("src") or "").rpartition("/")[2][:200]
            line = line_of(page.source, name, unquote(name), "<img", start=line_of_node(image))
            yield Problem(page.path, line, "this image has no alt text", advice)


def unnamed_references(
    document: Document, source: str, references: References
) -> Iterator[Problem]:
    for link in document.links:
        if link.is_reference and placeholder(link.target, link.anchor) not in references.names:
            line = line_of(source, f"#{link.anchor})", start=link.line)
            cause = f"that page has nothing numbered with the id `{link.anchor}`"
            yield Problem(document.path, line, cause, "Give the link a text, or correct the id.")
