"""A document as the plain Markdown that Jupyter and Colab both show."""

import base64
import mimetypes
import re
from html import escape
from textwrap import dedent

from turbohtml import Element, Text

from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.nodes import has, of_kind, replace
from lectorium.core.problems import CourseError, Problem
from lectorium.formats.notebook.pieces import Piece, Workspace

PLACE = re.compile("\U000ffffc(\\d+)\U000ffffc")  # of a cell or a workspace
KEPT = re.compile("\U000ffffd(\\d+)\U000ffffd")  # stands for text that must not be escaped
DROPPED = "input, script, style, svg"


class MarkdownWriter:
    def __init__(self, document: Document, edition: Edition) -> None:
        self.document, self.edition, self.locale = document, edition, edition.locale
        self._kept: list[str] = []

    def pieces(self, solved: bool) -> list[Piece]:
        """Markdown first and last, and between any two other pieces."""
        page, cells = self.document.tree(self.locale), self.document.cells
        if len(boxes := page.select(of_kind("cell"))) != len(cells):
            cause = "cannot make a notebook of this page, because a cell is inside raw HTML"
            raise CourseError([Problem(self.document.path, 1, cause, "Close the tags around it.")])
        places: list[Piece] = list(range(len(cells)))
        for box in boxes:
            index = int(box.attr("lx-index") or "")
            replace(box, self._cell(box, cells[index]["is_hidden"]) + _place(index))
        if not solved:
            _leave_unsolved(page, places)
        for choices in page.select(of_kind("choices")):
            replace(choices, self._choices(choices, solved))
        for note in page.select(".footnote li[id]"):  # that only an answer referred to
            if not any(link.attr("href") == f"#{note.attr('id')}" for link in page.select("sup a")):
                note.set_text("")
        for title in page.select(f"{of_kind('title')}, summary, dt"):
            replace(title, _title(title.inner_html))
        self._formulas(page)
        self._links(page)
        page.remove(DROPPED)
        for script in page.select("sup, sub"):
            tags = self._keep(f"<{script.tag}>"), self._keep(f"</{script.tag}>")
            replace(script, tags[0] + script.inner_html + tags[1])
        for code in page.select("pre, code"):
            code.set_text(code.text.replace("$", self._keep("$")))
        markdown = page.to_markdown().replace("$", r"\$")
        markdown = KEPT.sub(lambda kept: self._kept[int(kept[1])], markdown)
        texts = enumerate(re.split(rf"(?m)^.*{PLACE.pattern}.*$", markdown))
        return [places[int(text)] if index % 2 else dedent(text).strip() for index, text in texts]

    def _keep(self, text: str) -> str:
        self._kept.append(text)
        return f"\U000ffffd{len(self._kept) - 1}\U000ffffd"

    def _cell(self, cell: Element, is_hidden: bool) -> str:
        if is_hidden:  # the notebook cannot compute what it shows, so that stands as it is
            for plot in cell.select(of_kind("plot")):
                data = base64.b64encode(plot.inner_html.encode()).decode()
                alt = escape(str(plot.attr("aria-label")))
                replace(plot, f'<p><img alt="{alt}" src="data:image/svg+xml;base64,{data}"></p>')
            return cell.inner_html
        before = ""
        if download := cell.select_one(of_kind("download")):
            before = f"<p>{escape(self.locale.gettext('On the site:'))} {download.inner_html}</p>"
        elif caption := cell.select_one(f"{of_kind('figure')} > figcaption"):
            before = f"<p>{caption.inner_html}</p>"
        if cell.select_one(of_kind("explorer")):
            note = self.locale.gettext(
                "On the site you can move this one. Here, change the arguments of the last call."
            )
            before += f"<p><em>{escape(note)}</em></p>"
        return before

    def _choices(self, choices: Element, solved: bool) -> str:
        """The options, and in the solved notebook the answer after them."""
        options = choices.select(f"[lx-answer=choice] > * > * > {of_kind('answer')}")
        listed = "".join(f"<li>{option.inner_html}</li>" for option in options)
        answer = "".join(part.inner_html for part in choices.select(":scope > [lx-right] > *"))
        key = f"{_title(escape(self.locale.gettext('Answer')))}<div>{answer}</div>"
        return f"<ol>{listed}</ol>{key if solved else ''}"

    def _formulas(self, page: Element) -> None:
        for equation in page.select(of_kind("equation")):
            tex = "".join(str(math.attr("data-tex")) for math in equation.select("math"))
            tag = f" \\tag{{{equation.attr('lx-number')}}}" if has(equation, "number") else ""
            replace(equation, self._keep(f"$${tex}{tag}$$"))
        for math in page.select("math[data-tex]"):
            tex = str(math.attr("data-tex"))
            if math.closest("table"):  # a bar would end the table's cell
                tex = tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
            math.replace_with(Text(self._keep(f"${tex}$")))

    def _links(self, page: Element) -> None:
        for link in page.select("a[href]"):
            address = str(link.attr("href"))
            online = self.edition.online(self.document, address)
            is_local = address.startswith("#") or link.matches(of_kind("term"))
            if is_local or (has(link, "target") and not online):
                link.unwrap()
            else:
                link.attrs["href"] = online or address
        for image in page.select("img[lx-target]"):
            if content := self.edition.read(path := str(image.attr("lx-target"))):
                encoded = base64.b64encode(content).decode()
                image.attrs["src"] = f"data:{mimetypes.guess_type(path)[0]};base64,{encoded}"


def _place(index: int) -> str:
    return f"<p>\U000ffffc{index}\U000ffffc</p>"


def _leave_unsolved(page: Element, places: list[Piece]) -> None:
    """Puts a workspace where each solution is, and at the end of an exercise that has none."""
    solutions = of_kind("solution", "withheld")
    for exercise in page.select(of_kind("exercise")):
        name = exercise.attr("lx-name") or ""
        if exercise.select_one(solutions) is None:
            exercise.append(Element("div", {"lx-kind": "solution"}))
        while (solution := exercise.select_one(solutions)) is not None:
            places.append(Workspace(name, [int(index) for index in PLACE.findall(solution.text)]))
            replace(solution, _place(len(places) - 1))


def _title(html: str) -> str:
    return f"<p><strong>{html}</strong></p>"
