"""Sets a page's citations and its list of references in a CSL style.

Typst does that, with its library Hayagriva, and gives the result as HTML.
"""

import json
import re
from collections.abc import Iterator
from html import escape

from turbohtml import Element, Text

from lectorium.compose.maths import FormulaError, formula_html
from lectorium.core.document import Heading
from lectorium.core.nodes import elements, label, mark, of_kind, parse
from lectorium.core.page import Citation, Cited, Page
from lectorium.core.problems import CourseError, Problem, line_of
from lectorium.core.settings import Settings

PROGRAM = b"""
#let job = json(bytes(sys.inputs.job))
#set text(lang: job.language)
#for group in job.groups {
  html.elem("div", for (key, locator, form) in group {
    cite(label(key), supplement: locator, form: form)
  })
}
#let style = if "<" in job.style { bytes(job.style) } else { job.style }
#bibliography(job.files.map(bytes), style: style, title: none)
"""
WORDS_FOR_A_YEAR = re.compile(r"(?i)\byear(?=\s*=\s*[{\"][^\d{}\"]*[}\"])")  # "forthcoming"
FONT = re.compile(r"\\(?:emph|text(?:it|bf|sc|tt|rm|sl)|url|mbox)(?=\{)|\\(?:em|it|bf|sc|tt) ")
FORMULA = re.compile(r'(?<!\\)\$((?:[^${}"\n]|\{[^${}\n]*\})+)(?<![\\ ])\$')
HIDDEN_FORMULA = re.compile("\ue000([0-9a-fA-F]+)\ue001")
EMPHASIS = re.compile(r"(?<!\w)([*_])(\S.*?)\1(?!\w)")
HEADINGS = "h2, h3, h4, h5, h6"


class Citations:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.html: dict[str, str] = {}  # by token. It may have the tokens of values and formulas
        self.entries: dict[str, Element] = {}  # by anchor, in the style's order
        self.problems: list[Problem] = []
        found = {t: part for t, part in page.tokens() if isinstance(part, Citation) and part.works}
        if found and page.citation_style:
            try:
                self._set(found)
            except CourseError as error:
                self.problems += error.problems

    def add_list(self, root: Element, headings: list[Heading]) -> None:
        """A work that only solutions cite is listed in the first, and so not for the students."""
        if not self.entries:
            return
        lists: dict[Element | None, Element] = {}
        places: dict[str | None, list[Element | None]] = {}
        for link in root.select(".lx-citation a"):
            places.setdefault(link.attr("href"), []).append(link.closest(of_kind("solution")))
        for anchor, entry in self.entries.items():
            solutions = places.get(f"#{anchor}", [])
            owner = solutions[0] if solutions and None not in solutions else None
            facts = {"class": "lx-references", "translate": "no"}
            lists.setdefault(owner, mark(Element("div", facts), "references")).append(entry)
        for owner, listed in lists.items():
            if owner is not None:
                owner.append(listed)
            elif (place := root.select_one("#refs")) is not None:
                place.append(listed)
            else:
                _append_with_heading(root, listed, headings)

    def _set(self, citations: dict[str, Citation]) -> None:
        keys = list(dict.fromkeys(work.key for one in citations.values() for work in one.works))
        groups = [group for citation in citations.values() for group in _groups(citation)]
        alone: list[Group] = [[(key, None, "normal")] for key in keys]  # to learn their anchors
        root = _typeset(self.page, groups + alone)
        root.strip_tags("[role=doc-backlink]")
        shown = [div.strip_tags("p") for div in elements(root) if div.tag == "div"]
        links = [div.select_one("[role=doc-biblioref]") for div in shown[len(groups) :]]
        if root.select_one("[role=doc-noteref]") or None in links:
            advice = "Choose a `citation_style` that cites by author or by number."
            line = next(iter(citations.values())).line
            raise CourseError([Problem(self.page.path, line, "cannot cite in footnotes", advice)])
        anchors = {
            link.attr("href"): f"ref-{key}" for key, link in zip(keys, links, strict=True) if link
        }
        for link in root.select("[role=doc-biblioref]"):
            link.attrs["href"] = f"#{anchors[link.attr('href')]}"
            link.attrs.pop("id", None)
        for item in root.select("[role=doc-bibliography] li"):
            anchor = anchors[f"#{item.attr('id')}"]
            self.entries[anchor] = _entry(item, anchor)
        remaining = iter(shown)
        for token, citation in citations.items():
            html = _joined(citation, remaining)
            facts = f'lx-kind="citation" lx-line="{citation.line}" translate="no"'
            self.html[token] = f'<span class="lx-citation" {facts}>{html}</span>'


Group = list[tuple[str, str | None, str]]  # each work's key, locator and form


def _is_plain(citation: Citation) -> bool:
    return all(work.has_author and not work.prefix for work in citation.works)


def _groups(citation: Citation) -> Iterator[Group]:
    """Typst knows neither a prefix nor a citation without its author, so those are set apart."""

    def cite(work: Cited, form: str) -> tuple[str, str | None, str]:
        return work.key, work.suffix or None, form

    if _is_plain(citation):
        yield [cite(work, "prose" if citation.is_in_text else "normal") for work in citation.works]
        return
    for work in citation.works:
        yield [cite(work, "normal" if work.has_author else "prose")]
        if not work.has_author:
            yield [(work.key, None, "author")]


