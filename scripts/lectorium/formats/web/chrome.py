"""What stands around a page's own content: downloads, progress and its libraries' versions."""

import platform
from collections.abc import Mapping, Sequence
from functools import cache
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


def language_switch(addresses: Mapping[str, str], locale: Locale) -> str:
    """Links to the page in each language, which is named as it names itself."""
    links = "".join(
        f'<a href="{escape(address)}" lang="{language}" hreflang="{language}" target="_self"'
        f"{' aria-current=page' * (language == locale.language)}>{escape(_own_name(language))}</a>"
        for language, address in addresses.items()
    )
    return (
        f'<nav class="lx-languages" aria-label="{escape(locale.gettext("Language"))}">{links}</nav>'
    )


@cache
def _own_name(language: str) -> str:
    import babel

    return (babel.Locale.parse(language, sep="-").display_name or language).capitalize()
