"""Every page of the real course, in a browser."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.visits import PHONE, search
from tests.courses import ROOT

PARTS = sorted({page.relative_to(ROOT / "docs").parts[0] for page in (ROOT / "docs").rglob("*.md")})
LECTURES = [part for part in PARTS if part[0].isdigit()]
IN_EDITIONS = ["uk/04-outliers", "pl/07-thresholds-and-profit"]
FIRST_VIEW_BYTES = 400_000
NO_SHIFT = 0.01  # a tenth of what the Core Web Vitals call good
# The other rules read only the markup, which is the same in both themes and at any width.
RULES_OF_APPEARANCE = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]


def pages_in(site, part):
    """The addresses of all that was built from a file or folder of docs/, notebooks included.

    Decks are visited in test_presenting.py.
    """
    files = [site / "index.html"]
    if part != "index.md":
        files = sorted((site / part.removesuffix(".md")).rglob("index.html"))
    files = [file for file in files if b'class="lx-deck"' not in file.read_bytes()]
    assert files
    return [file.relative_to(site).as_posix().removesuffix("index.html") for file in files]


@pytest.mark.parametrize("part", PARTS + IN_EDITIONS)
def test_pages_load_cleanly_and_are_accessible_in_both_themes(built_course, visit, part):
    found = []
    for path in pages_in(built_course, part):
        reader = visit(built_course, path, color_scheme="light")
        page, faults = reader.page, reader.faults
        if (shift := reader.layout_shift()) > NO_SHIFT:
            faults.append(f"shifts by {shift:.3f}")
        # Folded code is set like shown code, and axe would spend most of its time there.
        reader.unfold("article details:not(.lx-code)")
        faults += reader.violations()
        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="dark")
        faults += reader.violations(RULES_OF_APPEARANCE)
        reader.unfold()
        faults += [f"too wide for a phone: {element}" for element in reader.sticking_out()]
        found += [f"/{path}: {fault}" for fault in faults]
        page.close()
    assert not found, "\n".join(found)


@pytest.mark.parametrize("lecture", LECTURES + IN_EDITIONS)
def test_a_lectures_first_view_is_small(built_course, visit, lecture):
    reader = visit(built_course, f"{lecture}/")
    reader.page.wait_for_load_state("networkidle")
    print(f"{lecture}: {reader.compressed_bytes():,} bytes")
    assert {"index.html", "text.woff2"} <= reader.fetched()
    assert reader.compressed_bytes() <= FIRST_VIEW_BYTES


def test_every_question_accepts_its_answer_and_explains_the_others(built_course, visit):
    quizzes = [
        file
        for part in PARTS + IN_EDITIONS
        for file in sorted((built_course / part).rglob("index.html"))
        if b'class="admonition quiz"' in file.read_bytes()
    ]
    assert quizzes
    for file in quizzes:
        page = visit(built_course, file.relative_to(built_course).as_posix()).page
        tried = page.locator(".lx-choice:not([data-other])").evaluate_all(
            """(choices) => choices.map((choice) => {
              const quiz = choice.closest(".quiz");
              const field = quiz.querySelector(".lx-entry input");
              if (field) field.value = choice.querySelector(".lx-answer").textContent;
              else choice.querySelector("input").click();
              quiz.querySelector(".lx-primary").click();
              const why = choice.querySelector(".lx-why").textContent;
              const feedback = quiz.querySelector(".lx-feedback").textContent;
              const verdict = lectorium.text(choice.dataset.right === "true" ? "right" : "wrong");
              return [quiz.id, verdict, why, feedback];
            })"""
        )
        assert tried
        for question, verdict, why, feedback in tried:
            assert feedback == verdict + why, f"{file}: {question}"
        page.close()


def test_a_glossary_term_finds_the_section_that_explains_it_and_then_its_entry(built_course, visit):
    page = visit(built_course, "glossary/").page
    entries = page.locator("article h3").evaluate_all(
        """(headings) => headings.map((heading) => {
          const parts = [];
          for (let at = heading; (at = at.nextElementSibling)?.matches("p"); ) parts.push(at);
          const links = parts.flatMap((part) => [...part.querySelectorAll("a")]);
          const taught = links.find((link) => link.pathname !== location.pathname);
          return [heading.textContent.replace("¶", ""), `${location}#${heading.id}`, taught.href];
        })"""
    )
    assert len(entries) > 100
    expected = {
        name.strip(): (urlsplit(unquote(taught)), urlsplit(unquote(entry)))
        for heading, entry, taught in entries
        for name in re.split("[(),]", heading)
        if name.strip()
    }
    expected["r squared"] = expected["R2"] = expected["R²"]
    expect(search(page, "model")).to_contain_text("Sections found")
    found = page.get_by_role("searchbox").evaluate(
        """(field, names) => names.map((name) => {
          field.value = name;
          field.dispatchEvent(new Event("input"));
          return [...document.querySelectorAll(".lx-search a")].map((link) => link.href);
        })""",
        list(expected),
    )
    wrong = {}
    for (name, (taught, entry)), addresses in zip(expected.items(), found, strict=True):
        first, *others = map(urlsplit, map(unquote, addresses))
        is_first = first.path == taught.path and taught.fragment in ("", first.fragment)
        is_second = (others[0].path, others[0].fragment) == (entry.path, entry.fragment)
        aside = [bool(re.search("/(manual|lecturers)/", address.path)) for address in others]
        if not (is_first and is_second and aside == sorted(aside)):
            wrong[name] = addresses[:3]
    assert not wrong


def test_a_lecture_keeps_still_on_a_phone_whose_fonts_come_late(built_course, visit):
    held = []

    def hold_fonts(page):
        page.route("**/*.woff2", lambda route: held.append(route))
        page.goto = lambda address, goto=page.goto: goto(address, wait_until="domcontentloaded")

    reader = visit(built_course, f"{LECTURES[0]}/", hold_fonts, viewport=PHONE)
    reader.page.wait_for_function("performance.getEntriesByName('first-contentful-paint').length")
    expect(reader.page.locator("article h1")).to_be_visible()
    assert held
    reader.page.wait_for_timeout(200)  # past the moment in which a browser waits for a font
    reader.page.unroute("**/*.woff2")  # lets the held requests go
    reader.page.wait_for_load_state()
    assert reader.layout_shift() <= NO_SHIFT


def test_the_switch_of_languages_keeps_the_section_on_a_phone(built_course, visit):
    page = visit(built_course, "04-outliers/", viewport=PHONE).page
    section = page.locator("article h2").nth(2)
    section.evaluate("(heading) => heading.scrollIntoView()")
    anchor = section.get_attribute("id")
    page.get_by_role("link", name="Polski").click()
    expect(page).to_have_url(re.compile(f"/pl/04-outliers/#{anchor}$"))
    expect(page.locator(f"#{anchor}")).to_be_in_viewport()
