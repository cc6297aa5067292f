"""A reader's visit to a built site, which is served on loopback under a sub-path."""

import gzip
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT

SUB_PATH = "/some/course/"
PHONE = {"width": 360, "height": 740}
WCAG_21_AA = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}
also_in_firefox = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
LAYOUT_SHIFT = """() => {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type: "layout-shift", buffered: true });
  return observer.takeRecords().reduce((sum, shift) => sum + shift.value, 0);
}"""
# Material clips the page at the sides, so what sticks out would be lost without any scrolling.
STICKING_OUT = """() => {
  const width = document.documentElement.clientWidth;
  const mayScroll = ".lx-table, .lx-formula, .lx-html, .tabbed-labels, pre";
  const found = [];
  const look = (element) => {
    const { right } = element.getBoundingClientRect();
    if (right > width + 1) found.push(element.outerHTML.slice(0, 150));
    else if (!element.matches(`${mayScroll}, svg, math`)) [...element.children].forEach(look);
  };
  look(document.querySelector("article"));
  return document.documentElement.scrollWidth > width ? ["the page", ...found] : found;
}"""


def search(page, words):
    """Pastes the words into the search, and returns its dialog."""
    if not page.get_by_role("searchbox").is_visible():
        page.get_by_role("button", name="Search").click()
    page.get_by_role("searchbox").fill(words)
    return page.get_by_role("dialog")


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        if not path.startswith(SUB_PATH):
            return ""
        file = Path(super().translate_path(path.removeprefix(SUB_PATH[:-1])))
        self.server.asked.add(file / "index.html" if file.is_dir() else file)
        return str(file)

    def send_error(self, code, message=None, explain=None):
        """As GitHub Pages does, at whatever address was asked for."""
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(Path(self.directory, "404.html").read_bytes())

    def log_message(self, *arguments):
        pass


@contextmanager
def served(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        server.address = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.asked = set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Visit:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.faults = []  # console errors, and failed or outside requests
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda note: note.type == "error" and self.faults.append(note.text))
        page.on("requestfailed", lambda request: self.faults.append(f"failed: {request.url}"))
        page.on("response", lambda got: got.status >= 400 and self.faults.append(got.url))
        page.on("request", self._note_if_outside)

    def _note_if_outside(self, request):
        if not request.url.startswith((self.server.address, "data:", "blob:")):
            self.faults.append(f"outside: {request.url}")

    def settle(self):
        self.page.evaluate(f"document.fonts.ready.then(() => {NEXT_FRAME})")

    def fetched(self):
        return {file.name for file in self.server.asked}

    def compressed_bytes(self):
        """All that the server has sent, as a host that uses gzip would send it."""
        return sum(len(gzip.compress(file.read_bytes(), 6)) for file in set(self.server.asked))

    def layout_shift(self):
        self.settle()
        return self.page.evaluate(LAYOUT_SHIFT)

    def sticking_out(self):
        self.settle()
        return self.page.evaluate(STICKING_OUT)

    def unfold(self, selector="article details"):
        self.page.locator(selector).evaluate_all("(all) => all.forEach((one) => one.open = true)")

    def violations(self, rules=WCAG_21_AA):
        """What axe finds, as lines that name the rule and the element."""
        self.page.evaluate(
            """Promise.allSettled(document.getAnimations().map((change) => change.finished))"""
        )
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        return self.page.evaluate(
            """async (runOnly) => {
              const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
              return violations.flatMap(({ id, nodes }) =>
                nodes.map((node) => `${id}: ${node.html.slice(0, 150)} ${node.failureSummary}`));
            }""",
            rules,
        )
