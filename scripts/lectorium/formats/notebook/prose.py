"""A page's HTML as the plain Markdown that Jupyter and Colab both show."""

import base64
import mimetypes
import re
from collections.abc import Callable
from html import escape
from textwrap import dedent
from urllib.parse import urljoin

import turbohtml
from turbohtml import Element

from lectorium.compose.finish import Place
from lectorium.compose.links import site_path
from lectorium.formats.notebook.pieces import Piece, Workspace
from lectorium.formats.notebook.recipe import CodeCell

PLACE = re.compile("\U000ffffc(\\d+)\U000ffffc")  # of a cell or a workspace
KEPT = re.compile("\U000ffffd(\\d+)\U000ffffd")  # stands for text that must not be escaped
EXPLORER_NOTE = "On the site you can move this one. Here, change the arguments of the last call."
DROPPED = ".headerlink, .footnote-backref, .lx-entry, .lx-feedback, input, script, style, svg"


class MarkdownWriter:
    def __init__(self, place: Place, page_url: str, read: Callable[[str], bytes | None]) -> None:
        """`page_url` is the page's full address, or empty if the site has none."""
        self.place, self.page_url, self.read = place, page_url, read
        self._kept: list[str] = []

    def pieces(self, html: str, cells: list[CodeCell], solved: bool) -> list[Piece] | None:
        """Markdown first and last, and between any two other pieces. None if a cell is lost."""
        page = turbohtml.parse(html).select_one("body")
        assert page is not None
        if len(boxes := page.select(".lx-cell")) != len(cells):
            return None
        places: list[Piece] = list(range(len(cells)))
        for index, (box, cell) in enumerate(zip(boxes, cells, strict=True)):
            _replace(box, self._cell(box, cell["is_hidden"]) + _place(index))
        if not solved:
            _leave_unsolved(page, places)
        for question in page.select(".quiz"):
            _question(question, solved)
        for note in page.select(".footnote li[id]"):  # that only an answer referred to
            if not any(link.attr("href") == f"#{note.attr('id')}" for link in page.select("sup a")):
                note.set_text("")
        for tabs in page.select(".tabbed-set")[::-1]:
            labels = tabs.select(":scope > .tabbed-labels > label")
            blocks = tabs.select(":scope > .tabbed-content > .tabbed-block")
            pairs = zip(labels, blocks, strict=False)
            _replace(
                tabs, "".join(_title(tab.inner_html) + block.inner_html for tab, block in pairs)
            )
        for title in page.select(".admonition-title, summary, dt"):
            _replace(title, _title(title.inner_html))
        self._formulas(page)
        self._links(page)
        for element in page.select(DROPPED):
            element.extract()
        for script in page.select("sup, sub"):
            tags = self._keep(f"<{script.tag}>"), self._keep(f"</{script.tag}>")
            _replace(script, tags[0] + script.inner_html + tags[1])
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
            for plot in cell.select(".lx-plot"):
                data = base64.b64encode(plot.inner_html.encode()).decode()
                alt = escape(str(plot.attr("aria-label")))
                _replace(plot, f'<p><img alt="{alt}" src="data:image/svg+xml;base64,{data}"></p>')
            for controls in cell.select(".lx-controls"):
                controls.extract()
            return cell.inner_html
        caption = cell.select_one(":scope > figure > figcaption, :scope > .lx-download")
        before = f"<p>{caption.inner_html}</p>" if caption else ""
        if caption and caption.tag == "p":
            before = f"<p>On the site: {caption.inner_html}</p>"
        if cell.select_one(".lx-explorer"):
            before += f"<p><em>{EXPLORER_NOTE}</em></p>"
        return before

    def _formulas(self, page: Element) -> None:
        for equation in page.select(".lx-equation"):
            math, number = equation.select_one("math"), equation.select_one(".lx-equation-number")
            tag = f" \\tag{{{number.text[1:-1]}}}" if number else ""
            _replace(equation, self._keep(f"$${math.attr('data-tex') if math else ''}{tag}$$"))
        for math in page.select("math[data-tex]"):
            tex = str(math.attr("data-tex"))
            if math.closest("table"):  # a bar would end the table's cell
                tex = tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
            math.replace_with(turbohtml.Text(self._keep(f"${tex}$")))

    def _links(self, page: Element) -> None:
        for link in page.select("a[href]:not(.headerlink, .footnote-backref)"):
            address = urljoin(self.page_url, str(link.attr("href")))
            is_local = str(link.attr("href")).startswith("#") or link.has_class("lx-term")
            if is_local or not re.match(r"\w+:", address):
                link.unwrap()
            else:
                link.attrs["href"] = address
        for image in page.select("img[src]"):
            address = str(image.attr("src"))
            path = (
                None
                if re.match(r"\w+:|//", address)
                else site_path(self.place.file, address, self.place.base)
            )
            if path and (content := self.read(path)):
                encoded = base64.b64encode(content).decode()
                image.attrs["src"] = f"data:{mimetypes.guess_type(path)[0]};base64,{encoded}"


def _place(index: int) -> str:
    return f"<p>\U000ffffc{index}\U000ffffc</p>"


def _leave_unsolved(page: Element, places: list[Piece]) -> None:
    """Puts a workspace where each solution is, and at the end of an exercise that has none."""
    for exercise in page.select(".admonition.exercise"):
        title = exercise.select_one(".admonition-title")
        name = title.text.partition(". ")[0] if title else ""
        if exercise.select_one(".solution") is None:
            exercise.insert_adjacent_html("beforeend", '<div class="solution"></div>')
        while (solution := exercise.select_one(".solution")) is not None:
            places.append(Workspace(name, [int(index) for index in PLACE.findall(solution.text)]))
            _replace(solution, _place(len(places) - 1))


def _question(question: Element, solved: bool) -> None:
    """The choices first, and in the solved notebook the answer after them."""
    listing, right = question.select_one(".lx-choices"), question.select_one('[data-right="true"]')
    if listing is None or right is None:
        return
    choices = "".join(
        f"<li>{answer.inner_html}</li>" for answer in listing.select("label .lx-answer")
    )
    answer = "".join(part.inner_html for part in right.select(".lx-answer, .lx-why"))
    key = f"{_title('Answer')}<div>{answer}</div>" if solved else ""
    _replace(listing, f"<ol>{choices}</ol>{key}")


def _title(html: str) -> str:
    return f"<p><strong>{html}</strong></p>"


def _replace(element: Element, html: str) -> None:
    element.insert_adjacent_html("afterend", html)
    element.extract()
