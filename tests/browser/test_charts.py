"""Charts and animations work with no outside request."""

import pytest
from playwright.sync_api import expect


def test_plotly_charts_are_drawn_and_follow_an_explorer(visit, rich_course):
    reader = visit(rich_course.site, "plotly/")
    titles = reader.page.locator("lx-chart .gtitle")
    expect(titles).to_have_text(["</script>Shown", "Slope 1"], timeout=60_000)
    reader.page.get_by_label("2", exact=True).check()
    expect(titles).to_have_text(["</script>Shown", "Slope 2"], timeout=60_000)
    assert "vega.js" not in reader.fetched()
    assert reader.faults == []


def test_an_altair_chart_answers_the_pointer(visit, rich_course):
    reader = visit(rich_course.site, "altair/")
    reader.page.locator("lx-chart .mark-symbol path").nth(2).dispatch_event("pointermove")
    expect(reader.page.locator("#vg-tooltip-element")).to_have_text("5", timeout=60_000)
    assert "plotly.js" not in reader.fetched()
    assert reader.faults == []


def test_an_animation_plays(visit, rich_course):
    reader = visit(rich_course.site, "animation/")
    expect(reader.page.get_by_alt_text("Lines appear")).to_be_visible(timeout=60_000)
    reader.page.wait_for_function("document.querySelector('.animation img').src")
    reader.page.get_by_label("Last frame").click()
    expect(reader.page.get_by_role("slider")).to_have_value("2")
    assert "charts.js" not in reader.fetched()
    assert reader.faults == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_stylers_colours_are_readable(visit, rich_course, scheme):
    assert visit(rich_course.site, "frames/", color_scheme=scheme).violations() == []
