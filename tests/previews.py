"""A running preview of a course, on a free port."""

import re
import socket
import time
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


class Preview:
    def __init__(self, course, port):
        self.address = f"http://127.0.0.1:{port}"
        self.log = course.root.parent / "log.txt"

    def get(self, path="/", **headers):
        try:
            request = Request(self.address + path, headers=headers)
            return build_opener(ProxyHandler({})).open(request, timeout=60).read()
        except HTTPError as error:
            return error.read()
        except OSError:
            return b""

    def shows(self, text, path="/", absent=False):
        deadline = time.monotonic() + 60
        while True:
            page = self.get(path).decode()
            if page and (text in re.sub(r"</?span[^>]*>", "", page)) != absent:
                return page
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.03)

    def builds(self):
        return len(re.findall("Refreshed|Building documentation", self.log.read_text()))


@contextmanager
def serving(course, program="lectorium", while_starting=lambda preview: None):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    preview = Preview(course, port)
    with preview.log.open("w") as log:
        server = course.start(program, "serve", "-a", f"127.0.0.1:{port}", stdout=log)
        try:
            while_starting(preview)
            preview.shows("<body")
            yield preview
            assert server.poll() is None
        finally:
            server.terminate()
            try:
                server.wait(60)
            finally:
                server.kill()
