import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.browser.visits import also_in_firefox
from tests.courses import Course, cell

pytestmark = pytest.mark.xdist_group("browser-quizzes")

CHOICE = """
!!! quiz
    Which is larger?

    - [ ] MAE
        > It never is.
    - [x] RMSE
        > Squares favour large misses.
    - [ ] $R^2$
        > That has no unit.
"""
NUMBER = """
!!! quiz
    How much?

    - [ ] = {{ slip }}
        > The slip.
    - [x] = %s
        > Because.
    - [ ] = other
        > A hint.
"""
ANSWERS = {
    "0.5": "{{ half:.1f }}",
    "1,200 UAH": "{{ 2400 * half:,.0f }} UAH",
    "1.2": "{{ 2.4 * half:.1f }}",
    "-3.25": "{{ -6.5 * half:.2f }}",
    "25%": "{{ half / 2:.0% }}",
    "1,234,567.8": "{{ 2469135.6 * half:,.1f }}",
    "0.2": "{{ 0.4 * half:.1f }}",
    "35": "{{ 35 }}",
    "5 m": "{{ 5 }} m",
    "3/4": "{{ 3 }}/{{ 4 }}",
    "4 million": "{{ 4 }} million",
    "8,400 UAH": "{{ 16800 * half:,.0f }} UAH",
    "45.3": "{{ 90.62 * half:.1f }}",
}
RIGHT, SLIP, OTHER = "Right.Because.", "Not quite.The slip.", "Not quite.A hint."
UNREADABLE = "Type one number, such as 0.5, 1200 or 3/4."
NO_UNIT, WHICH = "Type the number without a unit.", "Which do you mean?"
TYPED = {
    "0.5": {
        RIGHT: ["0.5", "0,5", ".5", ",5", " +0.50 ", "0,500", "0.45", "50%", "1/2", "½", "5e-1"],
        SLIP: ["0.22", "22%"],
        OTHER: ["0.56", "0.44", "-0.5", "5", "500", "0.5%", "0"],
        UNREADABLE: ["", "half", "0.5.1", "0 5", "0.5 or 0.6", "<b>0.5</b>", "1/0", ".", "1½"],
    },
    "1,200 UAH": {
        RIGHT: ["1200", "1,200", "1\u202f200", "1 200,4", "1,200.0", "1200 uah", "1200грн", "1.2k"],
        OTHER: ["1,2", "1,20", "120,0", "1201", "1,2000"],
        f"{WHICH}1.2 UAH1200 UAH": ["1.200"],
        "Give the answer in this unit: UAH.": ["$1200", "1200 zł", "1200%"],
        UNREADABLE: ["1,2,00", "12 00"],
    },
    "1.2": {
        RIGHT: ["1,2", "1,20", "1.200"],
        OTHER: ["1200", "1 200"],
        f"{WHICH}12001.2": ["1,200"],
    },
    "-3.25": {
        RIGHT: ["-3.25", "−3,25", "– 3.254", "-$3.25", "$-3.25"],
        OTHER: ["3.25", "-3.256", "-3.1"],
        "That is rounded too far. Give it to the nearest 0.01.": ["-3.2", "-3"],
    },
    "25%": {
        RIGHT: ["25", "25%", "25 %", "25,4 percent"],
        OTHER: ["0.25%", "2500%"],
        f"{WHICH}0.25 %25 %": ["0.25"],
    },
    "0.2": {RIGHT: ["0.2", "0.19", "0.21"], SLIP: ["0.22", "0.221"]},
    "35": {RIGHT: ["35", "₴35", "35 UAH"], OTHER: ["35k", "35 thousand"], NO_UNIT: ["35 kk"]},
    "5 m": {RIGHT: ["5", "5m", "5 m"], "Give the answer in this unit: m.": ["5 km", "5 M"]},
    "3/4": {RIGHT: ["0.75", "3/4", "6 / 8", "75%"], OTHER: ["3", "4/3"]},
    "4 million": {
        RIGHT: ["4", "4,000,000", "4 million", "4M", "4 млн", "4000k"],
        OTHER: ["4k", "4000"],
    },
    "8,400 UAH": {RIGHT: ["8.400,00", "₴8 400", "UAH 8,400", "8,4 тис. грн"]},
    "45.3": {RIGHT: ["≈45,3", "~ 45.31", "= 45.3"]},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("quizzes"))
    questions = CHOICE + "".join(NUMBER % answer for answer in ANSWERS.values())
    course.page("# Quiz\n\n" + cell("half, slip = 0.5, 0.22", 'code="hide"') + questions)
    course.build_ok("--html-only")
    return course.site


