"""Checks that every link and image of a page leads somewhere in the site."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from html import unescape
from urllib.parse import unquote, urlsplit

from lectorium.core.problems import Problem, line_of

ADDRESS = re.compile(
    r"""<(a|img|source|video|audio)\b[^<>]*? (?:href|src)=(?:"([^"]*)"|'([^']*)')"""
)
ANCHOR = re.compile(r"""<\w[^<>]*? (?:id|name)=(?:"([^"]*)"|'([^']*)')""")
EMPTY_LINK = re.compile(r'<a href="([^"#][^"]*)"></a>')


def addresses_in(html: str, tag: str = "") -> list[str]:
    """The addresses within the site, as written in the HTML."""
    found = (unescape(a or b) for name, a, b in ADDRESS.findall(html) if tag in ("", name))
    return sorted({url for url in found if not re.match(r"[A-Za-z][\w+.-]*:|//", url)})


def anchors_in(html: str) -> list[str]:
    return sorted({unescape(a or b) for a, b in ANCHOR.findall(html)})


def site_path(page_file: str, address: str, base: str = "/") -> str | None:
    """The file or folder that an address names, or None if it lies outside the site."""
    path = unquote(urlsplit(address).path)
    if path.startswith("/"):
        return posixpath.normpath(path.removeprefix(base)) if path.startswith(base) else None
    return (
        posixpath.normpath(posixpath.join(posixpath.dirname(page_file), path))
        if path
        else page_file
    )


def empty_links(path: str, source: str, html: str) -> Iterator[Problem]:
    for address in EMPTY_LINK.findall(html):
        line = line_of(source, f"#{urlsplit(address).fragment})", "[](")
        advice = "Give it one; only [](#id), on the same page, is filled in."
        yield Problem(path, line, "this link has no text", advice)


def broken_links(
    page_file: str,
    addresses: list[str],
    base: str,
    exists: Callable[[str], bool],
    anchors: Mapping[str, list[str]],
) -> Iterator[tuple[str, str, str]]:
    """For each broken link: what to look for in the source, the cause, and what to do."""
    for address in addresses:
        target = site_path(page_file, address, base)
        if target is None:
            continue
        index = posixpath.normpath(f"{target}/index.html")
        file = index if index in anchors else target
        anchor = unquote(urlsplit(address).fragment)
        if file in anchors:
            if anchor.startswith("fnref:") and anchor not in anchors[file]:
                note = f"[^{anchor.removeprefix('fnref:')}]"
                yield note, f"the footnote {note} is never used", "Refer to it, or remove it."
            elif anchor and anchor != "top" and anchor not in anchors[file]:
                meant = get_close_matches(anchor, anchors[file], 1)
                advice = f"Did you mean #{meant[0]}?" if meant else "Link to one of its headings."
                yield f"#{anchor}", f"broken link: the page has no anchor #{anchor}", advice
        elif target.startswith("..") or not (exists(target) or exists(index)):
            advice = (
                "Give the path from this page to a file that is published from the docs folder."
            )
            if exists(site_path(page_file, f"../{address}", base) or ""):
                advice = f"Write ../{unquote(address)}: in raw HTML, a page counts as a folder."
            yield unquote(address), f"broken link: {unquote(address)} does not exist", advice
