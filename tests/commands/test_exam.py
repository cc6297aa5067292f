import base64
import re
from xml.etree import ElementTree

import openpyxl
import pytest
from PIL import Image

from tests.courses import Course, cell, files_under
from tests.paper.reading import opened, structure, text_of

DRAW = cell("import random\nSEED = 1\nn = random.Random(SEED).randrange(100, 900)")
NUMBER = """!!! quiz "{ points=2.5 #half }"
    What is $\\frac{ {{ n }} }{8}$? {{ assert n % 2 == 1 }}

    - [x] = {{ n / 8:.2f }} kg
        > Because of eighths.
    - [ ] = other
        > Divide again.
    - [ ] = {{ n * 8 }}
        > You multiplied.

"""
CHOICE = """!!! quiz
    Which is blue?

    - [x] The sky
        > Scattering.
    - [ ] A lemon
        > Yellow.
    - [ ] A rose
        > Red.

"""
PLOT = cell(
    "import matplotlib.pyplot as plt\nplt.plot([0, n]);", 'code="hide" id="line" caption="A line."'
)
ORDERED = CHOICE.replace("quiz", "quiz ordered").replace("blue", "above")
EXAM = f"""# =SUM(1) / #b ]]> <&

Paper only.
{{ .no-moodle }}

For everyone, {{{{ "$$ and \\\\(" }}}}.

{DRAW}## Numbers

Set-up of numbers. ![A dot](dot.png)

{PLOT}{NUMBER}## Words

{CHOICE}{ORDERED}!!! exercise "Why {{ points=6 }}"
    Explain [](#line), as in [the lecture](../docs/index.md#home).[^hint]

    ??? solution
        Secretly it rises.[^more]

[^hint]: Look twice.
[^more]: Hidden note.
"""


def make(course, *arguments, page="exams/test.md", variants=4, output="out", status=0):
    result = course.run(
        "lectorium", "exam", page, f"--variants={variants}", f"--output={output}", *arguments
    )
    assert result.returncode == status and "Traceback" not in result.stdout, result.stdout
    return result.stdout


def questions(file):
    return [one for one in ElementTree.parse(file).getroot() if one.get("type") != "category"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("exam")).page("# Home").write("exams/test.md", EXAM)
    config = "site_name: T\nsite_url: https://example.org/c/\n"
    course.write("mkdocs.yml", config + "plugins: [search, lectorium: {languages: [uk]}]")
    Image.new("RGB", (8, 8)).save(course.root / "exams/dot.png")
    assert "warning" not in make(course, "--seed", "мій")
    return course


def test_each_paper_starts_on_a_new_sheet_and_gives_nothing_away(made):
    file = made.root / "out/test-papers.pdf"
    pages = [page.get_text() for page in opened(file)]
    starts = [at for at, text in enumerate(pages) if "Name:" in text]
    assert [re.search(r"Variant (\d)", pages[at])[1] for at in starts] == list("1234")
    assert not any(at % 2 for at in [*starts, len(pages)])
    text = text_of(file)
    assert text.count("Points in all: 10.5") == text.count("(Points: 2.5)") == 4
    assert text.count("Look twice") == text.count("above? A The sky B A lemon C A rose") == 4
    assert sorted(re.findall(r"blue\? .*?([ABC]) The sky", text)[:3]) == list("ABC")
    for secret in ("SEED", "Secretly", "Hidden note", "Scattering", "eighths"):
        assert secret not in text + structure(file)
    assert text_of(made.root / "out/test-keys.pdf").count("Hidden note") == 4


def test_moodle_gets_a_pool_of_complete_questions_for_each_task(made):
    file = made.root / "out/test-moodle.xml"
    paths = [node.text for node in ElementTree.parse(file).findall("question/category/text")]
    names = [re.split(r"(?<!/)/(?!/)", path)[2:] for path in paths]
    assert names[0] == ["=SUM(1) // #b ]]> <& ", " Question 1"] and len(names) == 4
    found = questions(file)
    kinds = [question.get("type") for question in found]
    assert kinds == ["numerical"] * 4 + ["multichoice"] * 2 + ["essay"] * 4
    for question in found[:4]:
        text = question.findtext("questiontext/text")
        n = int(re.search(r"\\\(\\frac\{ \{(\d+)\} \}\{8\}\\\)", text)[1])
        assert n % 2 and question.findtext("defaultgrade") == "2.5"
        assert [
            (answer.findtext("text"), answer.get("fraction"), answer.findtext("tolerance"))
            for answer in question.findall("answer")
        ] == [
            (f"{n / 8:.2f}", "100", "0.005"),
            (f"{n / 8}", "100", "0.005"),
            (f"{n * 8}", "0", "0.5"),
            ("*", "0", "0"),
        ]
        assert "Set-up" in text and "kg" in text and "Paper only" not in text and "$$" not in text
        files = {one.get("name"): one.text for one in question.findall("questiontext/file")}
        png, svg = (
            base64.b64decode(files[name]) for name in re.findall('@@PLUGINFILE@@/(.+?)"', text)
        )
        assert png[1:4] == b"PNG" and ElementTree.fromstring(svg).tag.endswith("}svg")
    assert [question.findtext("shuffleanswers") for question in found[4:6]] == ["true", "false"]
    assert "Scattering" in found[4].findtext("answer[@fraction='100']/feedback/text")
    text, solution = (found[-1].findtext(f"{part}/text") for part in ("questiontext", "graderinfo"))
    assert "For everyone" in text and "A line." in text and "Look twice" in text
    assert 'href="https://example.org/c/#home"' in text
    assert not re.search("Set-up|Secretly|Hidden", text) and "Hidden note" in solution


