"""What becomes of each element of a page on paper."""

from lectorium.core.document import Document
from lectorium.core.edition import Edition
from lectorium.core.nodes import plain_text
from lectorium.formats.pdf import (
    exercises,
    formulas,
    links,
    listings,
    pictures,
    prose,
    stand_ins,
    tables,
)
from lectorium.formats.pdf.converter import Converter, Rule, TypstPage
from lectorium.formats.pdf.floats import mark_floats
from lectorium.formats.pdf.fonts import spelled_out
from lectorium.formats.pdf.markup import verbatim
from lectorium.formats.pdf.prose import nothing, wrapped_in


def _each(names: str, rule: Rule) -> dict[str, Rule]:
    return dict.fromkeys(names.split(), rule)


RULES: dict[str, Rule] = {
    **_each(".linenos style link meta template colgroup source wbr", nothing),
    **_each("div section article header footer aside nav main center address", prose.division),
    **_each("form fieldset dl figcaption caption noscript", prose.division),
    **_each("h1 h2 h3 h4 h5 h6", prose.heading),
    **_each("em i cite dfn var", wrapped_in("emph")),
    **_each("strong b summary .lx-label .filename", wrapped_in("strong")),
    **_each("del s strike", wrapped_in("strike")),
    **_each("ins u", wrapped_in("underline")),
    **_each("code samp tt", listings.inline_code),
    **_each("ul ol", prose.items),
    **_each(".lx-table-note .lx-default", wrapped_in("remark")),
    ".lx-sentence": wrapped_in("finding"),
    ".lx-points": wrapped_in("points"),
    ".lx-value": prose.value,
    "[download]": links.download,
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
    "input": stand_ins.form_input,
    "script": stand_ins.script,
    **_each("iframe video audio object embed canvas select textarea", stand_ins.stand_in),
    "details": prose.titled_box,
    ".proof": prose.proof,
    ".lx-untranslated": wrapped_in("untranslated"),
    "[tab]": prose.tab,
    "a": links.link,
    ".footnote-ref": links.footnote_mark,
    ".footnote": links.footnote_list,
    "math": formulas.formula,
    "[equation]": formulas.equation,
    ".highlighttable": listings.numbered_listing,
    "pre": listings.listing,
    "[references]": links.references,
    "[term]": links.term,
    "[code]": Converter.inside,
    "table": tables.table,
    "figure": pictures.figure,
    "svg": pictures.drawing,
    "img": pictures.image,
    ".admonition": prose.titled_box,
    **_each("[exercise] [question]", exercises.exercise),
    "[solution]": exercises.solution,
    "[choices]": exercises.choices,
}


def convert(document: Document, edition: Edition) -> TypstPage:
    page = Converter(document, edition, RULES)
    result = page.result
    mark_floats(page.root)
    result.body = page.inside(page.root)
    result.is_worksheet = exercises.is_worksheet(page)
    result.key = exercises.answer_key(page)
    if not result.title:
        result.name = spelled_out(plain_text(document.title or "", edition.locale))
        result.title = verbatim(result.name)
    return result