def question(page, answer):
    return page.locator(f"#question-{list(ANSWERS).index(answer) + 2}")


def feedback_on(quiz, typed):
    return quiz.evaluate(
        """(quiz, typed) => {
          const field = quiz.querySelector("input");
          field.value = typed;
          field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
          return quiz.querySelector("[role=status]").textContent.replaceAll("\\n", "");
        }""",
        typed,
    )


def test_a_choice_is_made_and_explained_by_keyboard(site, visit):
    reader = visit(site)
    page = reader.page
    feedback = page.locator("#question-1").get_by_role("status")
    assert "never" not in page.locator("article").inner_text()
    page.get_by_role("radio", name="MAE").press("Space")
    page.keyboard.press("Enter")
    expect(feedback).to_have_text("Not quite. It never is.", use_inner_text=True)
    feedback_on(question(page, "0.5"), "0.5")
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        assert not reader.violations()
    page.get_by_role("radio", name="MAE").press("ArrowDown")
    expect(feedback).to_be_empty()  # moving among the choices submits none
    page.keyboard.press("Enter")
    expect(feedback).to_have_text("Right. Squares favour large misses.", use_inner_text=True)
    expect(page.get_by_role("radio", name="R^2")).to_be_visible()
    assert not reader.faults


@also_in_firefox
def test_a_number_is_read_as_its_writer_meant_it(site, visit):
    page = visit(site).page
    wanted = {
        (answer, typed): said
        for answer, cases in TYPED.items()
        for said, texts in cases.items()
        for typed in texts
    }
    assert {case: feedback_on(question(page, case[0]), case[1]) for case in wanted} == wanted


def test_an_entry_that_is_asked_about_is_no_attempt_until_it_is_settled(site, visit):
    page = visit(site).page
    quiz = question(page, "1.2")
    for typed in ("1", "1,200"):
        feedback_on(quiz, typed)
    expect(page.locator(".lx-score")).to_contain_text("Only the first attempt")
    quiz.get_by_role("button", name="1.2").click()
    expect(page.locator(".lx-score")).to_contain_text("first attempt: 1 of 1.")


def test_any_notation_is_right_exactly_within_half_a_digit(site, visit):
    quiz = question(visit(site).page, "1,234,567.8")

    @settings(max_examples=30)
    @given(st.integers(-12, 12), st.sampled_from([",.", " .", " ,", "\xa0,", ".", ","]))
    def check(hundredths, marks):
        typed = f"{1234567.8 + hundredths / 100:_.2f}".replace(".", marks[-1])
        said = feedback_on(quiz, typed.replace("_", marks[:-1]))
        assert said == (RIGHT if abs(hundredths) <= 5 else OTHER)

    check()


def test_the_button_checks_and_typing_clears_the_old_verdict(site, visit):
    quiz = question(visit(site).page, "0.5")
    assert "Because" not in quiz.inner_text()
    quiz.get_by_label("Your answer").fill("0,5")
    quiz.get_by_role("button", name="Check").click()
    expect(quiz.get_by_role("status")).to_contain_text("Right.")
    quiz.get_by_label("Your answer").press("9")
    expect(quiz.locator(".lx-feedback")).to_be_empty()


def test_answers_can_be_had_without_scripts(site, visit):
    page = visit(site, java_script_enabled=False).page
    page.get_by_role("radio", name="MAE").check()
    expect(page.get_by_text("It never is.")).to_be_visible()
    expect(page.get_by_text("Squares favour")).to_be_hidden()
    page.locator("#question-2 button").click()
    expect(page.locator("#question-2").get_by_text("Because.")).to_be_visible()
