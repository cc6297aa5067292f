"""Makes a language's locale from Babel's data, our catalogue, and the course's additions to it."""

from functools import lru_cache
from pathlib import Path
from string import Formatter

from lectorium.core.locale import TYPESET, Locale
from lectorium.core.problems import CourseError, Problem
from lectorium.core.settings import Settings
from lectorium.translate.po import BUILDER, content_of, po_path, read_translations

CATALOGUES = Path(__file__).with_name("catalogues")


def locale_of(settings: Settings, language: str) -> Locale:
    """Raises CourseError if the course's own catalogue is faulty."""
    path = po_path(settings, language, BUILDER)
    own = content_of(settings.root, path)
    return Locale(language) if language == "en" and not own else _locale(language, path, own)


def is_known(language: str) -> bool:
    from babel import localedata

    return localedata.exists(language.replace("-", "_"))


def builder_messages() -> list[str]:
    """Every text that the builder adds to a course. A test keeps our catalogues complete."""
    return [text for _, text in read_translations("uk.po", content_of(CATALOGUES, "uk.po"))]


@lru_cache(maxsize=16)
def _locale(language: str, path: str, own: bytes) -> Locale:
    from babel import numbers

    name = language.replace("-", "_") if is_known(language) else "en"
    marks = TYPESET._replace(
        decimal=numbers.get_decimal_symbol(name), group=numbers.get_group_symbol(name)
    )
    ours = f"{name.partition('_')[0]}.po"
    found = read_translations(ours, content_of(CATALOGUES, ours)) | read_translations(path, own)
    problems = [
        Problem(
            entry.path, entry.line, "this translation has other {fields}", "Keep each as it is."
        )
        for (_, text), entry in found.items()
        if _fields(entry.text) != _fields(text)
    ]
    if problems:
        raise CourseError(problems)
    return Locale(language, marks, {text: entry.text for (_, text), entry in found.items()})


def _fields(message: str) -> set[object] | None:
    try:
        return {field[1:] for field in Formatter().parse(message) if field[1] is not None}
    except ValueError:
        return None
