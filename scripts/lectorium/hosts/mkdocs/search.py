"""Feeds the search plugin, and spares it the pages that have not changed."""

import json
from collections.abc import Callable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page


def index_lightly(
    config: MkDocsConfig,
    text_of: Callable[[Page], str],
    remember: Callable[[Page, Callable[[], bytes]], bytes] | None,
) -> None:
    """Gives the search plugin each page's prose, without its code and figures."""
    search: Any = config.plugins.get("material/search") or config.plugins.get("search")
    handlers = config.plugins.events["page_context"]
    if search is None or search.on_page_context not in handlers:
        return

    def on_page_context(context: Any, *, page: Page, **others: Any) -> None:
        def index() -> None:
            content, page.content = page.content, text_of(page)
            search.on_page_context(context, page=page, **others)
            page.content = content

        def new_entries() -> bytes:
            index()
            return json.dumps(entries[count:]).encode()

        if remember is None or not search.config.enabled:
            return index()
        entries = search.search_index.entries
        count = len(entries)
        entries[count:] = json.loads(remember(page, new_entries))

    handlers[handlers.index(search.on_page_context)] = on_page_context
