"""The YAML between two `---` lines at the top of a page."""

import re
from difflib import get_close_matches
from textwrap import dedent

import yaml

from lectorium.core.page import Line, Metadata, Page
from lectorium.core.settings import SOLUTIONS, TYPED_NUMBERS
from lectorium.read.text import trimmed

SWITCHES = ("book", "notebook", "glossary", "reading_time", "translate", "deck", "print_notes")
OUR_KEYS = (
    "given",
    "handout",
    "typed_numbers",
    "number_prefix",
    "folder",
    "alt_text",
    "solutions",
    *SWITCHES,
)
OTHERS_KEYS = ("readtime", "notebookId", "notebookName")  # of Material and of notebook services


def split_front_matter(page: Page, lines: list[Line]) -> list[Line]:
    """Checks and keeps the page's front matter, and returns the lines after it."""
    lines = trimmed(lines)
    if not lines or lines[0].text != "---":
        return lines
    end = next((i for i, line in enumerate(lines) if i and line.text in ("---", "...")), None)
    if len(lines) < 2 or not (re.match(r" *[\w-]+ *:", lines[1].text) or (end and lines[1].text)):
        return lines  # a horizontal rule
    if end is None:
        advice = "End it with a line of three dashes, ---."
        page.report(lines[0].number, "the front matter is never closed", advice)
        return lines[1:]
    set_front_matter(page, lines[1:end])
    return lines[end + 1 :]


def set_front_matter(page: Page, lines: list[Line]) -> None:
    if not lines:
        return
    text = "\n".join(line.text for line in lines)
    try:
        meta = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = lines[min(mark.line, len(lines) - 1) if mark else 0]
        cause = f"the front matter is not valid YAML: {getattr(error, 'problem', error)}"
        page.report(line.number, cause, "Put quotes around text with a colon or a bracket in it.")
        return
    if not isinstance(meta, dict):
        advice = "Write one `name: value` on each line, with a space after the colon."
        page.report(lines[0].number, "the front matter is not a list of settings", advice)
        return
    # A notebook can have settings in its metadata and in its first cell.
    page.front_matter = "\n".join(filter(None, [page.front_matter, dedent(text)]))
    for key, value in _with_notebook_metadata(meta).items():
        if error_and_advice := _setting_error(str(key), value):
            line = next(
                (line for line in lines if line.text.lstrip().startswith(str(key))), lines[0]
            )
            page.report(line.number, *error_and_advice)


def metadata(front_matter: str) -> Metadata:
    return _with_notebook_metadata(yaml.safe_load(front_matter) or {}) if front_matter else {}


def _with_notebook_metadata(meta: Metadata) -> Metadata:
    """Jupytext keeps a notebook's metadata under `jupyter`, so our settings may be there."""
    inner = meta.get("jupyter") if isinstance(meta.get("jupyter"), dict) else None
    ours = (key for key in inner or {} if key in OUR_KEYS or meant_setting(str(key)))
    return {key: meta["jupyter"][key] for key in ours} | meta


def given_entries(front_matter: str) -> list[str]:
    """The `given` list as it was typed: YAML's numbers would turn 0.50 into 0.5."""
    if "given" not in front_matter:
        return []
    settings = yaml.load(front_matter, yaml.BaseLoader)
    entries = (
        _with_notebook_metadata(settings).get("given", []) if isinstance(settings, dict) else []
    )
    entries = entries if isinstance(entries, list) else [entries]
    return [entry.strip("“”„‘’") for entry in entries if entry and isinstance(entry, str)]


def _setting_error(key: str, value: object) -> tuple[str, str] | None:
    if key == "handout" and value not in (True, False, "compact"):
        return f"`handout` cannot be {value!r}", "Use true, false or compact."
    if key == "typed_numbers" and value not in TYPED_NUMBERS:
        return f"`typed_numbers` cannot be {value!r}", "Use error, checked, warn or off."
    if key == "solutions" and value not in SOLUTIONS:
        return f"`solutions` cannot be {value!r}", "Use withheld or shown."
    if key == "number_prefix" and not re.fullmatch(r"\w{0,9}", str(value)):
        return f"`number_prefix` cannot be {value!r}", "Use a few letters or digits, such as A."
    if key == "alt_text" and value != "later":
        return f"`alt_text` cannot be {value!r}", "Use later, or remove the setting."
    if key in SWITCHES and not isinstance(value, bool):
        return f"`{key}` cannot be {value!r}", "Use true or false."
    if key in ("title", "description") and "{{" in str(value):
        return f"`{key}` cannot hold a value", "Put the value in the page's heading or prose."
    if key == "given":
        entries = value if isinstance(value, list) else [value]
        if any(isinstance(entry, dict | list) for entry in entries):
            return "`given` must be a list of texts", 'Write it as given: [0.5, "iPhone 11"].'
    if meant := meant_setting(key):
        return f"unknown setting `{key}` in the front matter", f"Did you mean `{meant}`?"
    if key == "lectorium":
        return "settings do not go under `lectorium`", "Write each at the start of a line."
    return None


def meant_setting(key: str) -> str | None:
    """The setting of ours that this key narrowly misses."""
    if key in OUR_KEYS or key in OTHERS_KEYS:
        return None
    core = re.sub(r"^(?:no|has|is|in|with|make|show|hide|lectorium)[-_ .]", "", key.lower())
    return next(iter(get_close_matches(core, OUR_KEYS, 1, 0.8)), None)
