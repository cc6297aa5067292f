"""Gives the pipeline MkDocs's pages, and MkDocs the finished content."""

import logging
import re
from collections.abc import Callable
from copy import copy
from pathlib import Path
from typing import Any

import jinja2
import markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import CountHandler

from lectorium.cache.store import key_of
from lectorium.compose.document import Skeleton
from lectorium.core.document import Place
from lectorium.core.problems import CourseError
from lectorium.formats.web.page import NotebookLayout
from lectorium.formats.web.search import sections_html
from lectorium.hosts.mkdocs import editions, frame, notebook_frame, patches
from lectorium.hosts.mkdocs.defaults import (
    add_labels,
    apply_defaults,
    is_self_contained,
    needed_extensions,
)
from lectorium.hosts.mkdocs.options import misplaced_options, settings_of
from lectorium.hosts.mkdocs.other_plugins import OtherPlugins, added_code
from lectorium.hosts.mkdocs.sources import links_in, misnamed, roles_of, still_pages, unlisted
from lectorium.pipeline.assembly import Assembly
from lectorium.pipeline.build import Build, Request
from lectorium.pipeline.page import SitePage
from lectorium.read.deck import Role
from lectorium.read.front_matter import OUR_KEYS

# MkDocs would put today's date in the sitemap, and no two days' sites would match.
NO_DATE = "1970-01-01"
# A blog's `post` is left out, because it compiles only with the blog plugin's filters.
LIKELY_TEMPLATE = re.compile(r"(?:main|base|404|partials/(?!post)(?:javascripts/)?[\w-]+)\.html")


