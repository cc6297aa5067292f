"""Keeps the files in the docs folder that git ignores off the site, unless the author chose them.

A file is chosen if the settings name it, or if the site links to it, shows it or loads it.
The files of withheld solutions are kept off in the same way.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lectorium.core.document import Place
from lectorium.core.nodes import parse
from lectorium.core.problems import Problem
from lectorium.core.public import PublicFiles

if TYPE_CHECKING:
    from lectorium.pipeline.site import Site

ADDRESSES = ("href", "src", "poster", "data", "data-src")
CSS_ADDRESS = re.compile(r"""(?:url\(|@import)\s*["']?([^"'()]+)""")
ADVICE = "To publish it, link to it or name it under `public`. If not, list it in exclude_docs."


def withhold_ignored(site: "Site") -> None:
    """Removes such files from the staged site. Such a page is in the menu and the search too, so
    it stops the build."""
    settings, public = site.settings, PublicFiles(site.settings)
    if settings.docs.is_relative_to(settings.root) and public.is_ignored(settings.docs):
        return  # the whole folder is generated
    sources = {page.place.file: page.path for page in site.pages.values()}
    copied = (file for file in _files(settings.docs) if site.build.staging.has(file))
    sources = {file: settings.path_of(file) for file in copied} | sources
    ignored = {
        file: path
        for file, path in sources.items()
        if not path.startswith("..")
        and public.is_ignored(settings.root / path)
        and public.why_private(path)
        and not _is_named(os.path.relpath(settings.root / path, settings.docs), site)
    }
    # The theme's menu links to every page, so only the author's own links choose one.
    linked = {
        link.target
        for _, page in site.finished()
        for link in page.document.links
        if link.target != page.document.place.file
    }
    for page in site.pages.values():
        if ignored.pop(page.place.file, None) and page.place.file not in linked:
            site.build.problems.append(Problem(page.path, 1, "git ignores this page", ADVICE))
    for file in _remove_unused(site, set(ignored)):
        cause = "not published, as git ignores it"
        site.build.notices.append(Problem(ignored[file], 1, cause, ADVICE))


def withhold_solutions_files(site: "Site") -> None:
    """Removes the files of the docs folder that only withheld solutions show, link to or open."""
    settings, documents = site.settings, [page.document for _, page in site.finished()]
    opened = {path for document in documents for path in document.withheld_files}
    files = {link.target for document in documents for link in document.withheld_links}
    files |= {Path(os.path.relpath(settings.root / at, settings.docs)).as_posix() for at in opened}
    needed = {path for document in documents for path in document.files_read}
    copied = {file for file in files if (settings.docs / file).is_file() and file[:3] != "../"}
    _remove_unused(site, {file for file in copied if settings.path_of(file) not in needed})


def _remove_unused(site: "Site", files: set[str]) -> set[str]:
    """Removes those to which nothing else in the site leads, and returns them."""
    unused = {file for file in files if (site.folder / file).is_file()}
    pending = [file for file in _files(site.folder) if file not in unused] if unused else []
    while pending and unused:
        pending += (used := unused.intersection(_targets(site, pending.pop())))
        unused -= used
    for file in unused:
        (site.folder / file).unlink()
        with suppress(OSError):
            os.removedirs((site.folder / file).parent)
    return unused


def _is_named(name: str, site: "Site") -> bool:
    """Whether the settings name the file as a whole value, as `nav` and `extra_css` do."""
    value = re.escape(name.replace(os.sep, "/"))
    pattern = rf"""(?m)^[^#\n]*(?:[-:,] |\[)\s*["']?{value}["']?\s*(?:[,\]}}#]|$)"""
    return re.search(pattern, site.settings.text) is not None


def _targets(site: "Site", file: str) -> Iterator[str]:
    if not file.endswith((".html", ".css")):
        return
    text = (site.folder / file).read_text("utf-8", "replace")
    addresses = CSS_ADDRESS.findall(text) if file.endswith(".css") else []
    for node in parse(text).select("*") if file.endswith(".html") else ():
        addresses += [node.attr(name) or "" for name in ADDRESSES]
        addresses += [
            one.strip().partition(" ")[0] for one in (node.attr("srcset") or "").split(",")
        ]
        addresses += CSS_ADDRESS.findall(
            node.text if node.tag == "style" else node.attr("style") or ""
        )
    for address in filter(None, set(addresses)):
        with suppress(ValueError):
            if target := Place(file, "", site.settings.base).target_of(address.strip()):
                yield from (target, f"{target}/index.html")


def _files(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder, followlinks=True):
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in names)
