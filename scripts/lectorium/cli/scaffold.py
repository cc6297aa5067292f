"""Makes new files from the templates in starter/, all of them or none."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lectorium.cache.environment import BUILDER
from lectorium.core.problems import UsageError

STARTER = BUILDER / "cli/starter"


def filled(template: Path, blanks: Mapping[str, str]) -> str:
    """The template's text with each <<name>> filled in."""
    return re.sub(r"<<(\w+)>>", lambda blank: blanks[blank[1]], template.read_text("utf-8"))


def as_markdown(text: str) -> str:
    """Text that a page shows as it is, whatever marks of Markdown, formulas or values it has."""
    return re.sub(r"[\\`*_{}\[\]<>#$|]|&(?=[#\w]+;)", lambda mark: f"&#{ord(mark[0])};", text)


@contextmanager
def created(files: Mapping[Path, str | bytes]) -> Iterator[None]:
    """Writes files that do not exist yet, and takes them away if that or the block fails."""
    if taken := [os.path.relpath(path) for path in files if os.path.lexists(path)]:
        raise UsageError(f"nothing was written, because this would overwrite {', '.join(taken)}.")
    with ExitStack() as undo:
        for path, content in files.items():
            for folder in reversed(path.parents):
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(folder.rmdir)
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(content if isinstance(content, bytes) else content.encode())
        yield
        undo.pop_all()


def replace_text(file: Path, text: str) -> None:
    """In one step, so that a full disk cannot leave half of the file."""
    unfinished = file.with_name(f".{file.name}.lectorium")
    try:
        unfinished.write_bytes(text.encode())
        shutil.copymode(file, unfinished)
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)
