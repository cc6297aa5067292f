"""Facts about Python source that both reading a page and writing a notebook need."""

import ast
import re

# A line of IPython's: its margin, any assignment, and the Python that follows a timer.
MAGIC = re.compile(
    r"(?m)^( *)([\w, ]+= *)?(?:%%?(?:time(?:it)?|prun)\b(?: +-\w+(?: +\d+)?)* *(.*)"
    r"|(?:%%?[A-Za-z]|![^=]).*)"
)


def lines_inside_strings(code: str) -> set[int]:
    """The lines, counted from 0, that begin inside a string."""
    nodes = (n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Constant | ast.JoinedStr))
    return {line for node in nodes for line in range(node.lineno, node.end_lineno or 0)}
