"""Reads and updates PO files."""

import io
import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from lectorium.core import limits
from lectorium.core.problems import CourseError, Problem
from lectorium.core.settings import Settings

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = "translations"
SITE, BUILDER = "_site", "_builder"  # the files for the navigation, and for the builder's words
VERSION_HEADER, VERSION = "X-Lectorium-Format", 1

Key = tuple[str, str]  # a message's context and its source text


class Translation(NamedTuple):
    text: str
    path: str
    line: int


class Message(NamedTuple):
    """A text to translate."""

    context: str
    text: str
    line: int
    notes: tuple[str, ...] = ()  # for the translator


def po_path(settings: Settings, language: str, page: str) -> str:
    """From the course's root. `page` is a page's path from there, or SITE or BUILDER."""
    name = PurePosixPath(page.removeprefix(settings.path_of("") + "/")).with_suffix(".po")
    return f"{FOLDER}/{language}/{name}"


def content_of(root: Path, path: str) -> bytes:
    return (root / path).read_bytes() if (root / path).is_file() else b""


def read_translations(path: str, content: bytes) -> dict[Key, Translation]:
    """Without those that are empty or marked fuzzy."""
    return {
        (entry.context or "", str(entry.id)): Translation(
            str(entry.string), path, entry.lineno or 1
        )
        for entry in (_parse(path, content) if content else ())
        if entry.id and entry.string and not entry.fuzzy
    }


def update(
    root: Path, path: str, source: str, messages: Iterable[Message], known: Mapping[Key, str]
) -> tuple[int, int]:
    """Rewrites a PO file for these messages. Returns how many are left, and of how many.

    No translation is lost: one whose text has changed becomes fuzzy, or else obsolete. `known` has
    translations from elsewhere, which a new message with the same text takes.
    """
    from babel.messages.pofile import write_po

    old = _parse(path, content_of(root, path))
    earlier = {(e.context or "", str(e.id)): e for e in [*old.obsolete.values(), *old] if e.id}
    wanted = {(message.context, message.text): message for message in list(messages)[::-1]}
    gone = {key: entry for key, entry in earlier.items() if key not in wanted and entry.string}
    new = _parse(path, b"")
    for key, message in reversed(wanted.items()):
        entry = new.add(message.text, known.get(key, ""), context=message.context or None)
        entry.locations, entry.auto_comments = [(source, 0)], list(message.notes)
        entry.flags = set()
        before = earlier.get(key)
        if not (before and before.string) and key not in known:
            alike = get_close_matches(key[1], [text for kind, text in gone if kind == key[0]], 1)
            if before := gone.pop((key[0], alike[0])) if alike else before:
                before.flags, before.previous_id = {"fuzzy"} if alike else set(), alike
        if before:
            entry.string, entry.user_comments = before.string or entry.string, before.user_comments
            if before.fuzzy:
                entry.flags, entry.previous_id = {"fuzzy"}, before.previous_id
    new.obsolete = {text: entry for (_, text), entry in gone.items()}
    buffer = io.BytesIO()
    write_po(buffer, new, width=0, omit_header=True, include_previous=True)
    _write(root / path, _header(path) + buffer.getvalue().rstrip() + b"\n")
    return sum(1 for entry in new if entry.id and (entry.fuzzy or not entry.string)), len(new)


def _header(path: str) -> bytes:
    """With no dates, so that a file changes only when its messages do."""
    fields = {
        "Language": path.split("/")[1],
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        VERSION_HEADER: VERSION,
    }
    lines = "".join(f'"{name}: {value}\\n"\n' for name, value in fields.items())
    return f'msgid ""\nmsgstr ""\n{lines}\n'.encode()


def _write(file: Path, content: bytes) -> None:
    """In one step, so that a full disk cannot leave half of a translator's work."""
    if not (file.is_file() and file.read_bytes() == content):
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_name(f".{file.name}.lectorium")
        unfinished.write_bytes(content)
        os.replace(unfinished, file)


def _parse(path: str, content: bytes) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    def refuse(line: int, cause: str, advice: str) -> CourseError:
        return CourseError([Problem(path, line, cause, advice)])

    if len(content) > limits.TRANSLATION_BYTES:
        cause = f"the file has more than {limits.TRANSLATION_BYTES:,} bytes"
        raise refuse(1, cause, "Remove its obsolete messages.")
    try:
        lines = content.decode("utf-8-sig").splitlines(keepends=True)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise refuse(line, "the file is not UTF-8 text", "Save it again as UTF-8.") from None
    for number, text in enumerate(map(str.strip, lines), 1):
        # Babel takes the first and last character off a string, whatever they are.
        if text and text[0] != "#" and not (text.count('"') > 1 and text.endswith('"')):
            raise refuse(number, "this is not a line of a PO file", "Put its text between quotes.")
        name, _, version = text.strip('"').removesuffix("\\n").partition(": ")
        if name == VERSION_HEADER and version != str(VERSION):
            raise refuse(number, f"this file is in format {version}", "Upgrade Lectorium.")
    try:
        return read_po(lines, abort_invalid=True)
    except PoFileError as error:
        raise refuse(error.lineno + 1, "this is not a line of a PO file", "Correct it.") from None
