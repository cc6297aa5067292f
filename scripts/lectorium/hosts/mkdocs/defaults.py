"""The MkDocs and Material settings that make `plugins: [search, lectorium]` enough."""

import logging
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markdown.extensions.toc import slugify_unicode
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from lectorium.cache.environment import BUILDER
from lectorium.core.locale import Locale
from lectorium.formats.web import assets
from lectorium.hosts.mkdocs.patches import stop_events

EXTENSIONS: dict[str, dict[str, Any]] = {
    "admonition": {},
    "attr_list": {},
    "def_list": {},
    "footnotes": {},
    "md_in_html": {},
    "toc": {"permalink": True, "slugify": slugify_unicode},
    "pymdownx.details": {},
    "pymdownx.highlight": {"pygments_lang_class": True},
    "pymdownx.magiclink": {},
    "pymdownx.tilde": {"subscript": False},
    "pymdownx.superfences": {},
    "pymdownx.tabbed": {"alternate_style": True},
}
# These two are slow to load, and do nothing to a page in which their pattern is not found.
NEEDED_FOR = {
    "pymdownx.magiclink": re.compile(r"://|www\.|@", re.IGNORECASE),
    "pymdownx.tilde": re.compile(r"~|\\ "),
}
FEATURES = [
    "content.action.edit",
    "content.code.copy",
    "content.tooltips",
    "navigation.footer",
]
MATERIAL_FONTS = {"text": "Roboto", "code": "Roboto Mono"}
# Their output depends on the page's text and the settings alone.
PURE_PYMDOWNX = re.compile(r"pymdownx\.(?!snippets|b64|pathconverter)")
STANDARD_EXTENSIONS = frozenset(
    [
        "abbr",
        "admonition",
        "attr_list",
        "codehilite",
        "def_list",
        "extra",
        "fenced_code",
        "footnotes",
        "md_in_html",
        "meta",
        "nl2br",
        "sane_lists",
        "smarty",
        "tables",
        "toc",
        "wikilinks",
    ]
)
FROM_OUTSIDE = re.compile(r"!ENV|!relative|\bINHERIT\b|!!python/(?![\w/]+:(?:pymdownx|material)\.)")


def apply_defaults(config: MkDocsConfig, config_text: str) -> None:
    for name, settings in EXTENSIONS.items():
        known = name if name in config.markdown_extensions else f"markdown.extensions.{name}"
        if known not in config.markdown_extensions:
            config.markdown_extensions.append(known := name)
        config.mdx_configs[known] = settings | config.mdx_configs.get(known, {})
    fences = config.mdx_configs["pymdownx.superfences"].setdefault("custom_fences", [])
    if not any(fence.get("name") == "mermaid" for fence in fences):
        fences.append({"name": "mermaid", "class": "mermaid"})
    # We check links ourselves, in the finished pages and with their lines.
    for check in ("not_found", "absolute_links", "unrecognized_links", "anchors"):
        if config.validation.links[check] > 0:
            config.validation.links[check] = logging.DEBUG
    config.validation.nav.not_found = logging.DEBUG
    if config.validation.nav.omitted_files == logging.INFO:
        config.validation.nav.omitted_files = logging.DEBUG
    if config.edit_uri and not re.search(r"(?m)^[^#\n]*\b(?:edit_uri|INHERIT)\b", config_text):
        _edit_on_main(config)

    if config.theme.name == "mkdocs" and not re.search(r"(?m)^\W*(?:theme|INHERIT)\b", config_text):
        config.theme = Theme("material")
        _use_materials_search(config)
    theme = config.theme
    styles, scripts = [*assets.STYLES], [*assets.CONTENT_SCRIPTS, *assets.SITE_SCRIPTS]
    if theme.name == "material":
        theme.dirs.insert(1 if theme.custom_dir else 0, str(BUILDER / "hosts/mkdocs/material"))
        theme["features"] = list(dict.fromkeys([*FEATURES, *(theme.get("features") or [])]))
        styles.append(f"{assets.FOLDER}/material.css")
        scripts.append(f"{assets.FOLDER}/material.js")
        if theme.get("font") == MATERIAL_FONTS and "Roboto" not in config_text:
            theme["font"] = False  # they would come from Google
        if search := config.plugins.get("material/search"):
            # Our own search stands in for it, and it would compile templates to find these.
            search.config.update(lang=["en"], separator=r"\s+", pipeline=[])
    theme.dirs.append(str(BUILDER / "formats/web/static"))
    config.extra_css[:0], config.extra_javascript[:0] = styles, scripts


def needed_extensions(config: MkDocsConfig, extensions: list[str], text: str) -> list[str]:
    """Leaves out the extensions that would not change this Markdown under our own settings."""
    return [
        name
        for name in extensions
        if name not in NEEDED_FOR
        or config.mdx_configs[name] != EXTENSIONS[name]
        or NEEDED_FOR[name].search(text)
    ]


def add_labels(config: MkDocsConfig, locale: Locale) -> None:
    """The parts of the theme that need words of ours: the switch of colours, and the 404 page."""
    # Under "system" our styles follow the system with no script. Each label names the next state.
    switch = [
        ("system", "brightness-auto", locale.gettext("Switch to the dark theme")),
        ("slate", "weather-night", locale.gettext("Switch to the light theme")),
        ("default", "white-balance-sunny", locale.gettext("Follow the system's theme")),
    ]
    colours = {"primary": "custom", "accent": "custom"}
    palette = [
        {"scheme": scheme, **colours, "toggle": {"icon": f"material/{icon}", "name": name}}
        for scheme, icon, name in switch
    ]
    if config.theme.name == "material":
        config.theme.setdefault("palette", palette)
    if "smarty" in config.markdown_extensions:
        left, right = locale.quoted("\n").split("\n")
        quotes = {"left-double-quote": left, "right-double-quote": right}
        config.mdx_configs["smarty"] = {"substitutions": quotes} | config.mdx_configs.get(
            "smarty", {}
        )
    config.extra["lectorium_not_found"] = {
        "title": locale.gettext("This page does not exist"),
        "text": locale.gettext("It may have moved. Look for it from the home page:"),
    }


def is_self_contained(config: MkDocsConfig, config_text: str) -> bool:
    """Whether we know the inputs of all code that makes the site, so its HTML can be reused."""
    extensions = [name.removeprefix("markdown.extensions.") for name in config.markdown_extensions]
    return (
        set(config.plugins) <= {"lectorium", "material/search"}
        and config.theme.name == "material"
        and not (config.theme.custom_dir or config.extra_templates)
        and all(name in STANDARD_EXTENSIONS or PURE_PYMDOWNX.match(name) for name in extensions)
        and not FROM_OUTSIDE.search(config_text)
    )


def _edit_on_main(config: MkDocsConfig) -> None:
    """MkDocs's own guess names the branch master and the folder docs, whatever `docs_dir` is."""
    action = str(config.edit_uri).partition("/")[0]
    docs = Path(os.path.relpath(config.docs_dir, Path(config.config_file_path).absolute().parent))
    config.edit_uri = f"{action}/main/{quote(docs.as_posix())}/"


def _use_materials_search(config: MkDocsConfig) -> None:
    """MkDocs chose its own search plugin, because the theme was not yet Material."""
    from material.plugins.search.plugin import SearchPlugin

    if (plain := config.plugins.pop("search", None)) is None:
        return
    stop_events(config, plain)
    search = SearchPlugin()
    search.load_config({"lang": plain.config["lang"]} if plain.config["lang"] else {})
    config.plugins["material/search"] = search
