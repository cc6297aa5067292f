"""Rewrites a run of prose: roles, references, links, images, shortcodes and formulas."""

import re
from collections.abc import Callable
from html import escape

import turbohtml

from lectorium.core.page import FORMULA_BODY, INLINE_FORMULA
from lectorium.importer.draft import Draft
from lectorium.importer.project import lookup
from lectorium.importer.syntax import Where, attributes
from lectorium.read.foreign import CROSS_REFERENCE

BRACKETED = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*+"
# A reference is given its own name, so a name typed before it would stand twice.
NAME = r"(?:\b(?i:fig(?:ure|\.)|table|eq(?:uation|\.)|exercise|theorem|example|algorithm)\s+)?"
SYNTAX = {
    "percent_sign": r"\\%",  # our Markdown would show the backslash
    "kept": r"\\[^\w\s(\[]|<!--(?s:.*?)-->|<https?://[^<>]*>|https?://[^\s<>()\[\]{}]+",
    "role": rf"(?P<named>{NAME})\{{(?P<role_name>[\w:+-]+)\}}(?P<ticks>`+)"
    r"(?P<content>(?s:.+?))(?P=ticks)",
    "value": r"`\{python\} +(?P<expression>[^`]+)`",
    "code": r"(?P<marks>`++)(?s:.+?)(?<!`)(?P=marks)(?!`)(?P<code_attributes>\{[.=][^{}]*\})?",
    "display": rf"\$\$(?P<tex>(?s:{FORMULA_BODY}))\$\$"
    r"(?: *\((?P<myst_label>[^()\s]+)\)(?= *(?:\n|\Z))|\s*\{#(?P<quarto_label>[^{}\s]+) *\})?",
    "latex": r"\\\((?P<in_line>[^\n]{1,200}?)\\\)|\\\[(?P<on_its_own>\s(?s:.){1,2000}?)\\\]",
    "environment": r"\\begin\{(?P<kind>[\w*]+)\}(?s:.*?)\\end\{(?P=kind)\}",
    "dollar_sign": r"\$ *\\\$ *\$",
    "formula": rf"(?s:{INLINE_FORMULA.pattern})",
    # Jupyter and MyST also allow spaces inside the dollars.
    "loose_formula": r"\$(?=[^$\n]*[\\^_=]|(?![\d,.]| *[^$\n]*?[^\W\d]{2}))"
    r"(?P<loose>(?:\\.|[^\\$\n])+)\$(?!\d)",
    "shortcode": r"\{\{< *(?P<command>\w+) *(?P<argument>.*?) *>\}\}",
    "braces": r"\{\{(?: *(?P<key>\w+) *\}\})?",
    "footnote": rf"\^\[(?P<remark>{BRACKETED})\]",
    "link": rf"(?P<bang>!?)\[(?P<words>{BRACKETED})\]\(\s*"
    r"""(?P<address><[^<>]*>|(?:[^()\s]|\([^()]*\)| (?!["')]))*+)\s*(?P<title>"[^"]*"|'[^']*')?"""
    r"\s*\)(?P<link_attributes>\{[^{}]*\})?",
    "span": rf"\[(?P<spanned>{BRACKETED})\](?P<span_attributes>\{{ *(?:[.#]|[\w-]+=)[^{{}}]*\}})",
    "reference": rf"{NAME}(?P<bracket>\[-?)?(?<![\w@])@(?P<id>{CROSS_REFERENCE})(?(bracket)\])",
    "at": r"(?<![\w/])@(?=\w)",
    "definition": r"(?m:^(?P<defined>\[[^\[\]^]+\]: +)(?P<target>\S+))",
    "tag": r"<(?i:img|a|video|audio|source|iframe)\s[^<>]*>",
    "left_alone": r"<[A-Za-z][\w-]*\s+[\w-]+=[^<>]*>|(?m:^[ |:-]+$)",
    "dash": r"(?<=\w)-{2,3}(?=\w)|(?<= )-{2,3}(?=\s)",
}
PATTERN = re.compile("|".join(f"(?P<{name}>{syntax})" for name, syntax in SYNTAX.items()))
TAGS = {"sub": "sub", "subscript": "sub", "sup": "sup", "superscript": "sup", "kbd": "kbd"}
CODE_ROLES = re.compile(r"(?:py:)?(?:code|literal|file|command|samp|class|func|meth|mod|obj|attr)")
Found = re.Match[str]


