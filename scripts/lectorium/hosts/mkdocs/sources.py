"""Finds the course's pages among MkDocs's files."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation

from lectorium.core.page import is_percent_format
from lectorium.core.problems import Problem, line_of

ELSEWHERE = re.compile(r"/|[a-z][a-z\d+.-]*://|(?:mailto|tel|sms):", re.IGNORECASE)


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


def is_litter(name: str) -> bool:
    """Bytecode and editors' backups, which would publish paths and unfinished text."""
    return "__pycache__/" in name or name.endswith(("~", "#"))


def misnamed(path: str) -> Iterator[Problem]:
    """MkDocs would publish PAGE.MD as a plain file, without running it."""
    extension = path.rpartition(".")[2]
    if extension.lower() in ("md", "ipynb") and not extension.islower():
        advice = f"Rename it to end in .{extension.lower()}."
        yield Problem(path, 1, "a page's extension must be in lower case", advice)


def missing_from_navigation(
    navigation: Navigation, config_name: str, config_text: str, exists: Callable[[str], bool]
) -> Iterator[Problem]:
    """MkDocs takes any entry that is not a page for a link to somewhere else."""
    pending = list(navigation.items)
    while pending:
        item = pending.pop()
        pending += item.children or []
        address: str = getattr(item, "url", "") if item.is_link else ""
        if not address or ELSEWHERE.match(address) or exists(unquote(re.split("[?#]", address)[0])):
            continue
        cause = f"broken link: the navigation lists {address}, which does not exist"
        advice = "Give the page's path from the docs folder, or remove the line."
        if ":" in address:
            advice = f"Put a space after the colon: {': '.join(address.rsplit(':', 1))}"
        yield Problem(config_name, line_of(config_text, address), cause, advice)
