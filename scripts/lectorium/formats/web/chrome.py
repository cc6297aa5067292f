"""What stands around a page's own content: its downloads, its versions, and any problems."""

import platform
from collections.abc import Sequence
from html import escape

from lectorium.core.locale import Locale
from lectorium.core.problems import Problem, counted


def with_chrome(
    content: str,
    downloads: Sequence[tuple[str, str]],
    libraries: dict[str, str] | None,
    locale: Locale,
) -> str:
    """Downloads are (label, address) pairs. A page that ran no code has no libraries."""
    if downloads:
        links = "".join(f'<a href="{escape(url)}">{escape(label)}</a>' for label, url in downloads)
        name = escape(locale.gettext("Downloads"))
        bar = f'<nav class="lx-downloads" aria-label="{name}">{links}</nav>'
        title, end, rest = content.partition("</h1>")
        content = title + end + bar + rest if end else bar + content
    if libraries is not None:
        versions = {"Python": platform.python_version(), **libraries}
        listed = ", ".join(f"{name} {version}" for name, version in versions.items())
        note = locale.gettext("Every result on this page was computed with {names}.", names=listed)
        content += f'<p class="lx-versions">{escape(note)}</p>'
    return content


def problems_html(problems: Sequence[Problem]) -> str:
    """The preview's panel. It brings its own style, for when no page could be built at all."""
    if not problems:
        return ""
    count = counted(len(problems), "problem")
    text = escape("\n\n".join(map(str, problems)))
    return (
        '<details id="lx-problems" role="alert" open style="position:fixed;inset:auto 0 0;'
        "z-index:9;max-height:40vh;overflow:auto;padding:10px 16px;background:#3b0d0d;color:#fff;"
        f'font:14px/1.45 ui-monospace,monospace"><summary>{count}: a build would stop</summary>'
        f'<pre style="white-space:pre-wrap;font:inherit">{text}</pre></details>'
    )
