"""Makes a deck's document: cuts it into slides, and copies in what it shows of other pages."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from urllib.parse import quote, unquote, urlsplit

from turbohtml import Element, Node, Text

from lectorium.compose.document import Context, Skeleton, compose
from lectorium.compose.links import anchors_in
from lectorium.core.document import Document, Link, Place
from lectorium.core.nodes import elements, line_of_node, mark, of_kind, parse
from lectorium.core.page import Page
from lectorium.core.problems import Problem
from lectorium.core.results import Results

NOTES = ":is(.admonition, details).notes"
PICTURES = f"{of_kind('plot', 'chart')}, img"
SHOWABLE = of_kind("figure", "equation", "question", "exercise", "statement")
RUN_ON_NOTES = re.compile(r'(?m)^(?:!!!|\?\?\?\+?) ?[Nn]otes(?!\s*$| +"[^\n]*" *$)\b')
WIDE = 2.2  # a picture this many times as wide as it is high has its text below it
# Gives the document that is published as a file. The deck's own file stands for its lecture's.
Find = Callable[[str], Document | None]


def compose_deck(
    results: Results, skeleton: Skeleton, place: Place, context: Context, find: Find
) -> tuple[Document, list[Problem], list[Problem]]:
    """As `compose` does for a page."""
    page = results.page
    skeleton = skeleton._replace(html=_with_requests(skeleton.html, page))
    document, problems, lints = compose(results, skeleton, place, context)
    root, copier = parse(document.html).remove(".headerlink"), Copier(document, find)
    for request in root.select("[lx-show]"):
        copier.answer(request)
    root = _slides(root)
    for number, slide in enumerate(elements(root), 1):
        slide.attrs["id"] = f"slide-{number}"
    if not elements(root):
        problems.append(Problem(page.path, 1, "the deck has no slides", "Start each with `## `."))
    for found in RUN_ON_NOTES.finditer(page.source):
        cause, advice = (
            "these notes would be lost",
            "Start them on the next line, indented by four.",
        )
        problems.append(
            Problem(page.path, page.source.count("\n", 0, found.start()) + 1, cause, advice)
        )
    document = replace(
        document, html=root.inner_html, anchors=anchors_in(root), cells=[], is_deck=True
    )
    return document, problems + copier.problems, lints


def _with_requests(html: str, page: Page) -> str:
    """Turns each `![](#id)` into an empty block, before anything takes it for an image."""
    root, line = parse(html), 0
    for image in root.select("img[src]"):
        address = image.attr("src") or ""
        path, _, anchor = address.partition("#")
        if not anchor or re.search(r"^\w+:|\.(?!html$|md$)\w+$", path):  # logo.png#only-dark
            continue
        lines = enumerate(page.source.split("\n")[line:], line + 1)
        written = re.compile(rf"!\[.*#{re.escape(unquote(anchor))}\b")
        line = next((at for at, text in lines if written.search(text)), line + 1)
        facts = {"lx-show": address, "lx-line": str(line), "class": image.attr("class") or ""}
        request = Element("div", facts)
        if caption := image.attr("alt"):
            request.append(Element("p", {"class": "lx-own-caption"}, [Text(caption)]))
        image.replace_with(request)
        if (paragraph := request.closest("p")) and paragraph == request.parent:
            after = Element("p", None, list(request.next_siblings))
            paragraph.insert_after(request, after)
            for part in (paragraph, after):
                if not (part.text.strip() or elements(part)):
                    part.extract()
    for title in root.select(f"{NOTES} > :is(.admonition-title, summary)"):
        if title.text == "Notes":
            title.extract()
        else:
            title.tag, title.attrs["class"] = "p", ""
    return root.inner_html


class Copier:
    """Puts a copy in the place of each request. The deck gains the copy's states and links."""

    def __init__(self, deck: Document, find: Find) -> None:
        self.deck, self.find = deck, find
        self.problems: list[Problem] = []
        self._trees: dict[str, Element] = {}

    def answer(self, request: Element) -> None:
        address, line = request.attr("lx-show") or "", line_of_node(request)
        anchor = unquote(urlsplit(address).fragment)
        source = self.find(self.deck.place.target_of(address) or "")
        if source is None:
            cause = f"there is no page to take `{anchor}` from"
            return self._report(request, cause, "Name the page, as in ![](quiz.md#question-1).")
        if source.path not in self._trees:
            self._trees[source.path] = parse(source.html)
        named = self._trees[source.path].select(f"{SHOWABLE}[id], {SHOWABLE} > [lx-kind=title][id]")
        shown = {node.attr("id") or "": node.closest(SHOWABLE) for node in named}
        if (original := shown.get(anchor)) is None:
            cause = f"{source.path} has nothing to show with the id `{anchor}`"
            meant = get_close_matches(anchor, shown, 1)
            advice = f"Did you mean #{meant[0]}?" if meant else f"It has: {', '.join(shown)}."
            return self._report(request, cause, advice if shown else "Give it one there.")
        if request.has_class("code"):
            cell = original.closest(of_kind("cell"))
            if (original := cell and cell.select_one(f"{of_kind('code')} > .highlight")) is None:
                return self._report(request, f"`{anchor}` has no code to show", "Remove `.code`.")
        copy = self._copy(original, source, line)
        own_caption = elements(request)
        if own_caption or request.has_class("no-caption"):
            for caption in copy.select("figcaption"):
                caption.clear()
        if own_caption and copy.attr("data-kind") == "table":
            copy = Element("div", None, [own_caption[0].add_class("lx-above"), copy])
        elif own_caption:
            copy = Element("div", None, [copy, *own_caption])
        request.replace_with(copy)

    def _copy(self, original: Element, source: Document, line: int) -> Element:
        holder = parse(original.html).remove(f"{of_kind('solution')}, details.lx-code")
        holder.strip_tags(f"{of_kind('term')}, .footnote-ref, .lx-name")
        copy, serial = elements(holder)[0], f"line-{line}"
        for node in [copy, *copy.select("[lx-line]")]:
            node.attrs["lx-line"] = str(line)
        for node in holder.select("[id]:not(svg, svg *)"):
            name = node.attr("id") or ""
            node.attrs["id"] = own = f"{name}-{serial}"
            if node.matches(of_kind("explorer")):
                node.attrs["id"] = own = f"explorer-{len(self.deck.states) + 1}"
                self.deck.states[own] = source.states[name]
        for node in holder.select("[lx-target]"):
            target, anchor = node.attr("lx-target") or "", node.attr("lx-anchor") or ""
            address = self.deck.place.address_of(target) + f"#{quote(anchor)}" * bool(anchor)
            node.attrs["href" if node.tag == "a" else "src"] = address
            self.deck.links.append(Link(address, target, anchor, line, node.tag == "img", False))
        copy.attrs["lx-from"] = source.path
        return copy

    def _report(self, request: Element, cause: str, advice: str) -> None:
        self.problems.append(Problem(self.deck.path, line_of_node(request), cause, advice))


