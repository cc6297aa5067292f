"""Puts the theme around content that is not one of MkDocs's pages."""

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page


def themed(
    path: str,
    title: str,
    content: str,
    site: tuple[Navigation, Files, MkDocsConfig],
    environment: jinja2.Environment,
) -> str:
    """The page at `path`, which ends in .html. It has the site's menu, but no place in it."""
    config = site[2]
    file = File(path.removesuffix(".html") + ".md", None, config.site_dir, use_directory_urls=False)
    file.edit_uri = None
    page = Page(title, file, config)
    page.content, page.meta = content, {"hide": ["toc"]}
    return environment.get_template("main.html").render(get_context(*site, page))
