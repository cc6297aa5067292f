"""Names what a link without text leads to on another page, once all pages are composed.

Until then the link holds a placeholder of plain letters and digits, which no escaping changes.
"""

import re
from collections.abc import Iterable
from hashlib import sha256
from html import escape

from lectorium.core.document import Document
from lectorium.core.locale import Locale
from lectorium.core.nodes import plain_text

PLACEHOLDER = re.compile(r"lxref[0-9a-f]{16}")


def placeholder(target: str, anchor: str) -> str:
    return f"lxref{sha256(f'{target}#{anchor}'.encode()).hexdigest()[:16]}"


class References:
    def __init__(self, documents: Iterable[Document], locale: Locale) -> None:
        by_file = {document.place.file: document for document in documents}
        self.names = {
            placeholder(link.target, link.anchor): escape(plain_text(name, locale))
            for document in by_file.values()
            for link in document.links
            if link.is_reference and link.target in by_file
            if (name := by_file[link.target].names.get(link.anchor))
        }

    def filled(self, html: str) -> str:
        if "lxref" not in html:
            return html
        return PLACEHOLDER.sub(lambda found: self.names.get(found[0], "?"), html)