def _slides(root: Element) -> Element:
    """A `#` or `##` heading starts a slide, and so does a rule."""
    footnotes = {f"#{note.attr('id')}": note for note in root.select("div.footnote > ol > li")}
    groups: list[list[Node]] = [[]]
    for node in list(root.remove("div.footnote").children):
        if isinstance(node, Element) and node.matches("h1, h2, hr"):
            groups.append([] if node.tag == "hr" else [node])
        elif isinstance(node, Element) or (isinstance(node, Text) and node.data.strip()):
            groups[-1].append(node)
    return Element("div", None, [_slide(group, footnotes) for group in groups if group])


def _slide(nodes: list[Node], footnotes: dict[str, Element]) -> Element:
    body = Element("div", {"class": "lx-part"}, nodes)
    first = body.select_one("[lx-line]")
    slide = mark(Element("section", {"class": "lx-slide"}), "slide")
    slide.attrs["lx-line"] = str(line_of_node(first or body))
    title = body.select_one(":scope > :is(h1, h2)")
    notes = [part for box in body.select(NOTES) for part in list(box.extract().children)]
    for reference in body.select("a.footnote-ref"):
        if note := footnotes.get(reference.attr("href") or ""):
            words = parse(note.inner_html).remove(".footnote-backref").strip_tags("p").inner_html
            source = f'<p class="lx-source" lx-kind="paragraph" id="{note.attr("id")}">'
            body.insert_adjacent_html(
                "beforeend", f"{source}<sup>{reference.text}</sup> {words}</p>"
            )
        reference.unwrap()
    if title:
        slide.append(title.add_class("lx-slide-title"))
        if title.tag == "h1":
            slide.add_class("lx-opening")
        for item in body.select(":scope > :is(ul, ol) > li") if title.has_class("steps") else ():
            item.add_class("lx-step")
    parts = [body]
    if left := _left_part(body, title):
        parts.insert(0, Element("div", {"class": "lx-part"}, [left]))
        slide.add_class("lx-beside" if left.select_one(PICTURES) else "lx-halves")
    slide.append(Element("div", {"class": "lx-parts"}, parts))
    if notes:
        slide.append(mark(Element("aside", {"class": "lx-notes"}, notes), "notes"))
    return slide


def _left_part(body: Element, title: Element | None) -> Element | None:
    """What stands beside the rest: a picture beside a list, or whatever the heading asks for."""
    blocks = elements(body)
    pictures = [block for block in blocks if block.select_one(PICTURES)]
    if len(blocks) < 2 or (title and title.has_class("stacked")):
        return None
    if title and title.has_class("beside"):
        return [*pictures, *blocks][0]
    if len(pictures) != 1 or not any(block.matches("ul, ol") for block in blocks):
        return None
    svg = pictures[0].select_one("svg")
    box = re.findall(r"[\d.]+", svg.attr("viewBox") or "") if svg else []
    return None if len(box) == 4 and float(box[2]) >= WIDE * float(box[3]) else pictures[0]
