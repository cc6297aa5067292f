"""The MkDocs plugin: passes MkDocs's events on to a build."""

import logging
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from lectorium.core.problems import CourseError, counted
from lectorium.core.settings import Options
from lectorium.hosts.mkdocs.faults import page_problem
from lectorium.hosts.mkdocs.options import PluginOptions
from lectorium.hosts.mkdocs.site import SiteBuild
from lectorium.hosts.mkdocs.sources import with_notebooks
from lectorium.pipeline.build import Request

log = logging.getLogger("mkdocs.plugins.lectorium")
FIRST, LAST = 100, -1000  # other plugins go down to -100


class LectoriumPlugin(BasePlugin[PluginOptions]):
    request: Request | None = None  # set by the lectorium command, which reports for itself
    site: SiteBuild
    _open_site: SiteBuild | None = None
    _is_serving = False
    _live: Any = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_serving = command == "serve"

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        self.close()
        if self._live:
            self._live.building()
        request = self.request or Request(Options(preview=self._is_serving))
        self.site = self._open_site = SiteBuild(config, dict(self.config), request)

    @event_priority(LAST)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return with_notebooks(files, config, self.site.others.may_be_notebook)

    @event_priority(LAST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.site.start(files, nav)  # only now has the blog plugin included its posts

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        return self.site.skeleton(page)

    @event_priority(FIRST)
    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str | None:
        return self.site.prepare(page)

    @event_priority(FIRST)
    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str | None:
        return self.site.take_html(page)

    @event_priority(LAST)
    def on_env(self, env: Any, /, *, config: MkDocsConfig, files: Files) -> Any:
        return self.site.finish_pages(env)

    @event_priority(LAST)
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        if excerpts := context.get("posts"):
            self.site.others.fill_excerpts(excerpts, page)

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return self.site.without_dates(output)

    @event_priority(LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        build = self.site.build
        self.site.publish(problems_in_pages=self._is_serving)
        self.close()
        if self._live:
            self._live.built(build)
        if self.request:
            return
        for warning in build.warnings:
            log.info("warning: %s", warning)  # a WARNING would fail --strict after publishing
        for problem in build.problems:
            log.error("%s", problem)
        if build.problems and not self._is_serving:
            raise Abort(f"{counted(len(build.problems), 'problem')}. The site was left as it was.")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        from lectorium.hosts.mkdocs.live import Live

        self._live = Live(server, config, self.site.build)

    def on_build_error(self, *, error: Exception) -> None:
        self.close()
        if self._live:
            self._live.failed()
        if isinstance(error, CourseError):
            if not self.request:
                raise Abort(str(error)) from None
        elif isinstance(error, OSError) and error.errno:  # Jinja's missing template has none
            if not self.request:
                raise Abort(f"{error}. The site was left as it was.") from None
        elif hasattr(self, "site") and (problem := page_problem(error, self.site.build.settings)):
            problems = CourseError([*self.site.build.problems, problem])
            raise (problems if self.request else Abort(str(problems))) from None

    def on_shutdown(self) -> None:
        self.close()
        if self._live:
            self._live.close()

    def close(self) -> None:
        if self._open_site:
            self._open_site.close()
            self._open_site = None