class MkDocsHost:
    """One build. The plugin calls these methods in the order in which they stand."""

    signature = "sitemap.xml.gz"

    def __init__(self, config: MkDocsConfig, request: Request) -> None:
        self.config = config
        self.settings = settings = settings_of(config)
        self.others = OtherPlugins(config)
        if refusals := [*self.others.refusals(settings), *misplaced_options(config, settings)]:
            raise CourseError(refusals)
        apply_defaults(config, settings.text)
        self.is_self_contained = is_self_contained(config, settings.text)
        self.extensions = config.markdown_extensions
        self.search = patches.take_over_indexing(config)

        self.site_dir = config.site_dir
        self.ours: dict[str, SitePage] = {}  # both by MkDocs's name for the file
        self.theirs: dict[str, Page] = {}
        self.menu = ""  # a digest of what the theme shows of other pages
        self.written: dict[str, object] = {}  # each page's content and headings, as published
        self._open(request)
        self.has_our_palette = config.theme.name == "material" and "palette" not in config.theme
        add_labels(config, self.site.locale)
        theme_key = self.build.environment + settings.text
        patches.share_environment(config, theme_key if self.is_self_contained else None)

    def _open(self, request: Request) -> None:
        self.build = Build(self, request, Path(self.site_dir))
        self.site = self.build.site
        self.build.watched += map(
            Path, filter(None, [*self.config.watch, self.config.theme.custom_dir])
        )
        # MkDocs empties its folder before it builds, so it is given another until all is well.
        self.config.site_dir = str(self.site.folder)
        self.warnings = CountHandler(level=logging.WARNING)
        logging.getLogger("mkdocs").addHandler(self.warnings)

    def find_decks(self, files: Files) -> Files:
        set_exclusions(files, self.config)
        self.roles = roles_of(files, self.config, self.settings)
        return files

    def start(self, files: Files, navigation: Navigation) -> None:
        build, config, settings = self.build, self.config, self.settings
        self.files, self.navigation = files, navigation
        set_exclusions(files, config)
        level = InclusionLevel.is_in_serve if build.options.preview else InclusionLevel.is_included
        for file in (shown := files.documentation_pages(inclusion=level)):
            place = Place(file.dest_uri, "" if file.url in (".", "./") else file.url, settings.base)
            path = settings.path_of(file.src_uri)
            role = self.roles.get(file.src_uri, Role())
            if role.lecture and role.lecture not in map(
                settings.path_of, (other.src_uri for other in shown)
            ):
                role = role._replace(lecture="")  # it is a draft
            self.ours[file.src_uri] = SitePage(path, file.content_bytes, place, role)
        self.site.start(list(self.ours.values()), {file.src_uri: file.url for file in files})
        for file in files:
            if file.src_dir == config.docs_dir and file.inclusion.is_included():
                path = settings.path_of(file.src_uri)
                build.is_repeatable &= path in build.project.files  # else it could change unseen
                build.problems += [*misnamed(path), *self.others.lost_page(file, path)]
        if config.nav is not None:
            build.notices += unlisted(files, navigation, settings)

    def skeleton(self, page: Page) -> str | None:
        if (ours := self.ours.get(page.file.src_uri)) is None:
            return None
        # The blank line keeps MkDocs from taking a first line such as "Note: …" for a setting.
        return f"\n{ours.parsed.skeleton}" if ours.parsed else ""

    def before_conversion(self, page: Page) -> str | None:
        name = page.file.src_uri
        if (ours := self.ours.get(name)) is None:
            return None
        self.theirs[name] = page
        page.update_date = NO_DATE
        page.meta = ours.front_matter | dict(page.meta)
        if ours.role.is_deck:
            page.meta |= {"book": False, "search": {"exclude": True}}
        if ours.finished:
            patches.skip_conversion(page)
        elif self.is_self_contained:
            self.config.markdown_extensions = self._extensions_for(page.markdown or "")
        # A blog's post has read its source by itself.
        return self.skeleton(page) if hasattr(page, "excerpt") else None

    def after_conversion(self, page: Page) -> str | None:
        if (ours := self.ours.get(page.file.src_uri)) and ours.parsed:
            self.build.problems += added_code(ours.path, ours.parsed.skeleton, page.markdown or "")
            if self.others.is_listing(page):
                page.meta = {"handout": False, "search": {"exclude": True}, **page.meta}
            title, headings = patches.heading_of(page), headings_of(page.toc)
            self.site.take_html(ours, Skeleton(page.content or "", title, headings))
            # Other plugins must see the results now. Alone, we go on while the pages run.
            if ours.role.is_deck:
                page.content = ""  # it may show something of a page that is not converted yet
            elif not self.is_self_contained:
                self._fill(page)
        return page.content

    def finish_pages(self, environment: jinja2.Environment) -> Any:
        self.environment = environment
        if self.is_self_contained:
            self.site.finish_all()
        for name, page in self.theirs.items():
            if self.is_self_contained or self.ours[name].role.is_deck:
                self._fill(page)
        listed = {
            page.file.src_uri: self.ours.get(page.file.src_uri) for page in self.navigation.pages
        }
        for name, page in self.theirs.items():
            ours = self.ours[name]
            ours.title = str(page.title)
            ours.sections = tuple(str(section.title) for section in page.ancestors)[::-1]
            ours.meta, ours.is_home = dict(page.meta), page.is_homepage
        in_order = [ours for ours in (listed | self.ours).values() if ours]
        self.site.arrange(in_order, list(links_in(self.navigation)))
        for name, page in self.theirs.items():
            page.content = self.site.framed(self.ours[name], page.content or "")
        if not self.is_self_contained:
            return environment
        # The theme shows other pages' titles and some of their settings, such as icons.
        menu = self.menu = key_of(
            [(name, *_shown_in_menu(page)) for name, page in self.theirs.items()]
        )

        def remember(page: Page | None, template: str, inputs: object, make: Any) -> bytes:
            if page is None:
                return self.site.remember(None, key_of(template), menu, make)
            inputs = menu, template, inputs, headings_of(page.toc)
            return self.site.remember(self.ours[page.file.src_uri], "shell", inputs, make)

        return patches.CachedTemplates(environment, remember)

    def index(self, page: Page, **others: Any) -> None:
        """Gives another theme's search the page's prose, without code, figures or solutions."""
        if self.search is None or self.config.theme.name == "material":
            return
        prose = copy(page)
        if ours := self.ours.get(page.file.src_uri):
            prose.content = sections_html(self.site.finish(ours).web.sections)
        self.search.on_page_context({}, page=prose, **others)

    def unthemed(self, page: Page) -> str | None:
        """A deck's content is its whole page."""
        ours = self.ours.get(page.file.src_uri)
        return page.content if ours and ours.role.is_deck else None

    def finish(self) -> None:
        if self.search and self.config.theme.name == "material":
            self.site.add_search_index()
        if self.warnings.get_counts():
            self.build.is_repeatable = False  # so that they are shown again
            if self.config.strict:
                cause, advice = "MkDocs gave warnings, in strict mode", "See its messages above."
                self.build.problems.append(self.settings.problem("strict:", cause, advice))
        self.build.finish()
        self.written = {}
        if self.build.options.preview and not self.warnings.get_counts():
            self.written = {name: self._published(name) for name in self.theirs}

    def amend(self, request: Request) -> bool:
        """Builds again for the preview, with MkDocs converting and writing only the pages that
        changed. False if it takes a whole build."""
        earlier, before, menu = request.earlier, dict(self.ours), self.menu
        if not (earlier and self.written and self.is_self_contained):
            return False
        self._open(request)
        try:
            if not (self.build.can_amend(earlier) and still_pages(self.files)):
                return False
            if roles_of(self.files, self.config, self.settings) != self.roles:
                return False
            self.build.staging.amend(earlier.staging)
            self.start(self.files, self.navigation)
            for name, ours in self.ours.items():
                if ours.parsed or ours.content != before[name].content:
                    patches.convert_again(self.theirs[name], self.config, self.files)
            templates = self.finish_pages(self.config.theme.get_env())
            if self.menu != menu or not self.build.can_amend(earlier):
                self.written = {}
                return False
            for name, page in self.theirs.items():
                if self._published(name) != self.written[name]:
                    patches.write_again(page, self.config, self.files, self.navigation, templates)
            self.finish()
        finally:
            self.close()
        return True

    def _published(self, name: str) -> object:
        ours = self.ours[name]
        return self.theirs[name].content, ours.meta, self.site.finish(ours).web.headings

    def close(self) -> None:
        self.config.site_dir = self.site_dir
        logging.getLogger("mkdocs").removeHandler(self.warnings)
        self.build.close()

    def _extensions_for(self, text: str) -> list[str]:
        return needed_extensions(self.config, self.extensions, text)

    def _fill(self, page: Page) -> None:
        web = self.site.finish(self.ours[page.file.src_uri]).web
        page.content = web.html
        page.toc = get_toc(web.headings)  # type: ignore[arg-type]
        patches.set_heading(page, web.title)

    # What the pipeline calls

    def convert(self, text: str) -> str:
        extensions, options = self._extensions_for(text), self.config.mdx_configs
        return markdown.markdown(text, extensions=extensions, extension_configs=options)

    def notebook_layout(self) -> NotebookLayout:
        return notebook_frame.layout()

    def theme_for(
        self, site: Assembly, translated: Callable[[str], str]
    ) -> Callable[[SitePage, str], str]:
        return editions.theme_for(self, site, translated)

    def themed(self, path: str, title: str, content: str) -> str:
        def render() -> bytes:
            site = self.navigation, self.files, self.config
            return frame.themed(path, title, content, site, self.environment).encode()

        return self.site.remember(
            None, "themed", (self.menu, path, title, content), render
        ).decode()

    def use_idle_time(self) -> None:
        environment = self.config.theme.get_env()
        for name in filter(LIKELY_TEMPLATE.fullmatch, environment.list_templates()):
            environment.get_template(name)


def _shown_in_menu(page: Page) -> tuple[str | None, str]:
    return page.title, repr([item for item in page.meta.items() if item[0] not in OUR_KEYS])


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
