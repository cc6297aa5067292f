"""Publishes the public modules that the pages' code leads to, and knows when a link is stale."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from html import escape
from importlib.util import decode_source
from typing import TYPE_CHECKING, NamedTuple

from lectorium.cache.store import COURSE, key_of
from lectorium.compose.definitions import Modules
from lectorium.compose.listings import Linker, place_of
from lectorium.core import limits
from lectorium.core.public import PublicFiles

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build

# What stands in the theme's frame for a listing's file name, title and content.
NAME, TITLE, CONTENT = "lxlistingname", "lxlistingtitle", "<h1>lxlistingcontent</h1>"


class Links(NamedTuple):
    """What the code of a page or a listing was linked to."""

    files: list[str]
    facts: dict[str, str]  # the answer to each question that was asked about the project


class Listings:
    def __init__(self, build: "Build") -> None:
        self.build = build
        self.public = PublicFiles(build.settings)
        self._answer = cache(self._look_up)

    def linker(self) -> tuple[Linker, Callable[[], Links]]:
        """A linker, and a function that tells afterwards what it did."""
        facts: dict[str, str] = {}
        texts: dict[str, str | None] = {}

        def ask(kind: str, path: str) -> bool:
            return bool(facts.setdefault(f"{kind}:{path}", self._answer(f"{kind}:{path}")))

        def text_of(path: str) -> str | None:
            if path not in texts:
                texts[path] = self._text(path) if ask("file", path) else None
            return texts[path]

        linker = Linker(Modules(partial(ask, "exists"), text_of))
        return linker, lambda: Links(sorted(linker.linked), facts)

    def still_hold(self, links: Links) -> bool:
        return all(self._answer(question) == answer for question, answer in links.facts.items())

    def pages(self, linked: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """The path and content of each listing, with those that they lead to in turn."""
        if not (pending := sorted(set(linked))):
            return
        frame = self.build.site.host.themed(place_of(NAME).file, TITLE, CONTENT)
        for file in pending:
            html, links = self._listing(file)
            pending += sorted(set(links.files).difference(pending))
            self.build.dependencies[f"file:{file}"] = links.facts[f"file:{file}"]
            place = place_of(file)
            page = frame.replace(place_of(NAME).url, place.url).replace(TITLE, escape(file))
            yield place.file, page.replace(CONTENT, html).encode()

    def _listing(self, file: str) -> tuple[str, Links]:
        store, slot = self.build.store, f"listing-{key_of(file)}"
        stored = store.load(COURSE, slot, self.build.environment)
        if stored and self.still_hold(links := Links(*stored[1])):
            return stored[0], links
        linker, links_of = self.linker()
        listing = linker.listing(file), links_of()
        store.save(COURSE, slot, listing, self.build.environment)
        return listing

    def _look_up(self, question: str) -> str:
        """Whether a module or package exists, or the digest of a public module. Empty for no."""
        kind, _, path = question.partition(":")
        if path not in self._paths:
            return ""
        if kind == "exists":
            return "yes"
        return "" if self.public.why_private(path) else self.build.project.fingerprint(question)

    @cached_property
    def _paths(self) -> set[str]:
        """The project's Python files and the folders around them."""
        files = [path.split("/") for path in self.build.project.files if path.endswith(".py")]
        return {"/".join(parts[: end + 1]) for parts in files for end in range(len(parts))}

    def _text(self, path: str) -> str | None:
        file = self.build.settings.root / path
        with suppress(OSError, SyntaxError, UnicodeError):  # Python could not import it either
            if file.stat().st_size <= limits.SOURCE_BYTES:
                return decode_source(file.read_bytes())
        return None
