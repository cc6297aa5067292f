"""Solves variants of the exams from the text of their tasks, with none of the course's code."""

import math
import re
import statistics as stats
from collections import defaultdict
from xml.etree import ElementTree

import openpyxl
import pytest
from turbohtml import parse_fragment

from tests.courses import ROOT, Course
from tests.paper.reading import beyond_margins, opened, squeezed

VARIANTS = 6


def numbers(text):
    text = re.sub(r"[_^]\d", "", text.replace("−", "-").replace("{,}", ""))
    return [float(n.replace(",", "")) for n in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text)]


class Task:
    """What Moodle shows of it: the text that leads up to it, its tables, and its own words."""

    def __init__(self, question):
        self.question = question
        self.root = parse_fragment(question.findtext("questiontext/text"))

    def after(self, words):
        """The numbers from these words on, leaving out tables and their names."""
        text = parse_fragment(self.root.inner_html).remove("figure").text
        return numbers(re.sub(r"Table \d", "", text[text.index(words) :]))

    def rows(self):
        rows = self.root.select("table")[-1].select("tbody tr")
        return [[numbers(cell.text)[0] for cell in row.select("td")] for row in rows]

    def key(self):
        """The right choice, or each final result as it is written."""
        if self.question.get("type") == "essay":
            solution = parse_fragment(self.question.findtext("graderinfo/text"))
            return [result.text for result in solution.select("strong")]
        return self.question.findtext("answer[@fraction='100']/text")


def least_squares(task):
    x, y = task.rows()
    slope, intercept = stats.linear_regression(x, y)
    far = task.after("predict at")[0]
    return [slope, intercept, y[4] - intercept - slope * x[4], intercept + slope * far]


def against_baseline(task):
    actual, predicted = task.rows()
    rmse, baseline = math.dist(actual, predicted) / math.sqrt(5), stats.pstdev(actual)
    return [rmse, baseline, 1 - rmse**2 / baseline**2, 1 - rmse / baseline]


def robust_z(task):
    *seven, factor = task.after("Seven residuals")[:8]
    median = stats.median(seven)
    mad = stats.median(abs(value - median) for value in seven)
    return [median, mad, max(((value - median) / factor / mad for value in seven), key=abs)]


def likelihoods(task):
    fits = [math.prod(row[m] if row[0] else 1 - row[m] for row in task.rows()) for m in (1, 2)]
    assert fits[0] > fits[1]
    return [*fits, *map(math.log, fits)]


def judged_score(task):
    cut = task.after("threshold of")[0]
    bad, good = ([score for score, y in task.rows() if y == kind] for kind in (1, 0))
    return [
        stats.mean(score > cut for score in bad),
        stats.mean(score > cut for score in good),
        stats.mean(b > g for b in bad for g in good),
        stats.mean((score - y) ** 2 for score, y in task.rows()),
    ]


def priced_rule(task):
    (a, b), (c, d) = task.rows()
    gain, loss, more, bad = task.after("A repaid loan earns")[:4]
    new = [a - (more - bad), b - bad, c + (more - bad), d + bad]
    profit, accuracy_change = a * gain - b * loss, (new[0] + new[3] - a - d) / sum(new)
    change = new[0] * gain - new[1] * loss - profit
    return [profit, (a + c) * gain - (b + d) * loss, *new, change, accuracy_change]


def reported_winner(_, __, tested, right, *rest):
    error = stats.pstdev([1] * int(right) + [0] * int(tested - right)) / math.sqrt(tested)
    return [right / tested, error, right / tested - 2 * error, right / tested + 2 * error]


def corrected(in_sample, in_bank, p, gain, loss):
    bad, good = in_bank / in_sample, (100 - in_bank) / (100 - in_sample)
    risk = p * bad / (p * bad + (1 - p) * good)
    return [bad / good, risk, gain / (gain + loss), gain - risk * (gain + loss)]


def given(words, solve):
    return lambda task: solve(*task.after(words))


def logistic(eta):
    return 0.5 + math.tanh(eta / 2) / 2


def errors(task):
    return [(abs(actual - guess), actual) for actual, guess in zip(*task.rows(), strict=True)]


