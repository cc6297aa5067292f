"""What a reader meets on any page: themes, search, terms, code, tables, formulas and printing."""

import pymupdf
import pytest
from playwright.sync_api import expect

from tests.browser.visits import PHONE, also_in_firefox, search
from tests.courses import Course, cell

pytestmark = pytest.mark.xdist_group("browser-reading")

CONFIG = """
site_name: Test
repo_url: https://example.org/course
edit_uri: edit/docs/
nav: [index.md, {Topic: [notebook.py, glossary.md]}]
plugins: [search, {lectorium: {glossary: glossary.md}}]
"""
PLOT = """
import matplotlib.pyplot as plt
plt.plot([0, 1])
codeword = plt.xlabel("Axisword")
"""
PROSE = r"""
Every residual counts, said the aardvark.

| Phone | Price | Stock |
|---|---|:-:|
| Old | {{ 1200 }} UAH | 1 |
| New | $9$ | 2 |

Inline, $SUM = 0$, and displayed:

$$SUM = \hat y$$

$$\frac{SUM}{2}$$

!!! exercise
    The problem.

    ```python
    first = "LONG"
    ```

    ```python
    second = 2
    ```

    ??? solution
        The secret.

!!! warning
    Mind the [notebook](notebook.py).

=== "Tab"
    A note.[^a]

[^a]: The note.
""".replace("SUM", " + ".join("abcdefghijklmnopqrst")).replace("LONG", "long " * 30)
NOTEBOOK = "# %% [markdown]\n# # Notebook\n#\n# Some prose.\n\n# %%\nprint('wide ' * 40)\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("reading")).write("mkdocs.yml", CONFIG)
    course.page("# Home\n\n" + cell(PLOT, 'code="fold" caption="A rising zeppelin"') + PROSE)
    course.page("# Glossary\n\n### Residual\n\nWhat the model leaves over.\n", "glossary.md")
    course.page(NOTEBOOK, "notebook.py")
    course.build_ok()
    return course.site


def style(locator, name):
    return locator.first.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def is_dark(colour):
    return max(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) < 80


@pytest.mark.parametrize("scripts", [True, False])
def test_page_and_figures_follow_the_system_on_every_visit(site, visit, scripts):
    page = visit(site, java_script_enabled=scripts).page
    for theme in ("light", "dark", "light"):
        page.emulate_media(color_scheme=theme)
        page.reload()
        assert is_dark(style(page.locator("body"), "backgroundColor")) == (theme == "dark")
        assert is_dark(style(page.locator(".lx-plot text"), "fill")) == (theme == "light")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_all_parts_are_accessible_also_on_a_touch_screen_and_in_search(site, visit, theme):
    phone = visit(site, color_scheme=theme, viewport=PHONE, has_touch=True, is_mobile=True)
    phone.unfold()
    assert not phone.violations()
    phone.page.get_by_role("button", name="Navigation").press("Enter")
    expect(phone.page.locator("#__drawer")).to_be_checked()
    assert not phone.violations()
    desk = visit(site, "notebook/", color_scheme=theme)
    expect(search(desk.page, "residual")).to_contain_text("leaves over")
    assert not desk.violations()
    assert not phone.faults + desk.faults


@also_in_firefox
def test_a_term_explains_itself_on_hover_and_focus_until_escape(site, visit):
    page = visit(site).page
    term = page.get_by_role("link", name="residual")
    meaning = page.get_by_role("tooltip").filter(has_text="What the model leaves over.")
    term.hover()
    expect(meaning).to_be_visible()
    page.mouse.move(0, 0)
    expect(meaning).to_have_count(0)
    term.focus()
    expect(meaning).to_be_visible()
    page.keyboard.press("Escape")
    expect(meaning).to_be_hidden()


def test_each_copy_button_copies_its_own_code(site, visit):
    page = visit(site, permissions=["clipboard-read", "clipboard-write"]).page
    page.locator(".exercise [data-md-type=copy]").last.click()
    assert page.evaluate("navigator.clipboard.readText()").strip() == "second = 2"


@also_in_firefox
def test_a_figure_leads_to_its_code_and_the_page_names_its_libraries(site, visit):
    page = visit(site).page
    page.locator(".lx-cell summary").click()
    expect(page.get_by_text("plt.plot")).to_be_visible()
    expect(page.locator(".lx-versions")).to_contain_text("matplotlib")


@also_in_firefox
def test_a_typed_table_puts_numbers_right_unless_told_otherwise(site, visit):
    cells = visit(site).page.locator(".lx-typed tr > *").all()
    assert [style(cell, "textAlign") for cell in cells] == ["left", "right", "center"] * 3


