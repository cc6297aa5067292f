"""A page on its way through a build."""

from concurrent.futures import Future
from dataclasses import dataclass, field

from lectorium.compose.finish import Converted, Finished, Place
from lectorium.core.page import Metadata, Page
from lectorium.core.results import Run
from lectorium.read.front_matter import metadata


@dataclass
class SitePage:
    # From the host, at the start
    path: str  # from the course's root
    content: bytes
    place: Place
    # From the stages. A page that has not changed skips them and starts out finished.
    key: str = ""  # under which the finished page may be reused
    parsed: Page | None = None
    run: Future[Run] | None = None
    converted: Converted | None = None
    finished: Finished | None = None
    # From the host, once every page is finished
    title: str = ""  # HTML
    sections: tuple[str, ...] = ()  # the titles of the navigation's sections around it
    meta: Metadata = field(default_factory=dict)  # the front matter, with the host's additions
    is_home: bool = False

    @property
    def source(self) -> str:
        return self.content.decode(errors="replace")

    @property
    def front_matter(self) -> Metadata:
        assert self.parsed or self.finished
        if self.finished:
            return metadata(self.finished["front_matter"])
        return metadata(self.parsed.front_matter if self.parsed else "")
