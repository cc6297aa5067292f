"""The search index: each page's prose by section, the glossary's terms, and a language's rules."""

import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple, TypedDict

from turbohtml import Element, Text

from lectorium.core.document import Place
from lectorium.core.inflection import RULES
from lectorium.core.nodes import of_kind
from lectorium.formats.web.assets import FOLDER, data_script

INDEX = f"{FOLDER}/search-index.js"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
NOT_SEARCHED = "pre, script, style, svg, .headerlink, .footnote-ref, .footnote-backref, [lx-only], "
NOT_SEARCHED += of_kind("equation", "solution", "question")
NOT_SEARCHED += f', {of_kind("reference")}:not([href^="#"])'  # named only when all pages are done
TEACHING_BOOST = 2  # for a page that the glossary links to
SQUARED = r"(?<!\p{L})(\p{L})[ -](?:квадрат|kwadrat)"
# The script takes `endings` off a word for as long as it has one, after changing its `spellings`.
# It leaves `fillers` out of a query.
LANGUAGES: dict[str, dict[str, object]] = {
    "en": {
        "fillers": "a an and are do does for how i in is it of on or the to what when which why",
        "endings": r"at(?:ion|ing|ed|e)|ion|ing|ied|ed|ly|[aeisy]|(?<=([bdglmnprt]))\1",
        "spellings": [[r"\b(\p{L})[ -]squared?\b", "$012"], [r"([iy])z", "$1s"], ["our", "or"]],
    },
    **{
        language: {**rules, "spellings": [[SQUARED, "$012"], *rules["spellings"]]}
        for language, rules in RULES.items()
    },
}
NO_RULES: dict[str, object] = {"fillers": "", "endings": "(?!)", "spellings": []}


class Section(TypedDict):
    anchor: str  # empty for the top of the page
    title: str
    text: str
    level: int
    anchors: list[str]  # all that lie in it
    links: list[list[str]]  # the file and the anchor of each link within the site


class IndexedPage(NamedTuple):
    place: Place
    title: str
    topic: str
    sections: list[Section]
    boost: float
    is_aside: bool  # no part of the course itself, so its results come last
    is_glossary: bool


def sections_of(root: Element) -> list[Section]:
    """Prose and captions, without code, outputs, solutions or questions. It changes the tree."""
    for cell in root.remove(NOT_SEARCHED).select(of_kind("cell")):
        parts = cell.select(f"figure[id], figcaption, {of_kind('download')}")
        anchors = [Element("a", {"id": part.attr("id")}) for part in parts if part.attr("id")]
        words = [part.remove(".lx-label").text for part in parts if part.tag != "figure"]
        cell.replace_with(*anchors, Text(f" {' '.join(words)} "))
    root.remove(f"[data-search-exclude]:not({', '.join(HEADINGS)})")
    sections = [section := _section("", "", 1)]
    for node in list(root.descendants):
        if isinstance(node, Text) and not node.closest(":is(h1, h2, h3, h4, h5, h6)[id]"):
            section["text"] += node.data
        elif isinstance(node, Element):
            anchor = node.attr("id")
            if anchor and node.tag in HEADINGS and (node.tag != "h1" or len(sections) > 1):
                section = _section(anchor, " ".join(node.text.split()), int(node.tag[1]))
                sections += [section] * (node.attr("data-search-exclude") is None)
            if anchor:
                section["anchors"].append(anchor)
            if node.tag == "a" and (target := node.attr("lx-target")):
                section["links"].append([target, node.attr("lx-anchor") or ""])
    for section in sections:
        section["text"] = " ".join(section["text"].split())
    return sections


def _section(anchor: str, title: str, level: int) -> Section:
    return Section(anchor=anchor, title=title, text="", level=level, anchors=[], links=[])


def sections_html(sections: Sequence[Section]) -> str:
    """For a host that has a search of its own."""
    return "".join(
        f'<h2 id="{escape(part["anchor"])}">{escape(part["title"])}</h2>' * bool(part["anchor"])
        + f"<p>{escape(part['text'])}</p>"
        for part in sections
    )


def index_script(pages: Sequence[IndexedPage], language: str) -> str:
    """The content of `INDEX`."""
    by_file = {page.place.file: page for page in pages if not page.is_glossary}
    terms, teaching = [], set()
    for glossary in (page for page in pages if page.is_glossary):
        for entry in (section for section in glossary.sections if section["level"] == 3):
            links = [(by_file[file], anchor) for file, anchor in entry["links"] if file in by_file]
            teaching |= {page.place for page, _ in links}
            terms.append(
                {
                    "names": [
                        entry["title"],
                        *filter(str.strip, re.split("[(),]", entry["title"])),
                    ],
                    "address": _address(glossary, entry["anchor"]),
                    "explained": [_address(page, anchor) for page, anchor in links],
                }
            )
    listed = [
        {
            "address": page.place.url,
            "title": page.title,
            "place": _place(page),
            "boost": page.boost * (TEACHING_BOOST if page.place in teaching else 1),
            "isAside": page.is_aside,
            "sections": [[s["anchor"], s["title"] or page.title, s["text"]] for s in page.sections],
        }
        for page in pages
    ]
    rules = LANGUAGES.get(language[:2], NO_RULES)
    return data_script({"language": rules, "pages": listed, "terms": terms})


def _place(page: IndexedPage) -> str:
    if page.title in page.topic or not page.topic:
        return page.topic or page.title
    return f"{page.topic} › {page.title}"


def _address(page: IndexedPage, anchor: str) -> str:
    """Of the section in which the anchor lies."""
    found = next((s["anchor"] for s in page.sections if anchor in s["anchors"]), "")
    return page.place.url + (found and f"#{found}")
