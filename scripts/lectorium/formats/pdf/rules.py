"""What becomes of each element of a page on paper. One that is not listed here is a problem."""

from turbohtml import parse_fragment

from lectorium.formats.pdf import exercises, formulas, links, listings, pictures, prose, tables
from lectorium.formats.pdf.markup import verbatim
from lectorium.formats.pdf.plan import Edition, Read, Sheet
from lectorium.formats.pdf.prose import nothing, wrapped_in
from lectorium.formats.pdf.translation import Chapter, Rule, Translation


def _each(names: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


RULES: dict[str, Rule] = {
    **_each(".no-print .headerlink .footnote-backref .lx-controls .linenos", nothing),
    **_each("style link meta template colgroup source wbr", nothing),
    **_each("span abbr label li time data bdi font picture autoref .lx-term", Translation.inside),
    **_each("div section article header footer aside nav main center address", prose.division),
    **_each("dl figcaption caption noscript", prose.division),
    **_each("h1 h2 h3 h4 h5 h6", prose.heading),
    **_each("em i cite dfn var", wrapped_in("emph")),
    **_each("strong b summary .lx-label .filename", wrapped_in("strong")),
    **_each("del s strike", wrapped_in("strike")),
    **_each("ins u", wrapped_in("underline")),
    **_each("code samp tt", listings.inline_code),
    **_each("ul ol", prose.items),
    **_each(".lx-table-note .lx-default", wrapped_in("remark")),
    ".lx-sentence": wrapped_in("finding"),
    ".lx-value": prose.value,
    ".lx-download": links.download,
    "p": prose.paragraph,
    "br": lambda page, element: "#linebreak()",
    "hr": lambda page, element: "#separator()",
    "sub": wrapped_in("sub"),
    "sup": links.superscript,
    "small": wrapped_in("smaller"),
    "mark": wrapped_in("highlight"),
    "kbd": wrapped_in("keycap"),
    "q": wrapped_in("quote"),
    "blockquote": wrapped_in("quotation"),
    "dt": wrapped_in("term"),
    "dd": wrapped_in("definition"),
    "input": prose.tick_box,
    "details": prose.titled_box,
    ".tabbed-set": prose.tabs,
    "a": links.link,
    ".footnote-ref": links.footnote_mark,
    ".footnote": links.footnote_list,
    "math": formulas.formula,
    ".lx-equation": formulas.equation,
    ".highlighttable": listings.numbered_listing,
    "pre": listings.listing,
    ".lx-code": lambda page, element: "" if element.tag == "details" else page.inside(element),
    "table": tables.table,
    "figure": pictures.figure,
    "svg": pictures.drawing,
    "img": pictures.image,
    ".admonition": exercises.admonition,
    ".solution": exercises.solution,
    ".lx-entry": exercises.entry,
    ".lx-choices": exercises.choices,
}


def translate(sheet: Sheet, edition: Edition, read: Read) -> Chapter:
    root = parse_fragment(sheet.html, positions=False)
    page = Translation(root, sheet, edition, read, RULES)
    chapter = page.chapter
    chapter.body = page.inside(root)
    chapter.key = exercises.answer_key(page)
    if not chapter.title:
        chapter.name = page.checked(sheet.title, root)
        chapter.title = verbatim(sheet.title)
    return chapter