# A text is how the right choice begins.
MIDTERM = {
    "Question 1": given("A loan table", lambda jobs, regions, _: jobs + regions + 1 + 1),
    "Question 2": given("In the training", lambda mean, sd, x: (x - mean) / sd),
    "Question 3": "The number of reminders",
    "Question 4": "Fill them with the training median",
    "Question 5": given("A firm", lambda a, b, c, tv, radio, y: y - a - b * tv - c * radio),
    "Question 6": given("A firm", lambda _, b, c, moved: c * moved - b * moved),
    "Question 7": "How mean sales differ with radio spending, among",
    "Exercise 1": least_squares,
    "Question 8": lambda task: stats.mean(error for error, _ in errors(task)),
    "Question 9": lambda task: stats.mean(100 * error / price for error, price in errors(task)),
    "Question 10": "The median",
    "Exercise 2": against_baseline,
    "Question 11": given(
        "A test set", lambda n, rmse, r: math.hypot(*[rmse] * int(n), r) / math.sqrt(n + 1)
    ),
    "Question 12": "MAPE",
    "Exercise 3": robust_z,
    "Question 13": given("A model says", lambda a, b, x: logistic(a + b * x)),
    "Question 14": given("An applicant", lambda p, ratio: logistic(math.log(ratio * p / (1 - p)))),
    "Question 15": r"Where \(p\) is one half",
    "Exercise 4": likelihoods,
}
FINAL = {
    "Question 1": given("A model", lambda a, b, c, x1, x2, y: y - a - b * x1 - c * x2),
    "Question 2": given("On a test", lambda rmse, base: (base**2 - rmse**2) / base**2),
    "Question 3": given("In a logistic", lambda beta, months: math.exp(beta) ** months),
    "Question 4": "As columns of zeros and ones",
    "Question 5": "Fit with Huber",
    "Exercise 1": judged_score,
    "Question 6": "Estimating the total loss",
    "Question 7": lambda task: task.rows()[1][1] / sum(task.rows()[1]),
    "Question 8": given("A repaid", lambda g, loss, fee: 1 / (1 + (loss + fee) / (g - fee))),
    "Exercise 2": priced_rule,
    "Question 9": lambda task: 1 + min(range(6), key=lambda row: task.rows()[row][-1]),
    "Question 10": given("Over many", math.hypot),
    "Question 11": "A stronger penalty",
    "Question 12": given("A grid", lambda depths, leaves, folds: depths * leaves * folds + 1),
    "Question 13": "Choosing the variables",
    "Exercise 3": given("An analyst", reported_winner),
    "Exercise 4": given("Defaults are", corrected),
    "Question 14": "The estimate favours",
    "Question 15": "How the model does on the kinds",
}


@pytest.fixture(scope="module", params=[("midterm", MIDTERM), ("final", FINAL)], ids=lambda p: p[0])
def exam(request, tmp_path_factory):
    name, solvers = request.param
    course = Course(tmp_path_factory.mktemp(name))
    course.write("exam.md", (ROOT / f"exams/{name}.md").read_bytes())
    made = course.run(
        "lectorium", "exam", "exam.md", f"--variants={VARIANTS}", "--output=out", "--seed=tests"
    )
    assert made.returncode == 0 and "warning" not in made.stdout, made.stdout
    pools = defaultdict(dict)
    for question in ElementTree.parse(course.root / "out/exam-moodle.xml").getroot():
        if title := question.findtext("name/text"):
            task, variant = title.split(". Variant ")
            pools[task][int(variant)] = Task(question)
    return course.root / "out", solvers, pools


def agrees(written, exact):
    decimals = len(written.partition(".")[2])
    return abs(numbers(written)[0] - exact) <= 0.5000001 * 10**-decimals


def test_every_key_is_what_the_task_itself_gives(exam):
    _, solvers, pools = exam
    assert list(pools) == list(solvers)
    for name, solve in solvers.items():
        for task in pools[name].values():
            if isinstance(solve, str):
                assert task.key().startswith(solve), name
            elif name.startswith("Question"):
                tolerance = float(task.question.findtext("answer/tolerance"))
                assert abs(float(task.key()) - solve(task)) <= tolerance * 1.000001, name
            else:
                pairs = list(zip(task.key(), solve(task), strict=True))
                assert all(agrees(*pair) for pair in pairs), (name, pairs)
        assert isinstance(solve, str) or len(pools[name]) > 1, name


def test_papers_keys_and_the_marking_table_have_those_answers(exam):
    folder, solvers, pools = exam
    book = openpyxl.load_workbook(folder / "exam-marks.xlsx")
    assert book["Marks"]["C3"].value == 70
    heads, *rows = book["Answers"].iter_rows(min_row=2, values_only=True)
    papers, keys = (
        "".join(page.get_text() for page in opened(folder / name)).split("Points in all")[1:]
        for name in ("exam-papers.pdf", "exam-keys.pdf")
    )
    assert len(rows) == VARIANTS and not beyond_margins(folder / "exam-papers.pdf")
    for (variant, *answers), paper, key in zip(rows, papers, keys, strict=True):
        for name, answer in zip(heads[1:], answers, strict=True):
            if name.startswith("Exercise"):
                continue
            assert squeezed(f"{name.split()[1]}.{answer}") in squeezed(key)
            printed = squeezed(paper).partition(squeezed(name) + "(")[2].partition("(Points")[0]
            if isinstance(solve := solvers[name], str):
                assert squeezed(answer + solve.replace(r"\(p\)", "𝑝")) in printed, name
            elif task := pools[name].get(variant):
                assert agrees(re.match(r"[−\d.,]+", answer)[0], solve(task)), name
