"""An exam: the variants of one page, and the tasks in each."""

from typing import NamedTuple

from turbohtml import Element

from lectorium.core.edition import Edition
from lectorium.core.nodes import of_kind, plain_text

TASK = of_kind("question", "exercise")
RIGHT_ANSWER = f"{of_kind('choice')}[lx-right] > {of_kind('answer')}"


class Exam(NamedTuple):
    edition: Edition  # its documents are the variants, from number 1 on
    trees: list[Element]  # each variant's, with all its text. Not to be changed

    @property
    def title(self) -> str:
        return plain_text(self.edition.documents[0].title or "", self.edition.locale)


def points_of(task: Element) -> float:
    return float(task.attr("lx-points") or 1)