def inline(draft: Draft, text: str, where: Where) -> str:
    line, counted = where.line, 0

    def rewritten(found: Found) -> str:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        rule = RULES.get(found.lastgroup or "")
        return rule(draft, found, where._replace(line=line)) if rule else found[0]

    return PATTERN.sub(rewritten, text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def display_formula(draft: Draft, tex: str, label: str = "") -> str:
    tex = re.sub(
        r"\\label\{([^{}]*)\}", lambda old: f"\\label{{{draft.define_equation(old[1])}}}", tex
    )
    rows = [row.strip() for row in _without_values(tex).split("\n") if row.strip()]
    return "\n".join(
        ["$$", *rows, *[f"\\label{{{draft.define_equation(label)}}}" for _ in label[:1]], "$$"]
    )


def image(draft: Draft, address: str, alt: str, options: dict[str, str], where: Where) -> str:
    sizes = [
        (key, options[key].removesuffix("px")) for key in ("width", "height") if key in options
    ]
    kept = " ".join(f'{key}="{size}"' for key, size in sizes if re.fullmatch(r"\d+%?", size))
    return f"![{one_line(alt)}]({draft.address(address, where)})" + f"{{ {kept} }}" * bool(kept)


def _without_values(tex: str) -> str:
    return re.sub(r"\{(?=\{\s)", "{ ", tex)


def _reference(draft: Draft, name: str, words: str, where: Where) -> str:
    if label := draft.label(name):
        return f"[{words or label.text}]({draft.address_of(label)})"
    draft.note(where, f"the label `{name}` is on no imported page, so the link to it is left out")
    return words or f"`{name}`"


def _linked(words: str, address: str, title: str = "") -> str:
    return f"[{words}]({address}{f' {title}' * bool(title)})" if address else words


def _role(draft: Draft, found: Found, where: Where) -> str:
    role, content, named = found["role_name"], one_line(found["content"]), found["named"]
    titled = re.fullmatch(r"(.*?) *<([^<>]+)>", content)
    words, target = titled.groups() if titled else ("", content)
    target = f"${target}" if role == "eq" and draft.label(f"${target}") else target
    label = draft.label(target)
    if role == "eq" and label and label.file == draft.source.file and not named:
        return f"[$\\eqref{{{label.anchor}}}$](#{label.anchor})"
    if role in ("ref", "numref", "eq", "prf:ref", "any"):
        words = "" if re.search(r"%s|\{(?:number|name)\}", words) else words
        is_named_for_us = label and not (words or label.text)
        return named * (not is_named_for_us) + _reference(draft, target, words, where)
    return named + _plain_role(draft, role, content, words, target, where)


def _plain_role(draft: Draft, role: str, content: str, words: str, target: str, at: Where) -> str:
    if role in ("doc", "download"):
        title = draft.index.titles.get(draft.page_named(target) or draft.path(target), target)
        return _linked(words or title, draft.address(target, at))
    if role.partition(":")[0] in ("cite", "footcite"):
        keys = [f"@{key.strip()}" for key in re.sub(r"\{[^{}]*\}", "", content).split(",")]
        if "{" in content:
            draft.note(at, "the words inside this citation are left out")
        return ", ".join(keys) if re.search(r":c?t|:author", role) else f"[{'; '.join(keys)}]"
    if role == "math":
        return f"${_without_values(content)}$"
    if role == "eval":
        return f"{{{{ {content} }}}}"
    if role in TAGS:
        return f"<{TAGS[role]}>{escape(content)}</{TAGS[role]}>"
    if CODE_ROLES.fullmatch(role):
        return f"`{words or (target.rpartition('.')[2] if target[:1] == '~' else target)}`"
    if role not in ("abbr", "term", "index"):
        draft.note(at, f"the role {{{role}}} has no counterpart, so only its text is kept")
    return words or content


def _display(draft: Draft, found: Found, where: Where) -> str:
    tex = found["tex"] or found[0]
    return display_formula(draft, tex, found["myst_label"] or found["quarto_label"] or "")


def _dash(draft: Draft, found: Found, where: Where) -> str:
    """Pandoc and Sphinx make dashes of hyphens, and Jupyter does not."""
    is_notebook = draft.source.file.suffix in (".ipynb", ".py")
    return found[0] if is_notebook else {"--": "–", "---": "—"}[found[0]]


def _latex(draft: Draft, found: Found, where: Where) -> str:
    """Without a sign of mathematics, these are brackets that were escaped."""
    tex = found["in_line"] or found["on_its_own"]
    if not re.search(r"[\\^_=]", tex):
        return found[0]
    return f"${_without_values(tex.strip())}$" if found["in_line"] else display_formula(draft, tex)


def _loose_formula(draft: Draft, found: Found, where: Where) -> str:
    if not draft.source.is_myst:
        return "\\$" + inline(draft, found[0][1:], where)
    tex = re.sub(r"`([^`]*)`", r"\\texttt{\1}", found["loose"].strip())
    return f"${_without_values(tex)}$"


def _code(draft: Draft, found: Found, where: Where) -> str:
    return found[0].removesuffix(found["code_attributes"] or "")


def _shortcode(draft: Draft, found: Found, where: Where) -> str:
    command, argument = found["command"], found["argument"]
    value = draft.setting({"var": f"var.{argument}", "meta": argument}.get(command, ""))
    if isinstance(value, str | int | float):
        return str(value)
    if command == "video" and argument:
        draft.note(where, "this video became a link")
        return f"[Video]({draft.address(argument.split()[0], where)})"
    draft.note(where, f"the shortcode `{command} {argument}` is left out")
    return ""


def _braces(draft: Draft, found: Found, where: Where) -> str:
    places = ("myst.substitutions", "substitutions", "parse.myst_substitutions")
    value = lookup(draft.setting(*places), found["key"] or "")
    if value is None:
        return f"\\{found[0]}"
    return inline(draft, str(value).strip().replace("{{", "\\{{"), where)


def _footnote(draft: Draft, found: Found, where: Where) -> str:
    draft.footnotes.append(one_line(inline(draft, found["remark"], where)))
    return f"[^inline-{len(draft.footnotes)}]"


def _link(draft: Draft, found: Found, where: Where) -> str:
    words = inline(draft, found["words"], where)
    address = inline(draft, found["address"], where) if "{{" in found[0] else found["address"]
    address = address.strip("<> ")
    if found["bang"]:
        options = attributes(found["link_attributes"] or "")
        return image(draft, address, options.get("fig-alt", words), options, where)
    if not words and (label := draft.label(address.lstrip("#"))):
        words = label.text
    elif not words and (page := draft.page_named(address)):
        words = draft.index.titles.get(page, address)
    return _linked(words, draft.address(address, where), found["title"] or "")


def _span(draft: Draft, found: Found, where: Where) -> str:
    options, words = attributes(found["span_attributes"]), inline(draft, found["spanned"], where)
    if name := options.pop("name", ""):
        return f'<span id="{draft.define(name, words or name)}">{words}</span>'
    draft.note(where, "the styling of this text is left out")
    return words


def _tag(draft: Draft, found: Found, where: Where) -> str:
    tag = turbohtml.parse(found[0]).select("body > *")[0]
    for key in {"src", "href"}.intersection(tag.attrs):
        tag.attrs[key] = draft.address(tag.attr(key) or "", where)
    if name := tag.tag == "a" and (tag.attr("id") or tag.attr("name")):
        draft.define(name, name, anchor=name)
    return tag.html.removesuffix(f"</{tag.tag}>")


RULES: dict[str, Callable[[Draft, Found, Where], str]] = {
    "role": _role,
    "value": lambda draft, found, where: f"{{{{ {found['expression'].strip()} }}}}",
    "code": _code,
    "display": _display,
    "latex": _latex,
    "environment": _display,
    "formula": lambda draft, found, where: _without_values(found[0]),
    "percent_sign": lambda draft, found, where: "%",
    "dollar_sign": lambda draft, found, where: "\\$",
    "loose_formula": _loose_formula,
    "at": lambda draft, found, where: "\\@" if draft.source.is_myst else "@",
    "shortcode": _shortcode,
    "braces": _braces,
    "footnote": _footnote,
    "link": _link,
    "span": _span,
    "reference": lambda draft, found, where: _reference(draft, found["id"], "", where),
    "definition": lambda draft, found, at: found["defined"] + draft.address(found["target"], at),
    "tag": _tag,
    "dash": _dash,
}
