"""A cell of a notebook in either format, and the options in its first line and its tags."""

import re
from typing import NamedTuple

from lectorium.core.page import Line, Page
from lectorium.read.fences import OPTION_NAMES
from lectorium.read.text import trimmed

TAGS = {  # a later one wins
    "raises-exception": {"raises": "BaseException"},
    "hide-input": {"code": "fold"},
    "remove-input": {"code": "hide"},
    "remove-output": {"output": "hide"},
    "remove-cell": {"code": "hide", "output": "hide"},
}
# The other names are also common in code that has been commented out.
TELLTALE_OPTIONS = [name for name in OPTION_NAMES if name not in ("id", "labels", "output")]
STRAY_OPTION = re.compile(rf"# ?(?:\w+ +)?(?:{'|'.join(TELLTALE_OPTIONS)})=[\"“]")


class SourceCell(NamedTuple):
    is_code: bool
    lines: list[Line]
    number: int = 0  # as Jupyter counts them; 0 where lines say it better
    tags: tuple[str, ...] = ()


def split_options(page: Page, lines: list[Line]) -> tuple[str, list[Line]]:
    """The options in a code cell's first line, `# run …`, and the code after it."""
    lines = trimmed(lines)
    if lines and (found := re.fullmatch(r"# ?run(?: +([\w-]+ *=.*))?", lines[0].text, re.I)):
        return found[1] or "", lines[1:]
    for number, text in lines:
        if STRAY_OPTION.match(text):
            advice = 'Put them on the first line of the cell: # run caption="…"'
            page.report(number, "these cell options would be published as a comment", advice)
    return "", lines


def options_from_tags(tags: tuple[str, ...]) -> dict[str, str]:
    """Jupyter Book spells its tags with a hyphen, and nbconvert with an underscore."""
    names = {re.sub(r"[\s_]+", "-", tag.strip().lower()).removesuffix("s") for tag in tags}
    return {
        option: value
        for name, options in TAGS.items()
        if name in names
        for option, value in options.items()
    }
