"""Turns magics and `!` commands into Python. Only a page that has some loads IPython."""

import ast
import io
import re
import shutil
import subprocess
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache, partial
from typing import Any

from lectorium.kernel.entropy import random_state

IPYTHON_SYNTAX = re.compile(r"(?m)^[ \t]*(?:[%!?]|(?:pip|conda) )|= *[%!]|^[\w.*]+\?\??$")
# These only set Jupyter up the way that a build already is.
IDLE = re.compile(
    r"(?m)^([ \t]*)%(?:matplotlib|config InlineBackend|(?:re)?load_ext autoreload|autoreload).*"
)
INSTALLS = re.compile(
    r"\b(?:pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get|brew)(?:\.exe)?[\"']?\s+(?:-\S+\s+)*"
    r"(?:install|uninstall|add|remove|update|upgrade|sync)\b"
)


class CommandWarning(Warning):
    """A shell command was left out, or failed."""


def as_python(code: str, file: str) -> tuple[str, ast.Module]:
    """A cell's code and its tree. Lines keep their numbers, except under a cell magic."""
    if "get_ipython" in code:
        _shell()
    with suppress(SyntaxError):
        return code, ast.parse(code, file)
    without_idle = IDLE.sub(r"\1pass", code)
    if IPYTHON_SYNTAX.search(without_idle):
        code = _shell().transform_cell(code if code.startswith("%%") else without_idle)
    else:
        code = without_idle
    return code, ast.parse(code, file)


@cache
def _shell() -> Any:
    import IPython

    shell: Any = IPython.get_ipython()
    shell.display_page = True  # help goes to the page, not to a pager

    def replace(name: str, kind: str, magic: Callable[..., Any]) -> None:
        if original := shell.find_magic(name, kind):
            replacement = partial(magic, original)
            vars(replacement).update(vars(original))  # IPython's marks, such as needs_local_scope
            shell.magics_manager.magics[kind][name] = replacement

    def system(command: str) -> None:
        command = shell.var_expand(command, depth=1)
        if _may_run(command):
            bash = shutil.which("bash") if shutil.which("sh") else None
            if status := subprocess.call(command, shell=True, stderr=1, executable=bash):
                warnings.warn(f"`{command}` ended with status {status}", CommandWarning, 1)

    def getoutput(command: str, original: Any = shell.getoutput, **options: Any) -> Any:
        return original(command, **options | {"depth": 1}) if _may_run(command) else []

    shell.system, shell.getoutput = system, getoutput
    replace("matplotlib", "line", lambda *_: None)
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        replace(
            name,
            "line",
            lambda run, line, name=name: run(line) if _may_run(f"{name} {line}") else None,
        )
    for name in ("bash", "sh", "script", "sx", "system", "!"):
        replace(name, "cell", lambda run, line, cell: run(line, cell) if _may_run(cell) else None)
    for name in ("writefile", "file"):
        replace(name, "cell", _write_file)
    for kind in ("line", "cell"):
        replace("timeit", kind, _time_without_drawing)
    return shell


def _may_run(command: str) -> bool:
    if found := INSTALLS.search(command):
        cause = f"`{found[0]}` was left out: a build installs nothing. Use requirements.txt."
        warnings.warn(cause, CommandWarning, 1)
    return not found


def _write_file(original: Any, line: str, cell: str) -> None:
    """Says the same whether or not the last build left the file."""
    with redirect_stdout(io.StringIO()) as said:
        original(line, cell)
    print(said.getvalue().replace("Overwriting", "Writing", 1), end="")


def _time_without_drawing(original: Any, *arguments: Any, **options: Any) -> Any:
    """The number of loops varies, and must not move the draws of later cells."""
    restore = random_state()
    try:
        return original(*arguments, **options)
    finally:
        restore()
