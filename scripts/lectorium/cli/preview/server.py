"""Serves the latest build, with its problems and a script that refreshes the page."""

import ipaddress
import json
import mimetypes
import posixpath
import secrets
import socket
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from lectorium.cli.preview.panel import panel_html
from lectorium.core.edition import OutputFile
from lectorium.core.problems import CourseError, Problem
from lectorium.pipeline.build import Build

if TYPE_CHECKING:
    from lectorium.pipeline.editions import TranslatedSite

SCRIPT = Path(__file__).with_name("reload.js")
EMPTY_PAGE = b"<!doctype html><meta charset=utf-8><title>Lectorium</title><body></body>"
FIRST_BUILD = (
    b"<!doctype html><meta charset=utf-8><title>Lectorium</title>"
    b'<p style="margin:25vh 2em;text-align:center;font:18px system-ui">'
    b"The first build is running. This page will change when it ends.</p>"
)
LONGEST_WAIT = 25  # seconds


@dataclass(frozen=True)
class Shown:
    """What goes with the files of one build."""

    version: str = ""
    base: str = "/"
    problems: Sequence[Problem] = ()
    warnings: Mapping[str, Sequence[Problem]] = field(default_factory=dict)  # by the page's file
    files: Mapping[str, OutputFile] = field(default_factory=dict)
    # By language. Each is made when a page of it is first asked for, so edits stay as fast.
    editions: Mapping[str, Callable[[], "TranslatedSite"]] = field(default_factory=dict)


class PreviewServer(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, site: Path) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)
        self.site = site
        self.shown = Shown()
        self.status = ""  # what a running build is doing
        self.changed = threading.Condition()  # held to touch the site's files or `shown`

    @contextmanager
    def moving_to(self, build: Build) -> Iterator[None]:
        """Holds requests while the site is replaced, so that no answer mixes two builds."""
        with self.changed:
            yield
            files = {file.path: file for file in build.site.files}
            warnings: dict[str, list[Problem]] = {}
            for warning in build.warnings:
                if page := build.site.pages.get(warning.path):
                    warnings.setdefault(page.place.file, []).append(warning)
            languages = build.settings.languages
            editions = {name: cache(partial(_edition, build, name)) for name in languages}
            self.shown = Shown("", build.settings.base, (), warnings, files, editions)
            self.show(build.problems)

    def show(self, problems: Sequence[Problem]) -> None:
        """Tells the browsers that a build has ended."""
        with self.changed:
            self.shown = replace(self.shown, version=secrets.token_hex(8), problems=problems)
            self.tell("")

    def tell(self, status: str) -> None:
        with self.changed:
            self.status = status
            self.changed.notify_all()

    def state_after(self, seen: dict[str, str]) -> dict[str, str]:
        """Waits until the version or the status is not the one that a browser has seen."""

        def state() -> dict[str, str]:
            return {"version": self.shown.version, "status": self.status}

        with self.changed:
            self.changed.wait_for(lambda: state() != seen, LONGEST_WAIT)
            return state()


def _edition(build: Build, language: str) -> "TranslatedSite":
    from lectorium.pipeline.editions import TranslatedSite

    return TranslatedSite(build.site, language)


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # a tab was closed
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """The console is for problems."""

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        path = unquote(url.path)
        if not self._is_addressed_to_us():
            self._send(b"Open the preview by its own address.", "text/plain", HTTPStatus.FORBIDDEN)
        elif path == "/.lectorium/next":
            seen = dict(parse_qsl(url.query, keep_blank_values=True))
            self._send(json.dumps(self.server.state_after(seen)).encode(), "application/json")
        elif path == "/.lectorium/reload.js":
            self._send(SCRIPT.read_bytes(), "text/javascript")
        elif not (shown := self.server.shown).version:
            self._send_page(FIRST_BUILD, shown, HTTPStatus.SERVICE_UNAVAILABLE)
        else:
            self._send_file(path)

    do_HEAD = do_GET

    def _is_addressed_to_us(self) -> bool:
        """On loopback, refuses other names: a web page could point its own at this machine."""
        if not ipaddress.ip_address(self.server.server_address[0]).is_loopback:  # type: ignore[arg-type]
            return True
        name = urlsplit(f"//{self.headers.get('Host', 'localhost')}").hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return name.rpartition(".")[2] == "localhost"

    def _send_file(self, path: str) -> None:
        with self.server.changed:
            shown = self.server.shown
            name = path.removeprefix(base := unquote(shown.base))
            name = posixpath.join(name, "index.html") if name[-1:] in ("", "/") else name
            language, _, inside = name.partition("/")
            edition = shown.editions.get(language)
            content = self._read(inside if edition else name)
            is_folder = (
                content is None
                and self._read(posixpath.join(inside if edition else name, "index.html"))
                is not None
            )
            not_found = self._read("404.html") if content is None else None
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        if not path.startswith(base):
            self._redirect(shown.base)
            return
        try:
            if edition and not is_folder:
                site = edition()
                content, name = site.read(inside) or content, inside
                problems = [*shown.problems, *sorted(set(site.build.problems))]
                shown = replace(shown, problems=problems, files={f.path: f for f in site.files})
            content = file.content() if (file := shown.files.get(name)) else content
        except CourseError as error:
            failed = replace(shown, problems=error.problems)
            self._send_page(EMPTY_PAGE, failed, HTTPStatus.INTERNAL_SERVER_ERROR)
            return
        if is_folder:
            self._redirect(f"{shown.base}{quote(name)}/")
        elif content is None:
            self._send_page(not_found or EMPTY_PAGE, shown, HTTPStatus.NOT_FOUND)
        elif kind == "text/html":
            self._send_page(content, shown, HTTPStatus.OK, name)
        else:
            self._send(content, kind)

    def _read(self, name: str) -> bytes | None:
        with suppress(OSError, ValueError):
            file = (self.server.site / name).resolve()
            if file.is_relative_to(self.server.site):
                return file.read_bytes()
        return None

    def _send_page(self, page: bytes, shown: Shown, status: HTTPStatus, name: str = "") -> None:
        script = f'<script src="/.lectorium/reload.js" data-version="{shown.version}"></script>'
        before, end, after = page.rpartition(b"</body>")
        added = (panel_html(shown.problems, shown.warnings.get(name, ())) + script).encode()
        self._send(
            before + added + end + after if end else page + added,
            "text/html; charset=utf-8",
            status,
        )

    def _redirect(self, address: str) -> None:
        self._send(b"", "text/plain", HTTPStatus.FOUND, Location=address)

    def _send(
        self, content: bytes, kind: str, status: HTTPStatus = HTTPStatus.OK, **headers: str
    ) -> None:
        self.send_response(status)
        headers |= {
            "Content-Type": kind,
            "Content-Length": str(len(content)),
            "Cache-Control": "no-store",
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)
