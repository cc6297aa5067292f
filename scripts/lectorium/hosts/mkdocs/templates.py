"""Spares MkDocs the theme's work for pages whose surroundings have not changed."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from lectorium.cache.store import COURSE, Store, key_of

CONTENT = "<lectorium-content>"
# The theme adds a title to content that has none.
TITLED_CONTENT = "<h1 lectorium-content>"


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

    def __init__(
        self, environment: jinja2.Environment, store: Store, key: str, owner: Callable[[Page], str]
    ) -> None:
        self.environment, self.store, self.key, self.owner = environment, store, key, owner

    def get_template(self, name: str) -> Any:
        return _Template(self, name)


class _Template:
    def __init__(self, templates: CachedTemplates, name: str) -> None:
        self.templates, self.name = templates, name

    def render(self, context: dict[str, Any]) -> str:
        templates, page = self.templates, context["page"]

        def render() -> bytes:
            return templates.environment.get_template(self.name).render(context).encode()

        if page is None:
            return templates.store.remember(
                COURSE, key_of(self.name), templates.key, render
            ).decode()
        content = page.content
        slot = page.content = TITLED_CONTENT if "<h1" in content else CONTENT
        key = key_of(templates.key, self.name, slot, headings_of(page.toc))
        shell = templates.store.remember(templates.owner(page), "shell", key, render)
        page.content = content
        return shell.decode().replace(slot, content, 1)


def headings_of(items: Any) -> list[dict[str, Any]]:
    return [
        {
            "level": item.level,
            "id": item.id,
            "name": item.title,
            "children": headings_of(item.children),
        }
        for item in items
    ]
