"""Every place where we reach past MkDocs's plugin interface.

The shortcuts are here for the build after a prose edit, which on 120 pages takes longer by about a
tenth without `skip_conversion`, by a seventh without `share_environment`, and by three quarters
without `CachedTemplates`. The rest is needed for what the site shows.
tests/builder/test_patches.py fails when the library changes under one of them.
"""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

CONTENT = "<lectorium-content>"
# The theme adds a title to content that has none.
TITLED_CONTENT = "<h1 lectorium-content>"
# Takes the page if there is one, the template's name, other inputs, and the work to be cached.
Remember = Callable[[Page | None, str, object, Callable[[], bytes]], bytes]


def heading_of(page: Page) -> str | None:
    """The page's first heading. Its `title` may come from the navigation instead."""
    return page._title_from_render


def set_heading(page: Page, heading: str | None) -> None:
    page._title_from_render = heading


def skip_conversion(page: Page) -> None:
    """Setting Markdown up takes time even for an empty page."""
    page.content = ""
    page.render = lambda config, files: None  # type: ignore[method-assign]


def convert_again(page: Page, config: MkDocsConfig, files: Files) -> None:
    """The first of MkDocs's two steps for a page, outside a build."""
    vars(page).pop("render", None)
    build._populate_page(page, config, files)


def write_again(
    page: Page, config: MkDocsConfig, files: Files, navigation: Navigation, templates: Any
) -> None:
    """The second: puts the page into the theme, and writes its file."""
    pages = files.documentation_pages(inclusion=InclusionLevel.is_in_serve)
    is_draft = page.file.inclusion.is_excluded()
    build._build_page(page, config, pages, navigation, templates, excluded=is_draft)


def stop_events(config: MkDocsConfig, plugin: object, *events: str) -> None:
    """Keeps these events from a plugin, or all events if none is named."""
    for event in events or config.plugins.events:
        handlers = config.plugins.events[event]
        handlers[:] = [each for each in handlers if getattr(each, "__self__", None) is not plugin]


def take_over_indexing(config: MkDocsConfig) -> Any:
    """Returns the search plugin, if any, whose `on_page_context` is now ours to call."""
    search = config.plugins.get("material/search") or config.plugins.get("search")
    if search:
        stop_events(config, search, "page_context")
    return search


class ThemeLoader(jinja2.FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Skips hidden folders, as MkDocs does afterwards: Material has 14,000 icons in one."""
        names: set[str] = set()
        for root in self.searchpath:
            for folder, folders, files in os.walk(root):
                folders[:] = [name for name in folders if not name.startswith(".")]
                prefix = os.path.join(folder, "")[len(root) + 1 :].replace(os.sep, "/")
                names.update(prefix + name for name in files)
        return sorted(names)


_environments: dict[str, jinja2.Environment] = {}


def share_environment(config: MkDocsConfig, key: str | None) -> None:
    """Compiles each template once per build, or, given a key, once for all builds with that key."""
    make = config.theme.get_env

    @cache
    def get_env() -> jinja2.Environment:
        if key in _environments:
            return _environments[key]
        environment = make()
        environment.loader = ThemeLoader(config.theme.dirs)
        if key:
            _environments.clear()
            _environments[key] = environment
        return environment

    config.theme.get_env = get_env  # type: ignore[method-assign]


class CachedTemplates:
    """Stands in for the Jinja environment, and keeps each page's shell: all but its content."""

    def __init__(self, environment: jinja2.Environment, remember: Remember, name: str = "") -> None:
        self.environment, self.remember, self.name = environment, remember, name

    def get_template(self, name: str) -> "CachedTemplates":
        return CachedTemplates(self.environment, self.remember, name)

    def render(self, context: dict[str, Any]) -> str:
        def render() -> bytes:
            return self.environment.get_template(self.name).render(context).encode()

        if (page := context["page"]) is None:
            return self.remember(None, self.name, None, render).decode()
        content = page.content
        slot = page.content = TITLED_CONTENT if "<h1" in content else CONTENT
        shell = self.remember(page, self.name, slot, render)
        page.content = content
        return shell.decode().replace(slot, content, 1)
