"""The groups and arguments of LaTeX."""

import re

COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
ARGUMENT = re.compile(rf"\s*({COMMAND.pattern}|[^\s}}])", re.DOTALL)
PIECE = re.compile(rf"{COMMAND.pattern}|[{{}}$]|[^\\{{}}$]+|.", re.DOTALL)


def group_at(tex: str, start: int) -> tuple[str, int] | None:
    """The next group without its braces, or else the next command or character, and its end."""
    if not (first := ARGUMENT.match(tex, start)):
        return None
    if first[1] != "{":
        return first[1], first.end()
    depth = 0
    for piece in PIECE.finditer(tex, first.start(1)):
        depth += (piece[0] == "{") - (piece[0] == "}")
        if not depth:
            return tex[first.end() : piece.start()], piece.end()
    return None
