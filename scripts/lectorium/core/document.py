"""A page with its results in: the one form between running a page and writing its files."""

import posixpath
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple, TypedDict
from urllib.parse import quote, unquote, urlsplit

from turbohtml import Element

from lectorium.core.locale import Locale
from lectorium.core.nodes import localise, parse
from lectorium.core.page import Metadata

Heading = dict[str, Any]  # level, id, children, and name as HTML


class Place(NamedTuple):
    """Where a page is published."""

    file: str  # "topic/index.html"
    url: str  # "topic/"
    base: str = "/"  # the site's path on its host

    @property
    def stem(self) -> str:
        """The path of the page's other files, without an extension: "topic/topic"."""
        folder, name = posixpath.split(self.file.removesuffix(".html"))
        if name == "index" and folder and self.url.endswith("/"):
            name = folder.replace("/", "-")  # still tells what it is once downloaded
        return posixpath.join(folder, name)

    def beside(self, name: str) -> str:
        """The path of a download. Pages that share a folder get a prefix each."""
        folder, own = posixpath.split(self.file.removesuffix(".html"))
        return posixpath.join(folder, name if own == "index" else f"{own}-{name}")

    def address_of(self, path: str) -> str:
        """From this page to a file or folder of the site."""
        return _address(self.file, path)

    def target_of(self, address: str) -> str | None:
        """The file that an address on this page names, or None if it is not in the site."""
        url = urlsplit(address)
        path = unquote(url.path)
        if url.scheme or url.netloc or not (path[:1] != "/" or path.startswith(self.base)):
            return None
        if not path:
            return self.file
        start = "" if path[0] == "/" else posixpath.dirname(self.file)
        path = posixpath.join(start, path.removeprefix(self.base))
        is_folder = posixpath.basename(path) in ("", ".", "..")
        return posixpath.normpath(posixpath.join(path, "index.html") if is_folder else path)


@cache  # each refresh of the preview asks for every page's downloads
def _address(page: str, path: str) -> str:
    way = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{page}"))
    return quote(way + "/" * (path[-1:] in ("", "/")))


class CodeCell(TypedDict):
    """What a notebook needs of a cell."""

    line: int
    code: str  # empty if the cell is in no notebook
    raises: str
    is_hidden: bool
    in_solution: bool
    needs: list[tuple[int, list[str]]]  # earlier cells by index, and the names taken from each
    check: str  # the expression that the student must get right
    digests: str  # of its value


class Link(NamedTuple):
    """A link or an image that leads into the site."""

    address: str  # as it is in the HTML
    target: str
    anchor: str
    line: int
    is_image: bool
    is_reference: bool  # its text is the name of what it leads to


@dataclass
class Document:
    """Plain data in no language's formats, so that it can be cached."""

    path: str  # of its source: "docs/topic/index.md"
    place: Place
    front_matter: str
    html: str  # the tree; core/nodes.py describes it
    title: str | None = None  # HTML
    headings: list[Heading] = field(default_factory=list)
    states: dict[str, list[str]] = field(default_factory=dict)  # each explorer's, as HTML
    downloads: dict[str, str] = field(default_factory=dict)  # base64, by path in the site
    cells: list[CodeCell] = field(default_factory=list)  # a cell node's lx-index is its place here
    files_read: list[str] = field(default_factory=list)  # the project's, opened or imported
    folder: str = ""  # where its cells run, from the project's root
    libraries: dict[str, str] | None = None  # None if it has no cells
    is_deck: bool = False  # its tree is a row of slides
    # Read from the tree, so that a build need not parse the pages that have not changed:
    anchors: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # of numbered nodes by anchor, as HTML
    links: list[Link] = field(default_factory=list)
    has_solutions: bool = False  # or quiz questions
    # Of the solutions that were taken out: for checking links, and for keeping files off the site.
    withheld_anchors: list[str] = field(default_factory=list)
    withheld_links: list[Link] = field(default_factory=list)
    withheld_files: list[str] = field(default_factory=list)  # as in `files_read`
    # From the host, for an edition. Its `title` is then never None.
    sections: tuple[str, ...] = ()  # the titles of the navigation's sections around it
    metadata: Metadata = field(default_factory=dict)  # the front matter

    def __post_init__(self) -> None:
        # JSON gives lists for tuples.
        self.place, self.links = Place(*self.place), [Link(*link) for link in self.links]
        self.withheld_links = [Link(*link) for link in self.withheld_links]

    def tree(self, locale: Locale, on_screen: bool = False) -> Element:
        """A copy of the tree with all its text. Some nodes are only on a screen, or only off."""
        root = parse(self.html).remove(f"[lx-only={'off-screen' if on_screen else 'screen'}]")
        return localise(root, locale)

    @property
    def borrows_from(self) -> list[str]:
        """The pages of which it holds copied nodes."""
        copies = parse(self.html).select("[lx-from]") if "lx-from" in self.html else []
        return sorted({node.attr("lx-from") or "" for node in copies})

    @property
    def images(self) -> list[str]:
        return sorted({link.target for link in self.links if link.is_image})
