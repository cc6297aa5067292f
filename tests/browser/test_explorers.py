import pymupdf
import pytest
from playwright.sync_api import expect

from tests.browser.visits import PHONE, also_in_firefox
from tests.courses import Course, cell

pytestmark = pytest.mark.xdist_group("browser-explorers")

CODE = """
import matplotlib.pyplot as plt
import pandas as pd

def show(side, shape):
    area = side**2 / (2 if shape == "triangle" else 1)
    plt.figure(figsize=(4, 1)).text(0.1, 0.5, f"area {area:g}")
    display(pd.DataFrame({"Area": [f"{area:g}"]}))
    return f"A {shape} of side {side} covers {area:g}." + " It is large." * (40 if side == 8 else 0)

show(side=2, shape="square")
"""
OPTIONS = (
    """code="hide" explore="side=[1, 2, 4, 8], shape=['square', 'triangle']" alt="Its area" """
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("explorers"))
    course.page("# Areas\n\n" + "Far down the page.\n\n" * 60 + cell(CODE, OPTIONS))
    course.build_ok("--html-only")
    return course.site


def expect_state(page, shape, side, area):
    expect(page.locator(".lx-sentence")).to_contain_text(f"A {shape} of side {side} covers {area}.")
    expect(page.locator(".lx-state svg text")).to_have_text(f"area {area}")
    expect(page.locator(".lx-state td")).to_have_text(f"{area}")


@also_in_firefox
def test_the_keyboard_moves_it_and_each_change_is_announced(site, visit):
    reader = visit(site)
    page = reader.page
    page.get_by_role("slider", name="Side").press("ArrowRight")
    expect_state(page, "square", 4, 16)
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    expect_state(page, "triangle", 4, 8)
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "4")
    expect(page.locator(".lx-reading")).to_have_text("4")
    expect(page.get_by_role("status")).to_have_text(
        "Settings shown. Side: 4; Shape: triangle. A triangle of side 4 covers 8."
    )
    expect(page.get_by_role("img", name="Side: 4; Shape: triangle")).to_be_visible()
    assert not reader.violations()
    page.get_by_role("button", name="Reset").press("Enter")
    expect_state(page, "square", 2, 4)
    expect(page.get_by_role("img", name="Its area", exact=True)).to_be_visible()
    assert not reader.faults


def test_a_finger_moves_it_and_the_controls_stay_put(site, visit):
    page = visit(site, viewport=PHONE, has_touch=True, is_mobile=True).page
    slider = page.get_by_role("slider")
    slider.scroll_into_view_if_needed()
    page.locator(".lx-state[style*=min-height]").wait_for()
    top = "(element) => element.getBoundingClientRect().top + scrollY"
    before = slider.evaluate(top)
    box = slider.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] - 3, box["y"] + 15)
    page.get_by_text("triangle", exact=True).tap()
    expect_state(page, "triangle", 8, 32)
    assert slider.evaluate(top) == pytest.approx(before, abs=1)


def test_states_load_on_approach_and_then_show_before_the_next_frame(site, visit):
    reader = visit(site)
    reader.settle()
    assert "explorer-1.js" not in reader.fetched()
    reader.page.locator(".lx-explorer").scroll_into_view_if_needed()
    reader.page.locator(".lx-state[style*=min-height]").wait_for()
    assert "explorer-1.js" in reader.fetched()
    sentence = reader.page.get_by_role("slider").evaluate(
        """(slider) => new Promise((done) => {
          slider.value = 0;
          slider.dispatchEvent(new Event("input", { bubbles: true }));
          requestAnimationFrame(() => done(document.querySelector(".lx-sentence").textContent));
        })"""
    )
    assert sentence == "A square of side 1 covers 1."


def test_while_its_states_are_late_it_shows_no_mismatch(site, visit):
    page, held = visit(site).page, []
    page.route("**/explorer-1.js", lambda route: held.append(route))
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_role("status")).to_have_text("Loading…")
    expect(page.locator(".lx-sentence")).to_be_hidden()
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator(".lx-sentence")).to_be_visible()
    page.get_by_role("slider").press("Home")
    held[0].continue_()
    expect_state(page, "square", 1, 1)
    expect(page.locator(".lx-sentence")).to_be_visible()


@pytest.mark.parametrize("answer", [{"status": 404, "body": "Not found"}, {"body": '["cut sh'}])
def test_it_says_when_its_states_cannot_be_loaded_and_recovers_by_itself(site, visit, answer):
    page = visit(site).page
    page.route("**/explorer-1.js", lambda route: route.fulfill(**answer))
    page.get_by_role("slider").press("Home")
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    expect(page.locator(".lx-sentence")).to_be_hidden()
    page.unroute("**/explorer-1.js")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect_state(page, "square", 1, 1)
    expect(page.get_by_text("could not be loaded")).to_have_count(0)


def test_its_settings_are_in_the_address(site, visit):
    page = visit(site).page
    page.get_by_role("slider").press("End")
    page.get_by_role("radio", name="triangle").check()
    address = "?explorer-1.side=8&explorer-1.shape=triangle#explorer-1"
    assert page.url.endswith(address)
    page.get_by_role("button", name="Reset").click()
    assert "?" not in page.url
    linked = visit(site, address).page
    expect_state(linked, "triangle", 8, 32)
    expect(linked.get_by_role("slider")).to_be_in_viewport()
    expect_state(visit(site, "?explorer-1.side=3&explorer-1.shape=triangle").page, "triangle", 2, 2)


def test_a_finger_that_scrolls_over_a_slider_leaves_it_and_one_that_drags_moves_it(site, visit):
    page = visit(site, viewport=PHONE, has_touch=True, is_mobile=True).page
    slider, browser = page.get_by_role("slider"), page.context.new_cdp_session(page)
    slider.scroll_into_view_if_needed()
    page.locator(".lx-state[style*=min-height]").wait_for()

    def swipe(across, down):
        box = slider.bounding_box()
        x, y = box["x"] + 20, box["y"] + 15
        points = [[{"x": x + across * step / 5, "y": y + down * step / 5}] for step in range(6)]
        kinds = ["touchStart", *["touchMove"] * 5, "touchEnd"]
        for kind, touches in zip(kinds, [*points, []], strict=True):
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    swipe(290, 5)
    expect_state(page, "square", 8, 64)
    top = page.evaluate("scrollY")
    swipe(5, 100)
    page.wait_for_function(f"scrollY < {top}")
    expect(slider).to_have_value("3")


def test_without_scripts_it_shows_the_default_and_says_which(site, visit):
    page = visit(site, java_script_enabled=False).page
    expect_state(page, "square", 2, 4)
    expect(page.get_by_text("Settings shown. Side: 2; Shape: square.")).to_be_visible()
    expect(page.locator(".lx-controls")).to_be_hidden()


def test_printing_shows_the_default_and_then_returns_to_the_readers_state(site, visit):
    page = visit(site).page
    page.get_by_role("slider").press("Home")
    expect_state(page, "square", 1, 1)
    with pymupdf.open(stream=page.pdf()) as pdf:
        text = " ".join("".join(sheet.get_text() for sheet in pdf).split())
    assert "A square of side 2 covers 4. Settings shown. Side: 2; Shape: square." in text
    assert "Reset" not in text
    expect_state(page, "square", 1, 1)
