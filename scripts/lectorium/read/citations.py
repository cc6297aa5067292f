"""Reads citations in Pandoc's syntax, and the BibTeX files that they name entries of."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import cached_property

from lectorium.cache.store import digest
from lectorium.core import limits
from lectorium.core.page import Citation, Cited, Page
from lectorium.core.problems import CourseError
from lectorium.core.settings import Settings
from lectorium.read.text import decode

KEY = r"(?<![\w/.\\=@-])(?P<minus>-?)@(?P<key>\{[^{}\s]+\}|\w(?:[:.#$%&+?<>~/-]?\w)*+)"
INSIDE = r"(?:[^\[\]`$]|\$[^$`]*\$|\$){0,1000}+"
NO_LINK = r"(?![(\[{])"
BRACKETED = re.compile(rf"(?<![\]!\\])\[(?!\^)(?P<inside>{INSIDE})\]{NO_LINK}")
IN_TEXT = re.compile(
    rf"{KEY}(?![^\[\]]{{0,200}}\]\()(?:\s\[(?!\^)(?P<inside>[^\[\]@]+)\]{NO_LINK})?"
)
ITEM = re.compile(rf"\s*(?P<prefix>[^;]*?){KEY}(?P<suffix>(?:[^;@]|;(?![^;]*@))*);?")
ENTRY = re.compile(r"@\s*(?!string|comment|preamble)\w+\s*[{(]\s*([^\s,{}]+)\s*,", re.IGNORECASE)
BARE_PAGES = re.compile(r",?\s*(?=\d)\d+(?P<more>(?:\s*[-–,]+\s*\d+)*)(?=\s*(?:,|$))")


class CitationReader:
    def __init__(self, page: Page, settings: Settings) -> None:
        self.page, self.settings = page, settings

    def read(
        self, text: str, start: int, line: int, prose: Callable[[int, int], str]
    ) -> tuple[Citation, int] | None:
        """The citation at `start` and its end. `prose` reads the words before or after a key."""
        if not self.settings.bibliography:
            return None
        if found := IN_TEXT.match(text, start):
            if (key := found["key"].strip("{}")) not in self.keys:
                return None
            suffix = _locator(prose(*found.span("inside"))) if found["inside"] else ""
            cited = Cited(key, "", suffix, not found["minus"])
            return Citation(line, [cited], is_in_text=not found["minus"]), found.end()
        if not (found := BRACKETED.match(text, start)):
            return None
        position, end = found.span("inside")
        items = []
        while item := ITEM.match(text, position, end):
            items.append(item)
            position = item.end()
        if not items or position < end:
            return None
        citation = Citation(line, [])
        for item in items:
            if (key := item["key"].strip("{}")) in self.keys:
                prefix, suffix = prose(*item.span("prefix")), prose(*item.span("suffix"))
                citation.works.append(
                    Cited(key, " ".join(prefix.split()), _locator(suffix), not item["minus"])
                )
            elif len(self.page.bibliography) == len(self.settings.bibliography):
                meant = get_close_matches(key, self.keys, 1)
                advice = f"Did you mean @{meant[0]}?" if meant else r"Add it, or write \@ for an @."
                own_line = line + text.count("\n", start, item.start("key"))
                self.page.report(own_line, f"the bibliography has no entry `{key}`", advice)
        return citation, found.end()

    @cached_property
    def keys(self) -> set[str]:
        """Only a page that may cite reads the files, and so depends on them."""
        page, settings = self.page, self.settings
        page.citation_style, page.language = settings.citation_style, settings.language
        if settings.citation_style.endswith(".csl"):
            page.citation_style = self._text_of(settings.citation_style) or ""
        for name in settings.bibliography:
            if (text := self._text_of(name)) is not None:
                page.bibliography[name] = text
        return {key for text in page.bibliography.values() for key in ENTRY.findall(text)}

    def _text_of(self, name: str) -> str | None:
        try:
            content = (self.settings.root / name).read_bytes()
            self.page.snippets[name] = digest(content)
            return decode(name, content, limits.BIBLIOGRAPHY_BYTES)
        except OSError as error:
            cause, advice = f"cannot read {name}: {error.strerror}", "Give its path from this file."
            self.page.problems.append(self.settings.problem(name, cause, advice))
        except CourseError as error:
            self.page.problems += error.problems
        return None


def _locator(suffix: str) -> str:
    """As in Pandoc, a number without a word before it is a page."""
    pages = BARE_PAGES.match(suffix)
    word = "" if not pages else "pp. " if pages["more"] else "p. "
    words = word + " ".join(suffix.removeprefix(",").split())
    return re.sub(r"(?<=\.) (?=\d)", "\xa0", re.sub(r"(?<=\d)--?(?=\d)", "–", words))
