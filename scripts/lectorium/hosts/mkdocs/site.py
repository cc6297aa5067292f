"""One build, as MkDocs goes through it."""

import logging
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import CountHandler

from lectorium.cache.store import key_of
from lectorium.compose.exercises import Exercises
from lectorium.compose.finish import Converted, Place
from lectorium.compose.glossary import Glossary, TermLinks, unfit_meanings
from lectorium.compose.outputs import code_html
from lectorium.core.problems import CourseError, Problem, line_of
from lectorium.core.settings import Settings
from lectorium.formats.web.chrome import problems_html
from lectorium.hosts.mkdocs.defaults import apply_defaults, is_self_contained
from lectorium.hosts.mkdocs.downloads import add_downloads
from lectorium.hosts.mkdocs.extension import PageExtension
from lectorium.hosts.mkdocs.options import misplaced_options
from lectorium.hosts.mkdocs.other_plugins import OtherPlugins, added_code
from lectorium.hosts.mkdocs.search import index_lightly
from lectorium.hosts.mkdocs.sources import misnamed, missing_from_navigation
from lectorium.hosts.mkdocs.templates import (
    CachedTemplates,
    headings_of,
    share_environment,
)
from lectorium.pipeline.build import Build, Entry, Request
from lectorium.pipeline.publish import Staging
from lectorium.read.front_matter import OUR_KEYS, metadata

# MkDocs would put today's date in the sitemap, and no two days' sites would match.
NO_DATE = "1970-01-01"


