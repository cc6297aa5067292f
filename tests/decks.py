"""A small course with a deck that has one of everything."""

from tests.courses import CONFIG, Course, cell

DECK = """\
# A talk

## A message { .steps }

![](#amounts)

- The total is {{ total }}.
- It has a source.[^source]

!!! notes
    Whisper {{ total }}.

[^source]: Invented.

## An explorer

![](#scaled)

## A question

![](quiz.md#question-1)

## A table and a formula { .beside }

![Only {{ len(amounts) }} rows](#rows)

![](#sum)

---

![](#exercise-1)

![](#rows){ .code }
"""
QUIZ = """\
# Quiz

!!! quiz
    Which is largest?

    - [ ] The first
        > No.
    - [x] The last
        > Yes. See [the figure](index.md#amounts).
"""
EXPLORER = """
def scaled(factor):
    plt.figure(figsize=(6, 2.6)).gca().plot([factor * amount for amount in amounts])
    return f"The total is now {factor * total}."


scaled(factor=2)
"""


def lecture():
    return (
        "# Lecture\n\n"
        + cell(
            """
            import matplotlib.pyplot as plt
            import pandas as pd

            amounts = [int(word) for word in open("amounts.txt").read().split()]
            total = sum(amounts)
            plt.figure(figsize=(6, 3)).gca().plot(amounts);
            """,
            'id="amounts" caption="Three amounts"',
        )
        + cell('pd.DataFrame({"Amount": amounts})', 'id="rows" caption="Rows"')
        + cell(EXPLORER, 'id="scaled" explore="factor=range(1, 5)" caption="Scaled"')
        + "$$s = \\sum_i a_i \\label{sum}$$\n\n"
        + '!!! exercise "Add"\n    Add [](#rows).\n\n    ??? solution\n        the worked answer\n'
    )


def deck_course(folder):
    course = Course(folder).write("amounts.txt", "10 20 30")
    settings = CONFIG.replace("lectorium]", "{lectorium: {public: [amounts.txt]}}]")
    course.write("mkdocs.yml", f"{settings}nav: [index.md, topic/index.md, topic/quiz.md]\n")
    course.page("# Home").page(lecture(), "topic/index.md").page(QUIZ, "topic/quiz.md")
    return course.page(DECK, "topic/slides.md")
