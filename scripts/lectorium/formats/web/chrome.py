"""What stands around a page's own content: downloads, progress and its libraries' versions."""

import platform
from collections.abc import Sequence
from html import escape

from lectorium.core.locale import Locale


def with_chrome(
    content: str,
    downloads: Sequence[tuple[str, str]],
    libraries: dict[str, str] | None,
    locale: Locale,
    progress: str = "",
) -> str:
    """Downloads are (label, address) pairs. A page that ran no code has no libraries."""
    bar = ""
    if downloads:
        links = "".join(f'<a href="{escape(url)}">{escape(label)}</a>' for label, url in downloads)
        name = escape(locale.gettext("Downloads"))
        bar = f'<nav class="lx-downloads" aria-label="{name}">{links}</nav>'
    title, end, rest = content.partition("</h1>")
    content = title + end + bar + progress + rest if end else bar + progress + content
    if libraries is not None:
        versions = {"Python": platform.python_version(), **libraries}
        listed = ", ".join(f"{name} {version}" for name, version in versions.items())
        note = locale.gettext("Every result on this page was computed with {names}.", names=listed)
        content += f'<p class="lx-versions">{escape(note)}</p>'
    return content
