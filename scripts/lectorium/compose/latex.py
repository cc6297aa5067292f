"""Rewrites common LaTeX that our converter or Jupyter's lacks with commands that both have."""

import re

from lectorium.core.latex import COMMAND, group_at

RENAMED = {
    r"\mbox": r"\text",
    r"\hbox": r"\text",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\bm": r"\boldsymbol",
    r"\ensuremath": "",
}
WITH_A_GROUP = re.compile(r"\\(?:substack|fbox|text(?:rm|bf|it|sf|tt|normal)?)(?= *\{)")
MATHS_IN_TEXT = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$|\\\((.+?)\\\)")


def portable(tex: str) -> str:
    tex = COMMAND.sub(lambda command: RENAMED.get(command[0], command[0]), tex)
    done, position = "", 0
    while (found := WITH_A_GROUP.search(tex, position)) and (group := group_at(tex, found.end())):
        done += tex[position : found.start()] + _rewritten(found[0], group[0])
        position = group[1]
    return done + tex[position:]


def _rewritten(command: str, inside: str) -> str:
    if command == r"\substack":
        return f"{{\\begin{{subarray}}{{c}}{portable(inside)}\\end{{subarray}}}}"
    if command == r"\fbox":
        return "\\boxed{" + _rewritten(r"\text", inside) + "}"
    if not MATHS_IN_TEXT.search(inside):
        return f"{command}{{{inside}}}"
    pieces = MATHS_IN_TEXT.split(inside)
    formulas = [portable(a or b) for a, b in zip(pieces[1::3], pieces[2::3], strict=True)]
    parts = [
        f"{command}{{{words}}}" * bool(words) + f"{{{formula}}}" * bool(formula)
        for words, formula in zip(pieces[::3], [*formulas, ""], strict=True)
    ]
    return f"{{{''.join(parts)}}}"
