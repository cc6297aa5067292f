import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.visits import Visit, served

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# The browser can reach nothing but the test's own server.
SEALED = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


# Used by all, so that without a browser nothing is built.
@pytest.fixture(scope="session", autouse=True)
def chromium():
    program = os.environ.get("LECTORIUM_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), ""
    )
    return program or pytest.skip("needs Chromium on PATH, or its path in LECTORIUM_CHROMIUM")


# Not for the session: Playwright's event loop would get in the way of the notebooks' kernels.
@pytest.fixture(scope="module")
def browser(request, chromium):
    """Chromium, unless the test is marked `also_in_firefox`."""
    with sync_playwright() as playwright:
        if getattr(request, "param", "") != "firefox":
            yield playwright.chromium.launch(executable_path=chromium, args=SEALED)
            return
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        # This channel drives an ordinary Firefox, through WebDriver BiDi.
        yield playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program or pytest.skip("needs Firefox on PATH"),
            firefox_user_prefs={"network.dns.disabled": True},
        )


@pytest.fixture
def visit(browser):
    """Opens a page of a site as a new reader. `prepare` gets the tab before it loads."""
    with ExitStack() as stack:

        def visit(site, path="", prepare=None, **options):
            server = stack.enter_context(served(site))
            context = stack.enter_context(browser.new_context(**options))
            reader = Visit(context.new_page(), server)
            if prepare:
                prepare(reader.page)
            reader.page.goto(server.address + path)
            return reader

        yield visit