@also_in_firefox
def test_on_a_phone_only_code_and_formulas_that_cannot_break_scroll(site, visit):
    reader = visit(site, viewport=PHONE)
    assert not reader.sticking_out()
    broken, whole = reader.page.locator(".lx-formula").all()
    assert broken.evaluate("(box) => box.scrollWidth <= box.clientWidth && !box.dataset.hint")
    expect(whole).to_have_attribute("data-hint", "Scroll sideways for more")
    for selector in (".lx-formula[data-hint]", ".exercise pre"):
        block = reader.page.locator(selector).first
        block.press("ArrowRight")
        reader.page.wait_for_function("(block) => block.scrollLeft > 0", arg=block.element_handle())
    inline = reader.page.locator("p", has_text="Inline")
    assert "+".join("abcdefghijklmnopqrst") + "=0, and" in inline.text_content()


@also_in_firefox
def test_common_formulas_need_only_the_small_web_fonts(site, visit):
    reader = visit(site)
    reader.settle()
    loaded = """[...document.fonts].filter((font) => font.status == "loaded")
      .map((font) => font.family.replaceAll('"', ""))"""
    assert "Lectorium Maths" in reader.page.evaluate(loaded)
    assert "maths-full.woff2" not in reader.fetched()
    reader.page.locator("mi").first.evaluate("(letter) => letter.textContent = '𝔄'")
    reader.page.wait_for_function(f"{loaded}.includes('Lectorium Maths Full')")


@also_in_firefox
def test_a_notebook_is_set_like_any_page_and_linked_to_its_neighbours(site, visit):
    page = visit(site).page

    def setting():
        prose = page.locator("article p:not([class])").first
        box = prose.bounding_box()
        return box["x"], box["width"], style(prose, "font"), page.locator("h1").bounding_box()

    home = setting()
    page.get_by_role("link", name="Next: Topic: Notebook").click()
    expect(page.locator(".jupyter-wrapper h1")).to_be_visible()
    assert setting() == home
    edit = page.locator("a[rel=edit]")
    expect(edit).to_have_attribute("href", "https://example.org/course/edit/docs/notebook.py")
    edit.click(trial=True)  # nothing lies over it
    page.get_by_role("link", name="Previous: Home").click()
    expect(page.locator("h1")).to_contain_text("Home")


def test_a_printed_page_is_a_students_copy_in_black_on_white(site, visit):
    page = visit(site, color_scheme="dark").page
    with pymupdf.open(stream=page.pdf(print_background=True)) as pdf:
        text = "".join(sheet.get_text() for sheet in pdf)
        assert pdf[0].get_pixmap().color_topusage()[1] == b"\xff\xff\xff"
    assert "The problem." in text
    assert not [left for left in ("secret", "codeword", "Handout", "Next") if left in text]


def test_the_switch_overrides_the_system_until_it_is_set_back(site, visit):
    page = visit(site, color_scheme="light").page

    def is_page_dark():
        page.reload()
        paper = is_dark(style(page.locator("body"), "backgroundColor"))
        assert paper != is_dark(style(page.locator(".lx-plot text"), "fill"))
        return paper

    page.get_by_title("Switch to the dark theme").click()
    assert is_page_dark()
    page.emulate_media(color_scheme="dark")
    page.get_by_title("Switch to the light theme").click()
    assert not is_page_dark()
    page.get_by_title("Follow the system").click()
    assert is_page_dark()


@also_in_firefox
def test_a_tap_enlarges_a_figure_until_its_labels_can_be_read(site, visit):
    page = visit(site, viewport=PHONE).page
    page.locator(".lx-plot").click()
    label = page.get_by_role("dialog", name="Enlarged figure").get_by_text("Axisword")
    assert label.bounding_box()["height"] > 14
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_course_can_restyle_the_site_and_offer_a_switch(course, visit):
    palette = [
        {"scheme": scheme, "primary": "custom", "toggle": {"icon": "material/eye", "name": name}}
        for scheme, name in [("default", "To dark"), ("slate", "To light")]
    ]
    settings = f"extra_css: [look.css]\ntheme: {{name: material, palette: {palette}}}\n"
    course.write("mkdocs.yml", "site_name: Test\nplugins: [search, lectorium]\n" + settings)
    course.page(":root { --lx-accent: light-dark(#010203, #fdfeff); }", "look.css")
    course.page("# Home\n\n[A link](index.md)\n").build_ok("--html-only")
    page = visit(course.site).page
    expect(page.get_by_text("A link")).to_have_css("color", "rgb(1, 2, 3)")
    page.get_by_title("To dark").click()
    expect(page.get_by_text("A link")).to_have_css("color", "rgb(253, 254, 255)")
    assert is_dark(style(page.locator("body"), "backgroundColor"))


def test_the_checks_of_every_page_notice_faults(site, visit):
    reader = visit(site, viewport=PHONE)
    reader.settle()
    with reader.page.expect_response("**/missing.png"):
        reader.page.locator("h1").evaluate(
            """(title) => title.insertAdjacentHTML("beforebegin", `
              <p style="width:500px;height:200px;color:#ccc">Faint</p><img src="missing.png">`)"""
        )
    assert {line.partition(":")[0] for line in reader.violations()} == {
        "color-contrast",
        "image-alt",
    }
    assert "Faint" in reader.sticking_out()[-1]
    assert any("missing.png" in fault for fault in reader.faults)
    assert reader.layout_shift() > 0.1
