"""The list of problems and warnings that the preview adds to a page."""

from collections.abc import Sequence
from html import escape

from lectorium.cli.console import as_warning
from lectorium.core.problems import Problem, counted


def panel_html(problems: Sequence[Problem], warnings: Sequence[Problem]) -> str:
    """It brings its own style, for when no page could be built at all."""
    if not (problems or warnings):
        return ""
    if problems:
        name, colour = "lx-problems", "#3b0d0d"
        title = f"{counted(len(problems), 'problem')}: a build would stop"
    else:
        name, colour = "lx-warnings", "#453811"
        title = f"{counted(len(warnings), 'warning')} for this page"
    text = escape("\n\n".join([*map(str, problems), *map(as_warning, warnings)]))
    return (
        f'<details id="{name}" role="alert" open style="position:fixed;inset:auto 0 0;z-index:9;'
        f"max-height:40vh;overflow:auto;padding:10px 16px;background:{colour};color:#fff;"
        f'font:14px/1.45 ui-monospace,monospace"><summary style="cursor:pointer">{title}</summary>'
        f'<pre style="white-space:pre-wrap;font:inherit">{text}</pre></details>'
    )
