import re

import pytest
from playwright.sync_api import expect

from tests.courses import cell, wait_until
from tests.previews import serving

LONG = "A paragraph.\n\n" * 100


def test_a_save_refreshes_the_page_in_place_and_a_problem_comes_and_goes(course, browser):
    def save(code):
        course.page(f"# Title\n\n{LONG}{cell(code, 'code=fold')}It is {{{{ x }}}}.\n\n{LONG}")

    save("x = 1")
    with serving(course) as preview, browser.new_context() as context:
        page = context.new_page()
        page.goto(preview.address)
        page.locator("details.lx-code summary").click()
        top = page.evaluate("scrollY")
        assert top > 1000

        save("x = 1 / 0")
        expect(page.locator("#lx-problems")).to_contain_text("docs/index.md:204", timeout=30_000)
        save("x = 2")
        expect(page.locator(".lx-value")).to_have_text("2", timeout=30_000)
        expect(page.locator("#lx-problems")).to_have_count(0, timeout=30_000)
        expect(page.locator("details.lx-code")).to_have_attribute("open", "")
        page.wait_for_function(f"Math.abs(scrollY - {top}) < 5")


def test_a_save_keeps_folds_and_the_text_in_place_even_when_a_cell_breaks(course, browser):
    def save(first="", code="print('line\\n' * 12)"):
        folds = "".join(f'??? note "Hint"\n    About {word}.\n\n' for word in ("cats", "dogs"))
        course.page(f"# Title\n\n{first}{LONG}Above.\n\n{cell(code)}Below.\n\n{folds}{LONG}End.")

    save()
    with serving(course) as preview, browser.new_context() as context:
        page = context.new_page()
        page.goto(preview.address)
        page.locator("details", has_text="dogs").locator("summary").click()
        page.get_by_text("Above.").evaluate("p => scrollBy(0, p.getBoundingClientRect().top - 99)")

        def places():
            return [round(page.get_by_text(t).bounding_box()["y"]) for t in ("Above.", "Below.")]

        before = places()
        save('??? note "Hint"\n    About fish.\n\nA new paragraph.\n\n', "1 / 0")
        panel = page.locator("#lx-problems")
        expect(panel).to_contain_text("ZeroDivisionError", timeout=30_000)
        page.wait_for_load_state()
        assert places() == pytest.approx(before, abs=2)
        expect(page.locator("article details[open]")).to_have_text(re.compile("dogs"))

        page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
        footer = page.locator("footer").bounding_box()
        assert footer["y"] + footer["height"] <= panel.bounding_box()["y"] + 1
        panel.locator("summary").click()
        page.wait_for_function("sessionStorage.getItem('lx-problems')")
        save(code="[][0]")
        expect(panel).to_contain_text("IndexError", timeout=30_000)
        page.wait_for_load_state()
        assert panel.get_attribute("open") is None


def test_the_browser_says_that_a_build_is_running(course, browser):
    def save(word):
        wait = f"import os, time\nwhile not os.path.exists('../{word}'): time.sleep(0.02)"
        course.page(f"{cell(wait)}The {word} text.")

    save("first")
    with browser.new_context() as context:
        page = context.new_page()

        def watch_first_build(preview):
            wait_until(lambda: b"The first build is running" in preview.get())
            page.goto(preview.address)
            expect(page.locator("#lx-status")).to_contain_text("Building", timeout=30_000)
            course.write("../first", "")

        with serving(course, while_starting=watch_first_build):
            expect(page.locator("article")).to_contain_text("The first text.", timeout=30_000)
            save("second")
            expect(page.locator("#lx-status")).to_contain_text("Building", timeout=30_000)
            course.write("../second", "")
            expect(page.locator("article")).to_contain_text("The second text.", timeout=30_000)
            expect(page.locator("#lx-status")).to_have_count(0, timeout=30_000)


def test_a_save_keeps_an_explorers_settings_and_a_quiz_answer(course, browser):
    explorer = cell("def f(n):\n    return f'Twice is {2 * n}.'\nf(n=1)", 'explore="n=range(9)"')
    quiz = "!!! quiz\n    Is it?\n\n    - [x] Yes\n    - [ ] No\n        > It is.\n\n"
    quiz += f"{LONG}End."
    with (
        serving(course.page(f"# Title\n\n{explorer}{quiz}")) as preview,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(preview.address)
        page.get_by_role("slider").fill("4")
        expect(page.get_by_text("Twice is 8.").first).to_be_visible(timeout=30_000)
        page.get_by_label("No", exact=True).check()
        page.get_by_role("button", name="Check").click()
        page.get_by_text("End.").scroll_into_view_if_needed()
        page.wait_for_function("location.search")
        course.page(f"# Title\n\nAdded.\n\n{cell('1')}{explorer}{quiz}")
        expect(page.get_by_text("Added.")).to_be_visible(timeout=30_000)
        expect(page.get_by_text("Twice is 8.").first).to_be_visible(timeout=30_000)
        expect(page.get_by_label("No", exact=True)).to_be_checked()
        page.wait_for_load_state()
        expect(page.get_by_text("End.")).to_be_in_viewport()