def _joined(citation: Citation, shown: Iterator[Element]) -> str:
    if _is_plain(citation):
        return _emphasised(next(shown)).inner_html
    parts, opening, closing = [], "", ""
    for work in citation.works:
        own = next(shown)
        if not work.has_author:
            words = own.text.removeprefix(next(shown).text).strip()
            own = Element("div", {}, [Element("a", {"href": f"#ref-{work.key}"}, [Text(words)])])
        texts = [node for node in own.descendants if isinstance(node, Text)]
        if own.text[:1] + own.text[-1:] in ("()", "[]"):
            opening, closing = own.text[0], own.text[-1]
            texts[0].data = texts[0].data[1:]
            texts[-1].data = texts[-1].data[:-1]
        own.insert_adjacent_html("afterbegin", escape(f"{work.prefix} ".lstrip()))
        parts.append(_emphasised(own).inner_html)
    return opening + "; ".join(parts) + closing


def _emphasised(root: Element) -> Element:
    for text in [n for n in root.descendants if isinstance(n, Text) and EMPHASIS.search(n.data)]:
        text.replace_with(*parse(EMPHASIS.sub(r"<em>\2</em>", escape(text.data))).children)
    return root


def _entry(item: Element, anchor: str) -> Element:
    # Hayagriva gives a chapter's book both as the container and as the volume, which repeats it.
    for title in item.select("em"):
        before = list(title.previous_siblings)[:2]
        if len(before) == 2 and before[1].text == title.text and before[0].text in (", ", ": "):
            for node in (before[0], title):
                node.replace_with(Text(""))
    item.strip_tags("span, p, div").normalize()
    for text in item.children:
        if isinstance(text, Text):
            # It also leaves the comma of missing pages, and the space of a missing issue.
            text.data = re.sub(r",(?=\.)|(?<=\d) (?=: )", "", text.data)
    return Element("p", {"id": anchor}, [*item.children, Text("\n")])


def _append_with_heading(root: Element, listed: Element, headings: list[Heading]) -> None:
    """As in Pandoc, a heading at the very end of the page is the list's own."""
    notes = root.select(":scope > .footnote")
    blocks = [block for block in elements(root) if block not in notes]
    if not (blocks and blocks[-1].matches(HEADINGS)):
        anchor = "reference-list" if root.select_one("#references") else "references"
        name = label("References")
        root.insert_adjacent_html(
            "beforeend", f'\n<h2 id="{anchor}" lx-kind="section">{name}</h2>\n'
        )
        siblings = headings[-1]["children"] if headings and headings[-1]["level"] == 1 else headings
        siblings.append({"level": 2, "id": anchor, "name": name, "children": []})
    for block in (listed, *notes):
        root.append(block)


def _typeset(page: Page, groups: list[Group]) -> Element:
    import typst

    def compiled(files: list[str], groups: list[Group], style: str) -> str:
        files = [_prepared(text) for text in files]
        job = {"files": files, "groups": groups, "style": style, "language": page.language}
        inputs = {"job": json.dumps(job)}
        html = typst.compile(PROGRAM, format="html", sys_inputs=inputs, ignore_system_fonts=True)
        return html.decode()

    try:
        html = compiled([*page.bibliography.values()], groups, page.citation_style)
    except typst.TypstError as error:
        for path, text in page.bibliography.items():  # the error does not name its file
            try:
                compiled([text], [], Settings.citation_style)
            except typst.TypstError as own:
                raise CourseError([_broken_file(path, text, own.message)]) from None
        line = next(part.line for part in page.parts if isinstance(part, Citation))
        cause = f"cannot set the citations: {error.message[:200]}"
        advice = "Check the options `bibliography` and `citation_style`."
        raise CourseError([Problem(page.path, line, cause, advice)]) from None
    return parse(HIDDEN_FORMULA.sub(_formula, html)).remove("meta, title, style")


def _prepared(bibtex: str) -> str:
    """Typst would print font commands, refuse words for a year, and read formulas as its own."""
    bibtex = FORMULA.sub(lambda found: f"\ue000{found[1].encode().hex()}\ue001", bibtex)
    return FONT.sub("", WORDS_FOR_A_YEAR.sub("pubstate", bibtex))


def _formula(hidden: re.Match[str]) -> str:
    tex = bytes.fromhex(hidden[1]).decode()
    try:
        return formula_html(tex, display=False)
    except FormulaError:
        return escape(f"${tex}$")


def _broken_file(path: str, text: str, message: str) -> Problem:
    found = re.search(r"\((.*) at (\d+):\d+\)", message)
    cause, line = (found[1], int(found[2])) if found else (message, 1)
    # An entry that lost a brace takes in what follows, so the fault shows only there.
    entries = re.split(r"(?m)^(?= *@)", text)
    unclosed = next((entry for entry in entries if entry.count("{") > entry.count("}")), "")
    if unclosed and (start := line_of(text, unclosed)) <= line:
        line, cause = start, "this entry has a brace that is not closed"
    return Problem(path, line, f"cannot read this BibTeX: {cause}", "Correct the entry.")
