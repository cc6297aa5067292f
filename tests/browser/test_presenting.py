"""Decks in a browser, opened from a folder with no server."""

import re

import pytest
from playwright.sync_api import expect

from tests.decks import deck_course

MISFITS = """() => [...document.querySelectorAll(".lx-part")]
  .filter((part) => part.style.zoom < 0.9 || part.offsetHeight * part.style.zoom
    > part.parentElement.clientHeight + 1)
  .map((part) => part.closest(".lx-slide").id)"""
SWIPE = """([from, to]) => {
  const at = (clientX) => [new Touch({ identifier: 1, target: document.body, clientX })];
  const fire = (type, lists) =>
    document.body.dispatchEvent(new TouchEvent(type, { bubbles: true, ...lists }));
  fire("touchstart", { touches: at(from) });
  fire("touchend", { changedTouches: at(to) });
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    course = deck_course(tmp_path_factory.mktemp("deck"))
    course.build_ok("--html-only")
    return (course.site / "topic/slides/index.html").as_uri()


@pytest.fixture
def page(browser, address):
    faults = []
    with browser.new_context(has_touch=True) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("requestfailed", lambda request: faults.append(request.url))
        page = context.new_page()
        page.goto(address)
        yield page
    assert not faults


def is_at(page, number):
    expect(page.locator(".lx-current")).to_have_id(f"slide-{number}")


def test_keys_clicker_touch_and_links_move_through_steps_and_slides(page, address):
    page.keyboard.press("PageDown")
    is_at(page, 2)
    first = page.get_by_text("The total is 60")
    expect(first).to_be_hidden()
    page.keyboard.press("Space")
    expect(first).to_be_visible()
    expect(page.get_by_text("Whisper")).to_be_hidden()
    page.reload()
    expect(first).to_be_visible()
    assert page.url == f"{address}#a-message"
    page.keyboard.type("4\n")
    is_at(page, 4)
    page.evaluate(SWIPE, [300, 100])
    is_at(page, 5)
    page.keyboard.press("o")
    page.locator("#slide-3").click()
    is_at(page, 3)
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    assert page.evaluate(MISFITS) == []


def test_the_speakers_view_has_notes_and_drives_the_rooms_window(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    is_at(speaker, 1)
    speaker.keyboard.press("ArrowRight")
    is_at(page, 2)
    expect(speaker.locator(".lx-speaker")).to_contain_text(re.compile(r"0:\d\d.*Whisper 60", re.S))
    page.keyboard.type("3\n")
    is_at(speaker, 3)

    speaker.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".lx-current")).to_contain_text("The total is now 180.")
    speaker.keyboard.press("PageDown")
    is_at(page, 4)
    speaker.get_by_label("The last").check()
    speaker.get_by_role("button", name="Check").click()
    expect(page.locator(".lx-feedback")).to_contain_text("Right.")
    expect(page.locator(".lx-feedback a")).to_have_attribute("href", "../index.html#amounts")


def test_every_deck_of_the_course_fits_and_is_accessible(built_course, visit):
    decks = sorted(built_course.glob("[0-9]*/slides"))
    assert decks
    for deck in decks:
        reader = visit(built_course, f"{deck.relative_to(built_course).as_posix()}/")
        reader.settle()
        assert reader.page.evaluate(MISFITS) == [], deck
        reader.page.keyboard.press("o")  # which shows them all
        assert reader.violations() + reader.faults == [], deck
        reader.page.close()
