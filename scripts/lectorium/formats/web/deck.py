"""A deck's whole web page. It needs no theme, no server and no other host."""

from collections.abc import Sequence
from html import escape

from lectorium.core.document import Document
from lectorium.core.locale import Locale
from lectorium.core.nodes import plain_text
from lectorium.formats.web.assets import CONTENT_SCRIPTS, FOLDER, STYLES


def deck_page(
    deck: Document, slides: str, links: Sequence[tuple[str, str]], locale: Locale, course: str
) -> str:
    """`slides` is the content of its `WebPage`. Links are (label, address) pairs."""
    gettext, address = locale.gettext, deck.place.address_of
    title = plain_text(deck.title or "", locale) or gettext("Slides")
    styles = [*(style for style in STYLES if "print" not in style), f"{FOLDER}/slides.css"]
    head = [f'<link rel="stylesheet" href="{address(style)}">' for style in styles]
    scripts = [*CONTENT_SCRIPTS, f"{FOLDER}/slides.js"]
    head += [f'<script src="{address(script)}" defer></script>' for script in scripts]
    actions = {
        "previous": (gettext("Previous"), "←"),
        "next": (gettext("Next"), "→"),
        "overview": (gettext("Overview"), "O"),
        "fullScreen": (gettext("Full screen"), "F"),
        "speaker": (gettext("Speaker’s view"), "S"),
    }
    tools = [
        f'<button type="button" data-action="{action}">{escape(name)} '
        f'<kbd aria-hidden="true">{key}</kbd></button>'
        for action, (name, key) in actions.items()
    ]
    tools += [f'<a href="{escape(url)}">{escape(name)}</a>' for name, url in links]
    restart = escape(gettext("Restart the clock"))
    return f"""<!doctype html>
<html lang="{escape(locale.language.replace("_", "-"))}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>{escape(title)} - {escape(course)}</title>
<link rel="icon" href="data:,">
{"".join(head)}
</head>
<body>
<main class="lx-deck" data-course="{escape(course)}">{slides}</main>
<aside class="lx-speaker" aria-label="{escape(gettext("Speaker’s view"))}">
<p><button type="button" data-action="restart" title="{restart}">0:00</button><time></time></p>
<div tabindex="0"></div></aside>
<nav class="lx-tools" aria-label="{escape(gettext("Slides"))}">{"".join(tools)}</nav>
</body>
</html>
"""
