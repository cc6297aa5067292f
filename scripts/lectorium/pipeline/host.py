"""What the pipeline needs from a site generator.

A host opens a `Build`, and then for its `Site`:

1. lists the pages: `start`;
2. converts the skeleton of each page that is not finished yet: `take_html`;
3. waits for each page's content: `finish`;
4. gives the reading order: `arrange`;
5. writes each page, in its theme, and all its other files into `Site.folder`.

`Build.finish` then adds the downloads, checks the links and decides whether to publish.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from lectorium.core.settings import Settings
from lectorium.formats.web.page import NotebookLayout
from lectorium.pipeline.page import SitePage

if TYPE_CHECKING:
    from lectorium.pipeline.assembly import Assembly


class Host(Protocol):
    settings: Settings
    # A file that every site of this host has, by which one built without us is recognised.
    signature: str
    # Whether its HTML depends on nothing but the settings and the pages, so that it can be reused.
    is_self_contained: bool

    def convert(self, text: str) -> str:
        """Markdown to HTML, for the glossary's terms, which every page needs first."""

    def notebook_layout(self) -> NotebookLayout:
        """The HTML that the theme wants around a notebook and its cells."""

    def theme_for(
        self, site: "Assembly", translated: Callable[[str], str]
    ) -> Callable[[SitePage, str], str]:
        """What puts an edition's page and its content into the theme. It translates the menu."""

    def themed(self, path: str, title: str, content: str) -> str:
        """A whole page in the theme, outside the navigation. Called once the pages are written."""

    def use_idle_time(self) -> None:
        """Called while pages are running, for work that needs no results."""
