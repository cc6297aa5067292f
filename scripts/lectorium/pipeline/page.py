"""A page on its way through a build."""

import json
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from lectorium.cache.project import Dependencies
from lectorium.cache.store import key_of
from lectorium.compose.document import Skeleton
from lectorium.core.document import Document, Place
from lectorium.core.page import Metadata, Page
from lectorium.core.problems import Problem
from lectorium.core.results import Run
from lectorium.formats.web.page import WebPage
from lectorium.pipeline.listings import Links
from lectorium.read.deck import Role
from lectorium.read.front_matter import metadata


class Finished(NamedTuple):
    """What the cache keeps of a page."""

    document: Document
    web: WebPage
    dependencies: Dependencies
    warnings: list[Problem]
    lints: list[Problem]  # these fail `check`, not a build
    sources: dict[str, str]  # the `version` of each page that a deck takes something from
    code_links: Links

    def to_json(self) -> bytes:
        return json.dumps(self, default=vars, ensure_ascii=False).encode()

    @classmethod
    def from_json(cls, content: bytes) -> "Finished":
        document, web, dependencies, *found, sources, links = json.loads(content)
        warnings, lints = ([Problem(**problem) for problem in some] for some in found)
        return cls(
            Document(**document),
            WebPage(*web),
            dependencies,
            warnings,
            lints,
            sources,
            Links(*links),
        )


@dataclass
class SitePage:
    # From the host, at the start
    path: str  # from the course's root
    content: bytes
    place: Place
    role: Role = field(default_factory=Role)
    # From the stages. A page that has not changed skips them and starts out finished.
    key: str = ""  # under which the finished page may be reused
    parsed: Page | None = None
    run: Future[Run] | None = None
    skeleton: Skeleton | None = None
    finished: Finished | None = None
    # From the host, once every page is finished
    title: str = ""  # in the navigation, as HTML
    sections: tuple[str, ...] = ()  # the titles of the navigation's sections around it
    meta: Metadata = field(default_factory=dict)  # the front matter, with the host's additions
    is_home: bool = False

    @property
    def source(self) -> str:
        return self.content.decode(errors="replace")

    @property
    def version(self) -> str:
        """Changes whenever its document may have. Empty if that cannot be told."""
        if not (self.key and self.finished):
            return ""
        return key_of(self.key, sorted(self.finished.dependencies.items()))

    @property
    def front_matter(self) -> Metadata:
        assert self.parsed or self.finished
        if self.finished:
            return metadata(self.finished.document.front_matter)
        return metadata(self.parsed.front_matter if self.parsed else "")