def test_the_marking_table_keeps_text_as_text_and_accepts_a_half_either_way(made):
    book = openpyxl.load_workbook(made.root / "out/test-marks.xlsx")
    marks, answers = book["Marks"], book["Answers"]
    assert (marks["A1"].value, marks["A1"].data_type) == ("=SUM(1) / #b ]]> <&", "s")
    assert [one.value for one in marks[3]][2:] == [10.5, 2.5, 1, 1, 6]
    assert "SUM(D4:G4)" in marks["C4"].value
    rows = list(answers.iter_rows(min_row=3, values_only=True))
    assert len({row[1] for row in rows}) == 4
    for row in rows:
        one, other = map(float, re.fullmatch(r"(\S+) kg \(or (\S+)\)", row[1]).groups())
        assert abs(one - other) == pytest.approx(0.01)
        assert (one + other) * 4 % 2 == pytest.approx(1)


def test_the_same_seed_gives_the_same_files_and_the_site_has_none_of_them(made):
    make(made, "--seed", "мій", output="again")
    assert files_under(made.root / "again") == files_under(made.root / "out")
    made.build_ok("--html-only")
    assert not any(b"lemon" in content for content in files_under(made.site).values())
    for folder in ("docs/papers", "site", "site/a/b", "out/../docs"):
        assert "would be published" in make(made, output=folder, status=2)


def test_a_translated_exam_has_the_same_answers(made):
    assert "exams/test.po" in made.run("lectorium", "translate").stdout
    po = made.root / "translations/uk/exams/test.po"
    po.write_text(po.read_text().replace('"The sky"\nmsgstr ""', '"The sky"\nmsgstr "Небо"'))
    assert "left in English" in make(made, "--language", "uk", "--seed", "мій", output="uk")
    assert text_of(made.root / "uk/test-uk-papers.pdf").count("Небо") == 8
    english, ukrainian = (
        [[text.text for text in one.findall("answer/text")] for one in questions(file)[:4]]
        for file in (made.root / "out/test-moodle.xml", made.root / "uk/test-uk-moodle.xml")
    )
    assert english == ukrainian


def test_the_folder_keeps_its_seed_and_other_peoples_files(tmp_path):
    course = Course(tmp_path).write("exams/test.md", DRAW + NUMBER)

    def right_answers(folder):
        return [
            one.findtext("answer/text") for one in questions(tmp_path / folder / "test-moodle.xml")
        ]

    seed = make(course, variants=3).split()[-1]
    three = right_answers("out")
    assert make(course, variants=5).split()[-1] == seed and right_answers("out")[:3] == three
    assert make(course, variants=1, output="other").split()[-1] != seed
    assert "another seed" in make(course, "--seed", "x", status=2)
    course.write("out/test-marks.xlsx", "filled in").write("mine/test-keys.pdf", "mine")
    before = files_under(tmp_path)
    assert "has been edited" in make(course, status=2)
    assert "not from this command" in make(course, output="mine", status=2)
    assert files_under(tmp_path) == before and before["out/.gitignore"] == b"*\n"


def test_a_large_class_still_gets_one_file_in_order(tmp_path):
    make(Course(tmp_path).write("exams/test.md", DRAW + CHOICE + "{{ n }}"), variants=42)
    pages = opened(tmp_path / "out/test-papers.pdf")
    found = [re.findall(r"Variant (\d+)", page.get_text()) for page in pages]
    assert found == [side for variant in range(1, 43) for side in ([str(variant)], [])]
    assert {(round(page.rect.width), round(page.rect.height)) for page in pages} == {(595, 842)}


def test_a_quiz_without_a_seed_varies_by_the_order_of_its_choices(tmp_path):
    course = Course(tmp_path).page(CHOICE, "a/quiz.md")
    make(course, page="docs/a/quiz.md", variants=6)
    orders = re.findall(r"blue\? (.+?) 1 / 1", text_of(tmp_path / "out/a-quiz-papers.pdf"))
    assert len(set(orders)) == 6
    assert "only 6 different variants" in make(course, page="docs/a/quiz.md", variants=7, status=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DRAW + NUMBER.replace("n % 2 == 1", "n < 0"), r"test.md:8: only 0 of 4 .* In 100 of them"),
        (DRAW.replace("900", "104") + NUMBER, r"only 2 of 4 variants"),
        (DRAW + cell("1 / 0") + NUMBER, r"(?s)ZeroDivisionError.*With SEED = \d+"),
        (CHOICE.replace("quiz", 'quiz "{ points=many }"'), "test.md:1: cannot read these points"),
        (CHOICE.replace("A rose", "A lemon"), "two choices are the same"),
        ("![Gone](gone.png)\n\n" + CHOICE, "test.md:1: the image gone.png does not exist"),
        ("Only prose.", "nothing to answer"),
    ],
    ids=range(7),
)
def test_a_page_that_cannot_be_an_exam_is_refused(tmp_path, text, message):
    assert re.search(message, make(Course(tmp_path).write("exams/test.md", text), status=1))
    assert not (tmp_path / "out").exists()
