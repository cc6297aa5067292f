"""What it takes to share a site with other MkDocs plugins, and which cannot share one."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape
from pathlib import PurePath
from typing import Any
from urllib.parse import urljoin, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from lectorium.core.problems import Problem
from lectorium.core.settings import Settings

# Ignoring these options of mkdocs-jupyter would show or run what the author meant it not to.
JUPYTER_OPTIONS = {
    "execute_ignore": "Every notebook page is run. List those that must not be under `ignore`.",
    "no_input": "Tag the cells `remove-input` instead.",
    "data_files": "Keep the files in the docs folder, and link to them.",
}
REMOVAL_TAG = re.compile(r"remove[-_](cell|input|output)")
CELL_OR_CLAIM = re.compile(r"(?m)^[ >]*(?:```+|~~~+) *python +run\b|\{\{ *assert\b")


class OtherPlugins:
    def __init__(self, config: MkDocsConfig) -> None:
        self._named = partial(_named, config)
        self._jupyter: dict[str, Any] = {}
        for plugin in self._named("mkdocs-jupyter"):
            self._jupyter = dict(plugin.config)
            plugin.config["ignore"] = ["*"]  # we make its pages, with results
        for plugin in self._named("macros"):
            plugin.config["on_error_fail"] = True  # or it would publish the error as the page

    def refusals(self, settings: Settings) -> Iterator[Problem]:
        for key, cause, advice in self._conflicts():
            yield settings.problem(key, cause, advice)

    def _conflicts(self) -> Iterator[tuple[str, str, str]]:
        if self._named("i18n"):
            cause = "Lectorium cannot be used with the i18n plugin (mkdocs-static-i18n)"
            yield "i18n", cause, "Remove it: it starts builds of its own inside the first."
        for plugin in self._named("macros"):
            if plugin.config["j2_variable_start_string"] in ("", "{{"):
                advice = (
                    'Give it other marks: j2_variable_start_string: "[[" and'
                    ' j2_variable_end_string: "]]".'
                )
                yield "macros", "the macros plugin and Lectorium would both read {{ … }}", advice
        refused = {key: advice for key, advice in JUPYTER_OPTIONS.items() if self._jupyter.get(key)}
        if not self._jupyter.get("show_input", True):
            refused["show_input"] = JUPYTER_OPTIONS["no_input"]
        for option, tags in self._jupyter.get("remove_tag_config", {}).items():
            if not all((own := REMOVAL_TAG.fullmatch(tag)) and own[1] in option for tag in tags):
                refused["remove_tag_config"] = (
                    "Use the tags remove-cell, remove-input and remove-output instead."
                )
        for key, advice in refused.items():
            yield key, f"Lectorium cannot follow mkdocs-jupyter's option `{key}`", advice

    def may_be_notebook(self, file: File) -> bool:
        """False if mkdocs-jupyter's `include` or `ignore` makes the file a plain download."""
        path = PurePath(file.abs_src_path or "")
        is_included = any(map(path.match, self._jupyter.get("include", ["*"])))
        return is_included and not any(map(path.match, self._jupyter.get("ignore", [])))

    def lost_page(self, file: File, path: str) -> Iterator[Problem]:
        """Reports a script that mkdocs-jupyter would make a page of, but that we cannot read."""
        is_plain_script = path.endswith(".py") and not file.is_documentation_page()
        if self._jupyter and is_plain_script and self.may_be_notebook(file):
            cause = "mkdocs-jupyter would make a page of this script, but it has no `# %%` cells"
            advice = (
                f"Convert it: jupytext --to py:percent --output {path} {path}\n"
                "Or, to publish it as a file, list it under that plugin's `ignore`."
            )
            yield Problem(path, 1, cause, advice)

    def is_listing(self, page: Page) -> bool:
        """Whether a plugin fills the page with links to others, after we have finished with it."""
        listings = [each.page for tags in self._named("material/tags") for each in tags.listings]
        return page.meta.get("template") == "blog.html" or any(page is own for own in listings)

    def fill_excerpts(self, excerpts: list[Any], view: Page) -> None:
        """The blog makes excerpts from skeletons. Gives them their posts' finished paragraphs."""
        import turbohtml

        for excerpt in excerpts:
            post = excerpt.post

            def from_view(address: str, post: Page = post) -> str:
                if urlsplit(address).scheme or address.startswith("/"):
                    return address
                return get_relative_url(urljoin(post.url, address), view.url)

            opening = post.content
            for blog in self._named("material/blog"):
                opening = opening.partition(blog.config.post_excerpt_separator)[0]
            tree = turbohtml.parse_fragment(opening)
            tree.rewrite_links(from_view)
            heading = excerpt.toc.items[0]
            heading.title = post.title
            link = f'<a class="toclink" href="{escape(from_view(""))}">{post.title}</a>'
            excerpt.content = f'<h2 id="{escape(heading.id)}">{link}</h2>' + "".join(
                node.serialize()
                for node in tree.children
                if isinstance(node, turbohtml.Element) and node.matches('p:not([class*="lx-"])')
            )
            excerpt.more = True  # shows the link to the whole post


def _named(config: MkDocsConfig, name: str) -> list[Any]:
    """The instances of a plugin that are turned on. A second is called "name #2"."""
    return [
        plugin
        for key, plugin in config.plugins.items()
        if key.partition(" #")[0] == name and plugin.config.get("enabled", True)
    ]


def directives(config: MkDocsConfig) -> tuple[str, ...]:
    """How the comments begin that other plugins act on, such as `<!-- more -->`."""
    marks = [blog.config.post_excerpt_separator for blog in _named(config, "material/blog")]
    tags = [tags.config.listings_directive for tags in _named(config, "material/tags")]
    return (*marks, *(f"<!-- {directive}" for directive in tags))


def added_code(path: str, skeleton: str, markdown: str) -> Iterator[Problem]:
    """Reports a cell or a claim that a plugin put into a page, too late for it to be run."""
    if len(CELL_OR_CLAIM.findall(markdown)) > len(CELL_OR_CLAIM.findall(skeleton)):
        cause = "another plugin added a cell or a claim to this page, and it would never run"
        yield Problem(path, 1, cause, "Write it in the page itself. Share code as a snippet.")
