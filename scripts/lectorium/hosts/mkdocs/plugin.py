"""The MkDocs plugin: passes MkDocs's events on to the host."""

import logging
import os
import sys
from typing import Any, NoReturn

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from lectorium.core.problems import CourseError, counted
from lectorium.core.process import replace_process
from lectorium.hosts.mkdocs.faults import page_problem
from lectorium.hosts.mkdocs.host import NO_DATE, MkDocsHost
from lectorium.hosts.mkdocs.options import PluginOptions
from lectorium.hosts.mkdocs.sources import with_notebooks
from lectorium.pipeline.build import Request

log = logging.getLogger("mkdocs.plugins.lectorium")
FIRST, LAST = 100, -1000  # other plugins go down to -100


class LectoriumPlugin(BasePlugin[PluginOptions]):
    request: Request | None = None  # set by the lectorium command, which reports for itself
    host: MkDocsHost
    _open_host: MkDocsHost | None = None
    _is_serving = False

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_serving = command == "serve"

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        if self._is_serving:
            _become_preview(config)
        self.on_shutdown()
        self.host = self._open_host = MkDocsHost(config, self.request or Request())

    @event_priority(LAST)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        return self.host.find_decks(with_notebooks(files, config, self.host.others.may_be_notebook))

    @event_priority(LAST)
    def on_nav(self, nav: Navigation, /, *, files: Files, **_: Any) -> None:
        self.host.start(files, nav)  # only now has the blog plugin included its posts

    def on_page_read_source(self, /, *, page: Page, **_: Any) -> str | None:
        return self.host.skeleton(page)

    @event_priority(FIRST)
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str | None:
        return self.host.before_conversion(page)

    @event_priority(FIRST)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str | None:
        return self.host.after_conversion(page)

    @event_priority(LAST)
    def on_env(self, env: Any, /, **_: Any) -> Any:
        return self.host.finish_pages(env)

    def on_post_template(self, output: str, /, **_: Any) -> str:
        return output.replace(f"<lastmod>{NO_DATE}</lastmod>", "")

    @event_priority(LAST)
    def on_page_context(self, context: Any, /, *, page: Page, **others: Any) -> None:
        self.host.index(page, **others)
        if excerpts := context.get("posts"):
            self.host.others.fill_excerpts(excerpts, page)

    @event_priority(FIRST)
    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str | None:
        return self.host.unthemed(page)

    @event_priority(LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        build = self.host.build
        self.host.finish()
        self.on_shutdown()
        if self.request:
            return
        for warning in build.warnings:
            log.info("warning: %s", warning)  # a WARNING would fail --strict after publishing
        for problem in build.problems:
            log.error("%s", problem)
        if build.problems:
            raise Abort(f"{counted(len(build.problems), 'problem')}. The site was left as it was.")

    def on_build_error(self, *, error: Exception) -> None:
        host = self._open_host
        self.on_shutdown()
        if isinstance(error, CourseError):
            if not self.request:
                raise Abort(str(error)) from None
        elif isinstance(error, OSError) and error.errno:  # Jinja's missing template has none
            if not self.request:
                raise Abort(f"{error}. The site was left as it was.") from None
        elif host and (problem := page_problem(error, host.settings)):
            problems = CourseError([*host.build.problems, problem])
            raise (problems if self.request else Abort(str(problems))) from None

    def on_shutdown(self) -> None:
        if self._open_host:
            self._open_host.close()
            self._open_host = None


def _become_preview(config: MkDocsConfig) -> NoReturn:
    """Turns `mkdocs serve` into `lectorium serve`, on the same settings and address."""
    import click

    context = click.get_current_context(silent=True)
    given = context.params if context else {}
    for name in ("theme", "use_directory_urls", "watch"):
        if given.get(name) not in (None, ()):
            raise Abort(f"Lectorium's preview takes `{name}` only from the settings file.")
    config.plugins.on_shutdown()
    os.rmdir(config.site_dir)  # a temporary folder, still empty
    command = [sys.executable, "-P", "-m", "lectorium", "serve", "-f", config.config_file_path]
    command += ["-a", str(config.dev_addr), *["--open"] * bool(given.get("open_in_browser"))]
    replace_process(command)
