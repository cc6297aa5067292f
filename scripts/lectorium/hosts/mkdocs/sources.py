"""Finds the course's pages among MkDocs's files."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation

from lectorium.core.page import is_percent_format
from lectorium.core.problems import Problem
from lectorium.core.settings import Settings
from lectorium.read.deck import Role, role_of


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


def with_notebooks(files: Files, config: MkDocsConfig, may_be: Callable[[File], bool]) -> Files:
    def as_page(file: File) -> File:
        name, urls = file.src_uri, config.use_directory_urls
        is_script = name.endswith(".py") and is_percent_format(file.content_bytes)
        if file.src_dir is None or not (is_script or name.endswith(".ipynb")) or not may_be(file):
            return file
        return NotebookFile(name, file.src_dir, file.dest_dir, urls, inclusion=file.inclusion)

    return Files(as_page(file) for file in files if not is_litter(file.src_uri))


def roles_of(files: Files, config: MkDocsConfig, settings: Settings) -> dict[str, Role]:
    """What each slides.md is, by its name. A lecture links to its deck, so no menu needs to."""
    pages = files.documentation_pages(inclusion=InclusionLevel.is_in_serve)
    paths = {settings.path_of(file.src_uri) for file in pages}
    listed, roles = repr(config.nav), {}
    for file in pages:
        if file.name == "slides":
            name, path = file.src_uri, settings.path_of(file.src_uri)
            roles[name] = role_of(path, file.content_bytes, paths, repr(name) in listed)
            if roles[name].lecture and file.inclusion.is_in_nav():
                file.inclusion = InclusionLevel.NOT_IN_NAV
    return roles


def still_pages(files: Files) -> bool:
    """False once a notebook in percent format has lost its marks, and so become a plain file."""
    scripts = (file for file in files.documentation_pages() if file.src_uri.endswith(".py"))
    return all(is_percent_format(file.content_bytes) for file in scripts)


def is_litter(name: str) -> bool:
    """Bytecode and editors' backups, which would publish paths and unfinished text."""
    return "__pycache__/" in name or name.endswith(("~", "#"))


def misnamed(path: str) -> Iterator[Problem]:
    """MkDocs would publish PAGE.MD as a plain file, without running it."""
    extension = path.rpartition(".")[2]
    if extension.lower() in ("md", "ipynb") and not extension.islower():
        advice = f"Rename it to end in .{extension.lower()}."
        yield Problem(path, 1, "a page's extension must be in lower case", advice)


def unlisted(files: Files, navigation: Navigation, settings: Settings) -> Iterator[Problem]:
    """Warnings for the pages that no menu leads to."""
    listed = {page.file.src_uri for page in navigation.pages}
    for file in files.documentation_pages(inclusion=InclusionLevel.is_in_nav):
        # The site's name leads to the home page.
        if not (file.src_uri in listed or file.generated_by or file.dest_uri == "index.html"):
            name = file.src_uri
            entry = (
                name if re.fullmatch(r"\w[\w ./-]*", name) else json.dumps(name, ensure_ascii=False)
            )
            advice = (
                f"Add this line under `nav` in {settings.file}:\n  - {entry}\n"
                "If it is meant to be reached by links alone, list it in `not_in_nav`."
            )
            yield Problem(settings.path_of(name), 1, "this page is not in the navigation", advice)


def links_in(items: Iterable[Any]) -> Iterator[str]:
    """The entries of the navigation that are not pages. MkDocs takes them all for links."""
    for item in items:
        yield from [item.url] if item.is_link else links_in(item.children or [])
