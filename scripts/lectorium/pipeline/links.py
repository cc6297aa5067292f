"""Checks the links of a staged site: those in its pages and those in its navigation."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from lectorium.compose.links import anchors_in, broken_links, unnamed_references
from lectorium.core.nodes import parse
from lectorium.core.problems import Problem

if TYPE_CHECKING:
    from lectorium.pipeline.assembly import Assembly

ELSEWHERE = re.compile(r"/|[a-z][a-z\d+.-]*://|(?:mailto|tel|sms):", re.IGNORECASE)


def check_links(site: "Assembly") -> Iterator[Problem]:
    staging = site.build.staging
    anchors = {page.place.file: finished.document.anchors for page, finished in site.finished()}
    planned = {file.path for file in site.files}

    def exists(path: str) -> bool:
        return path in planned or staging.has(path)

    @cache
    def published_anchors() -> dict[str, list[str]]:
        """With those that the host's plugins added. Reading every page is slow."""
        if site.host.is_self_contained:
            return anchors
        pages = {file: (staging.read(file) or b"").decode() for file in anchors}
        return {file: anchors[file] + anchors_in(parse(html)) for file, html in pages.items()}

    for page, finished in site.finished():
        if any(broken_links(finished.document, "", exists, anchors)):
            yield from broken_links(finished.document, page.source, exists, published_anchors())
        elif any(unnamed_references(finished.document, "", site.references)):
            yield from unnamed_references(finished.document, page.source, site.references)

    withheld = {page.place.file: done.document.withheld_anchors for page, done in site.finished()}
    # By the time of an edition, the files that only they lead to have left the site.
    for page, finished in () if site.settings.is_translation else site.finished():
        if links := finished.document.withheld_links:
            whole = {file: found + withheld[file] for file, found in published_anchors().items()}
            solutions = replace(finished.document, links=links)
            yield from broken_links(solutions, page.source, exists, whole)

    for address in site.navigation_links:
        path = unquote(re.split("[?#]", address)[0]) or "."
        if not (ELSEWHERE.match(address) or exists(path) or exists(f"{path}/index.html")):
            cause = f"broken link: the navigation lists {address}, which does not exist"
            advice = "Give the page's path from the docs folder, or remove the line."
            if ":" in address:
                advice = f"Put a space after the colon: {': '.join(address.rsplit(':', 1))}"
            yield site.settings.problem(address, cause, advice)
