"""Puts the theme around an edition's pages, on copies of MkDocs's settings and navigation."""

from collections.abc import Callable
from copy import copy, deepcopy
from threading import Lock
from typing import TYPE_CHECKING, Any

from mkdocs.commands.build import get_context
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from lectorium.cache.store import key_of
from lectorium.hosts.mkdocs import patches
from lectorium.hosts.mkdocs.defaults import add_labels
from lectorium.pipeline.assembly import Assembly
from lectorium.pipeline.page import SitePage

if TYPE_CHECKING:
    from lectorium.hosts.mkdocs.host import MkDocsHost


def theme_for(
    host: "MkDocsHost", site: Assembly, translated: Callable[[str], str]
) -> Callable[[SitePage, str], str]:
    config, settings = copy(host.config), site.settings
    config.theme, config.extra = deepcopy(host.config.theme), copy(host.config.extra)
    templates = host.config.theme.get_env()
    config.theme["language"] = (
        settings.language if _has_words(templates, settings.language) else "en"
    )
    config.site_name, config.site_url = settings.title, settings.site_url or None
    if host.has_our_palette:
        del config.theme["palette"]
    add_labels(config, site.locale)
    navigation, by_name = deepcopy((host.navigation, host.theirs), {id(host.config): config})
    pending = list(navigation.items)
    for item in pending:
        pending += item.children or []
        item.title = item.title if item.is_page else translated(item.title or "")
    pages: dict[str, Page] = {host.ours[name].path: page for name, page in by_name.items()}
    for path, page in pages.items():
        ours = site.pages[path]
        page.title, page.meta = ours.title, ours.meta
        page.canonical_url = settings.site_url and settings.site_url + ours.place.url
        page.edit_url = None  # it leads to the original's source
        patches.set_heading(page, site.finish(ours).web.title)
    menu = key_of(settings.title, [(item.title, getattr(item, "meta", 0)) for item in pending])
    one_at_a_time = Lock()  # the page in hand is marked in the navigation

    def themed(ours: SitePage, content: str) -> str:
        page, headings = pages[ours.path], site.finish(ours).web.headings

        def remember(_: object, name: str, slot: object, make: Any) -> bytes:
            inputs = host.menu, menu, name, slot, headings, page.title, page.meta
            return site.remember(ours, "shell", inputs, make)

        with one_at_a_time:
            page.content, page.toc, page.active = content, get_toc(headings), True  # type: ignore[arg-type]
            try:
                name = page.meta.get("template", "main.html")
                template = patches.CachedTemplates(templates, remember, name)
                return template.render(dict(get_context(navigation, [], config, page)))
            finally:
                page.active = False

    return themed


def _has_words(templates: Any, language: str) -> bool:
    return f"partials/languages/{language}.html" in templates.list_templates()
