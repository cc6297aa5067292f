"""Runs MkDocs on behalf of the lectorium command."""

import logging
import re
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from lectorium.core.problems import CourseError, Problem, line_of
from lectorium.core.settings import INSTRUCTORS_SITE, Settings
from lectorium.hosts.mkdocs.host import MkDocsHost
from lectorium.hosts.mkdocs.options import misplaced_options, settings_of
from lectorium.hosts.mkdocs.plugin import LectoriumPlugin
from lectorium.pipeline.build import Build, Request
from lectorium.pipeline.site import Superseded
from lectorium.read.text import decode


class _Errors(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno > logging.WARNING or "Unrecognised" in message:
            self.messages.append(message)
        else:
            logging.getLogger("lectorium").warning("%s", message)  # a deprecated setting, say


def run_build(config_file: Path, request: Request, site: Path | None = None) -> Build:
    """Builds the course, into `site` if given. The result has the problems of its pages.

    Raises CourseError if the settings are too broken to begin.
    """
    if request.earlier and (amended := _amend(request.earlier, request)):
        return amended
    if request.options.instructor and site is None:
        site = config_file.absolute().parent / INSTRUCTORS_SITE
    config = read_config(config_file, site, request.options.site_url)
    plugin = config.plugins["lectorium"]
    assert isinstance(plugin, LectoriumPlugin)
    plugin.request = request
    config.plugins.on_startup(command="build", dirty=False)
    try:
        mkdocs_build(config, serve_url=config.site_url or "/" if request.options.preview else None)
    except MkDocsException as error:
        problem = Problem(config_file.name, 1, str(error.message), "See MkDocs's messages above.")
        raise CourseError([problem]) from None
    finally:
        config.plugins.on_shutdown()
    return plugin.host.build


def _amend(earlier: Build, request: Request) -> Build | None:
    host = earlier.site.host
    assert isinstance(host, MkDocsHost)
    plugin = host.config.plugins["lectorium"]
    assert isinstance(plugin, LectoriumPlugin)
    plugin.host = host  # a whole build may have been begun and dropped since
    try:
        return host.build if host.amend(request) else None
    except Superseded:
        raise
    except Exception:
        host.written = {}
        return None  # a whole build meets the same fault, and says which page has it


def read_settings(config_file: Path) -> Settings:
    return settings_of(read_config(config_file))


def read_config(
    config_file: Path, site: Path | None = None, site_url: str | None = None
) -> MkDocsConfig:
    text = decode(config_file.name, config_file.read_bytes())
    logger, errors = logging.getLogger("mkdocs.config"), _Errors()
    logger.addHandler(errors)
    logger.propagate = False
    try:
        config = load_config(str(config_file), site_dir=site and str(site), site_url=site_url)
        is_on = "lectorium" in config.plugins
        if is_on and (misplaced := list(misplaced_options(config, settings_of(config)))):
            raise CourseError(misplaced)
    except MkDocsException as error:
        errors.messages = errors.messages or [str(error.message)]
    finally:
        logger.removeHandler(errors)
        logger.propagate = True
    if errors.messages:
        raise CourseError(
            _config_problem(config_file.name, text, message) for message in errors.messages
        )
    if not is_on:
        advice = "Add it: plugins: [search, lectorium]"
        line = line_of(text, "plugins:")
        raise CourseError(
            [Problem(config_file.name, line, "the lectorium plugin is not turned on", advice)]
        )
    return config


def _config_problem(name: str, text: str, message: str) -> Problem:
    if places := re.findall(r'in ".*", line (\d+)', message):
        cause = " ".join(
            re.sub(r'in ".*", line \d+, column \d+', "", message.partition(": ")[2]).split()
        )
        advice = "Indent with spaces, and put quotes around text with a colon in it."
        return Problem(name, int(places[-1]), f"this is not valid YAML: {cause}", advice)
    keys = [f"{key}:" for key in re.findall(r"(?:value|option) '([\w.]+)'", message)[::-1]]
    return Problem(name, line_of(text, *keys), " ".join(message.split()), "Correct the setting.")