class SiteBuild:
    def __init__(self, config: MkDocsConfig, options: dict[str, Any], request: Request) -> None:
        self.config, self.options = config, options
        self.config_file = Path(config.config_file_path or "mkdocs.yml").absolute()
        self.config_text = self.config_file.read_text("utf-8-sig", "replace")
        apply_defaults(config, self.config_text)
        self.is_self_contained = is_self_contained(config, self.config_text)
        self.extension = PageExtension()
        config.markdown_extensions.append(self.extension)  # type: ignore[arg-type]
        self.others = OtherPlugins(config)
        refusals = [*self.others.refusals(self.config_file.name, self.config_text)]
        if refusals := [*refusals, *misplaced_options(config, self.config_text)]:
            raise CourseError(refusals)

        settings = Settings(
            root=self.config_file.parent.resolve(),
            docs=Path(config.docs_dir).resolve(),
            file=self.config_file.name,
            base=urlsplit(config.site_url or "/").path,
            given=tuple(map(str, options["given"])),
            typed_numbers=options["typed_numbers"] or "off",
            timeout=options["timeout"],
            public=tuple(options["public"]),
            is_excluded=lambda name: any(
                spec and spec.match_file(name) for spec in (config.exclude_docs, config.draft_docs)
            ),
            directives=self.others.directives,
        )
        # MkDocs empties its folder before it builds, so it is given another until all is well.
        self.site_dir = config.site_dir
        self.build = Build(settings, request, Staging(Path(config.site_dir), "sitemap.xml.gz"))
        config.site_dir = str(self.build.staging.folder)
        self.key = key_of(
            self.build.environment, self.config_text, config.site_url, config.use_directory_urls
        )
        share_environment(config, self.key if self.is_self_contained else None)
        self.mkdocs_warnings = CountHandler(level=logging.WARNING)
        logging.getLogger("mkdocs").addHandler(self.mkdocs_warnings)
        self.entries: dict[str, Entry] = {}  # by MkDocs's name for the file
        self.pages: dict[str, Page] = {}
        self.converted: dict[str, Converted] = {}
        self.glossary: Glossary | None = None

    def start(self, files: Files, navigation: Navigation) -> None:
        build, config, self.navigation = self.build, self.config, navigation
        set_exclusions(files, config)
        shown = InclusionLevel.is_in_serve if build.options.preview else InclusionLevel.is_included
        taken: dict[str, str] = {}
        for file in files.documentation_pages(inclusion=shown):
            path = build.settings.path_of(file.src_uri)
            url = "" if file.url in (".", "./") else file.url
            self.entries[file.src_uri] = Entry(
                path, file.content_bytes, Place(file.dest_uri, url, build.settings.base)
            )
            if (other := taken.setdefault(file.dest_uri, path)) != path:
                cause = f"this page would be published in the same place as {other}"
                build.problems.append(
                    Problem(path, 1, cause, "Rename one, or list it in exclude_docs.")
                )
        self._read_glossary()
        terms = self.glossary.terms if self.glossary else None
        self.key = key_of(self.key, sorted((file.src_uri, file.url) for file in files), terms)
        build.start(list(self.entries.values()), self.key if self.is_self_contained else None)
        for file in files:
            if file.src_dir == config.docs_dir and file.inclusion.is_included():
                path = build.settings.path_of(file.src_uri)
                build.is_repeatable &= path in build.project.files  # else it could change unseen
                build.problems += misnamed(path)

    def skeleton(self, page: Page) -> str | None:
        if (entry := self.entries.get(page.file.src_uri)) is None:
            return None
        # The blank line keeps MkDocs from taking a first line such as "Note: …" for a setting.
        return f"\n{entry.page.skeleton}" if entry.page else ""

    def prepare(self, page: Page) -> str | None:
        """Before Markdown converts the page."""
        name = page.file.src_uri
        self.extension.exercises, self.extension.term_links = Exercises(), None
        if (entry := self.entries.get(name)) is None:
            return None
        self.pages[name] = page
        page.update_date = NO_DATE
        if entry.finished:
            page.meta = metadata(entry.finished["front_matter"])
            page.content = ""
            page.render = lambda config, files: None  # type: ignore[method-assign]
        elif entry.page:
            page.meta = metadata(entry.page.front_matter) | dict(page.meta)
            if (
                self.glossary
                and name != self.options["glossary"]
                and page.meta.get("glossary", True)
            ):
                address = posixpath.relpath(
                    self.options["glossary"], posixpath.dirname(name) or "."
                )
                self.extension.term_links = TermLinks(self.glossary, quote(address))
        # A blog's post has read its source by itself.
        return self.skeleton(page) if hasattr(page, "excerpt") else None

    def take_html(self, page: Page) -> str | None:
        """After Markdown has converted it."""
        if (entry := self.entries.get(page.file.src_uri)) and entry.page:
            self.build.problems += added_code(entry.path, entry.page.skeleton, page.markdown or "")
            if self.others.is_listing(page):
                page.meta = {"handout": False, "search": {"exclude": True}, **page.meta}
            self.converted[entry.path] = Converted(
                page.content or "",
                page._title_from_render,
                headings_of(page.toc),
                self.extension.exercises.numeric_answers,
            )
            # Other plugins must see the results now. Alone, we go on while the pages run.
            if not self.is_self_contained:
                self._finish(page, entry)
        return page.content

    def finish_pages(self, environment: jinja2.Environment) -> Any:
        build = self.build
        if self.is_self_contained:
            self._use_the_wait(environment)
            for name, page in self.pages.items():
                self._finish(page, self.entries[name])
        in_order = {page.file.src_uri: page for page in self.navigation.pages} | self.pages
        ours = [
            (page, self.entries[name]) for name, page in in_order.items() if name in self.entries
        ]
        add_downloads(build, self.config, self.options["paper"], ours)
        if not self.is_self_contained:
            index_lightly(self.config, self._search_text, None)
            return environment

        def remember_index(page: Page, index: Callable[[], bytes]) -> bytes:
            key = key_of(self.key, self._search_text(page), page.title, repr(page.meta))
            return build.store.remember(self._owner(page), "search", key, index)

        index_lightly(self.config, self._search_text, remember_index)
        titles = [
            (
                name,
                page.title,
                repr([item for item in page.meta.items() if item[0] not in OUR_KEYS]),
            )
            for name, page in self.pages.items()
        ]
        return CachedTemplates(environment, build.store, key_of(self.key, titles), self._owner)

    def without_dates(self, template_output: str) -> str:
        return template_output.replace(f"<lastmod>{NO_DATE}</lastmod>", "")

    def publish(self, problems_in_pages: bool) -> None:
        build = self.build
        build.complete()
        build.problems += missing_from_navigation(
            self.navigation, self.config_file.name, self.config_text, build.has_file
        )
        build.problems.sort()
        if self.mkdocs_warnings.get_counts():
            build.is_repeatable = False  # so that they are shown again
            if self.config.strict and not build.options.preview:
                return
        if build.problems and problems_in_pages:
            self._show_problems()
        if build.options.preview or not build.problems:
            build.publish()

    def close(self) -> None:
        self.config.site_dir = self.site_dir
        logging.getLogger("mkdocs").removeHandler(self.mkdocs_warnings)
        self.build.close()

    def _read_glossary(self) -> None:
        if (name := self.options["glossary"]) is None:
            return
        if name not in self.entries:
            line = line_of(self.config_text, "glossary:")
            advice = "Give its path from the docs folder."
            self.build.problems.append(
                Problem(self.config_file.name, line, f"the glossary {name} does not exist", advice)
            )
            return
        toc = self.config.mdx_configs["toc"]
        source = self.entries[name].source.replace("\r", "")
        self.glossary = Glossary(
            source, lambda text: toc["slugify"](text, toc.get("separator", "-"))
        )
        self.build.problems += unfit_meanings(self.entries[name].path, source)

    def _use_the_wait(self, environment: jinja2.Environment) -> None:
        """Does work that needs no results, while the pages' libraries are still loading."""
        running = [
            entry.page
            for entry in self.entries.values()
            if entry.page and entry.run and not entry.run.done()
        ]
        for page in running:
            for cell in page.cells:
                code_html(cell.code)
        if len(running) > 1:
            for name in environment.list_templates(filter_func=_is_likely_used):
                environment.get_template(name)

    def _finish(self, page: Page, entry: Entry) -> None:
        finished = entry.finished or self.build.finish(entry, self.converted.pop(entry.path))
        page.content = finished["html"]
        page.toc = get_toc(finished["headings"])  # type: ignore[arg-type]
        page._title_from_render = finished["title"]

    def _show_problems(self) -> None:
        """For `mkdocs serve`, which serves the files as they are."""
        panel = problems_html(self.build.problems).encode()
        for entry in self.entries.values():
            html = self.build.staging.read(entry.place.file) or b""
            self.build.staging.write(entry.place.file, html.replace(b"</body>", panel + b"</body>"))

    def _owner(self, page: Page) -> str:
        return self.entries[page.file.src_uri].path

    def _search_text(self, page: Page) -> str:
        entry = self.entries.get(page.file.src_uri)
        return entry.finished["search"] if entry and entry.finished else page.content or ""


def _is_likely_used(template: str) -> bool:
    """A blog's `post` is left out, because it compiles only with the blog plugin's filters."""
    pattern = r"(?:main|base|404|partials/(?!post)(?:javascripts/)?[\w-]+)\.html"
    return re.fullmatch(pattern, template) is not None
