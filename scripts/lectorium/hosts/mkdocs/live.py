"""Makes `mkdocs serve` watch what the pages depend on, and make handouts when asked for them."""

import mimetypes
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from lectorium.cli.preview.watch import Watcher
from lectorium.core.problems import CourseError
from lectorium.pipeline.build import Build


class Live:
    def __init__(self, server: LiveReloadServer, config: MkDocsConfig, build: Build) -> None:
        self.server = server
        self.watcher = Watcher(build.settings.root)
        self.watcher.look(build.project)
        self._idle = threading.Event()
        self.built(build)
        # MkDocs would rebuild for whatever a cell writes, so it watches only our signal.
        self.signal = Path(config.site_dir).with_suffix(".changed")
        self.signal.touch()
        with suppress(KeyError):
            server.unwatch(config.docs_dir)
        server.watch(str(self.signal))
        server.set_app(self._serve)
        threading.Thread(target=self._watch, daemon=True).start()

    def building(self) -> None:
        self._idle.clear()
        self.watcher.look()

    def built(self, build: Build) -> None:
        self.documents = {document.file: document for document in build.documents}
        self.watcher.built(build)
        self._idle.set()

    def failed(self) -> None:
        self._idle.set()

    def close(self) -> None:
        self.signal.unlink(missing_ok=True)

    def _watch(self) -> None:
        while not self.server.observer.is_alive():  # it would miss a signal given before
            time.sleep(0.01)
        while self._idle.wait():
            self.watcher.wait()
            if self._idle.is_set():
                self.watcher.look()
                self.signal.touch()

    def _serve(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        document = self.documents.get(path.removeprefix(unquote(self.server.mount_path)))
        if document is None:
            return self.server.serve_request(environ, start_response)
        try:
            content = document.make()
        except CourseError as error:
            start_response("500 Cannot be made", [("Content-Type", "text/plain; charset=utf-8")])
            return [str(error).encode()]
        kind = mimetypes.guess_type(document.file)[0] or "application/octet-stream"
        start_response("200 OK", [("Content-Type", kind)])
        return [content]
