"""An explorer's caption follows its state."""

import re

import pymupdf
from playwright.sync_api import expect

from tests.courses import cell

CODE = """
    import matplotlib.pyplot as plt
    n, unit = "the page's own", "metres"
    def show(n):
        plt.plot([0, n])
    show(n=3)
"""


def explorer(caption):
    return cell(
        CODE, f'code="hide" explore="n=[-2, 3]" alt="Ends at {{{{ n }}}}" caption="{caption}"'
    )


def test_the_caption_and_description_follow_the_state(visit, course):
    caption = "**{{ n * 10 }}** {{ unit }}, ${{ n }}^2$. {{ assert n != 0 }}"
    course.page(f"# T\n\n{explorer(caption)}Prose has {{{{ n }}}}.\n", "a.md").page("# Home")
    course.build_ok()
    with pymupdf.open(course.site / "a/a.pdf") as pdf:
        assert "30 metres" in pdf[0].get_text()
    reader = visit(course.site, "a/")
    page, words = reader.page, reader.page.locator("figcaption")
    expect(page.locator("article")).to_contain_text("Prose has the page's own.")
    expect(words).to_contain_text("30 metres, 32.")
    page.locator(".lx-control input").first.check()
    expect(words).to_contain_text(re.compile(r"[-−]20 metres, \(−2\)2\."))
    expect(words).to_contain_text("Figure 1.")
    expect(page.locator(".lx-plot")).to_have_attribute("aria-label", re.compile("Ends at [-−]2"))
    page.get_by_role("button", name="Reset").click()
    expect(words).to_contain_text("30 metres, 32.")
    assert reader.faults == []


def test_a_caption_must_be_right_in_every_state(course):
    said = course.page(explorer("A line. {{ assert n > 0 }} {{ 1 // (n + 2) }}")).problems(
        "--html-only"
    )
    assert "index.md:1: false claim: n > 0, in the state n=-2" in said
    assert "ZeroDivisionError" in said
    assert said.count("in the state n=-2") == 2
