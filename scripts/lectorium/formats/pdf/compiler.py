"""Calls Typst."""

import json
import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import typst

from lectorium.formats.pdf.fonts import fonts

LARGE = 500_000  # bytes of source and pictures, which is more than a lecture has


class Typeset(NamedTuple):
    pdf: bytes
    warnings: list[str]
    facts: list[Any]  # the value of each `metadata` that has the label <fact>


def typeset(project: Mapping[str, bytes], with_facts: bool = False) -> Typeset:
    """Compiles the project's main.typ. Raises typst.TypstError."""
    if sum(map(len, project.values())) < LARGE:
        return _typeset(project, with_facts)
    # Typst keeps all that it laid out until it has compiled ten more documents, and the allocator
    # keeps much of it even then. A process of its own gives it all back.
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    done = subprocess.run(command, input=pickle.dumps((project, with_facts)), capture_output=True)
    if done.returncode:
        message = done.stderr.decode(errors="replace").strip() or "Typst was killed"
        raise typst.TypstError(message)  # type: ignore[call-arg]  # with more, str() is a tuple
    return Typeset(*pickle.loads(done.stdout))


def _serve() -> None:
    try:
        sys.stdout.buffer.write(pickle.dumps(_typeset(*pickle.load(sys.stdin.buffer))))
    except typst.TypstError as error:
        sys.exit(str(error))


def _typeset(project: Mapping[str, bytes], with_facts: bool) -> Typeset:
    with _compiler(project) as compiler:
        pdf, warnings = compiler.compile_with_warnings()
        facts = json.loads(compiler.query("<fact>", field="value")) if with_facts else []
    assert isinstance(pdf, bytes)
    return Typeset(pdf, [warning.message for warning in warnings], facts)


@lru_cache(maxsize=64)
def is_drawable(picture: bytes) -> bool:
    """Typst warns where it leaves a part of a picture out."""
    with _compiler({"main.typ": b'#image("picture")', "picture": picture}) as compiler:
        try:
            return not compiler.compile_with_warnings(format="svg")[1]
        except typst.TypstError:
            return False


@contextmanager
def _compiler(project: Mapping[str, bytes]) -> Iterator[typst.Compiler]:
    # From memory Typst takes only text, and a folder of their own is all that images can read.
    with TemporaryDirectory() as folder:
        for name, content in project.items():
            Path(folder, name).write_bytes(content)
        yield typst.Compiler(str(Path(folder, "main.typ")), root=folder, font_paths=fonts())
