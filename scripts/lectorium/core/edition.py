"""What a format is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urljoin

from lectorium.core.document import Document
from lectorium.core.locale import Locale
from lectorium.core.problems import Problem
from lectorium.core.settings import Settings


@dataclass(frozen=True)
class Edition:
    """The whole course in one language."""

    settings: Settings
    locale: Locale
    documents: Sequence[Document]  # in reading order
    read: Callable[[str], bytes | None]  # a file of the site, such as one of `Document.images`
    source_of: Callable[[Document], str]  # its page's text, to find the line of a problem
    warn: Callable[[Problem], None]

    def online(self, document: Document | None = None, address: str = "") -> str | None:
        """The full form of an address on a page, or None if the site's own is not known."""
        if not (site := self.settings.site_url):
            return None
        return urljoin(f"{site.rstrip('/')}/{document.place.url if document else ''}", address)


@dataclass(frozen=True)
class OutputFile:
    """A file that a format can write. It is made only when needed, and cached by the pipeline."""

    path: str  # in the site
    label: str  # the text of the link to it
    documents: Sequence[Document]  # that it is made from
    # Gives the content, or the content and warnings. Raises CourseError for the author's mistakes.
    make: Callable[[], bytes | tuple[bytes, list[Problem]]]
    is_whole_course: bool = False  # linked from every page, and not only from its document's
    rank: int = 10  # links with a lower one come first
    is_check: bool = False  # made in the preview and with --html-only too, for its problems
    # Whatever else `make` reads, as plain data. The documents, their images, the locale, the
    # course's title page and paper, and the builder's own code are followed already.
    inputs: Callable[[], object] = tuple

    def content(self) -> bytes:
        made = self.make()
        return made if isinstance(made, bytes) else made[0]
