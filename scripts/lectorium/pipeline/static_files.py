"""Which pictures and data files a page may link to, so that adding one redoes no other page."""

import re
from html import unescape
from urllib.parse import unquote

# A name that only URL, HTML or backslash escapes could disguise.
PLAIN_NAME = re.compile(r"(?ai)(?:.*/)?([\w.-]+\.(png|jpe?g|gif|svg|webp|pdf|csv|txt|xlsx|zip))")


class StaticFiles:
    def __init__(self, addresses: dict[str, str]) -> None:
        self.others: list[tuple[str, str]] = []  # pages and the rest, which may shape any page
        self._by_suffix: dict[bytes, list[tuple[str, str, str]]] = {}
        for path, address in sorted(addresses.items()):
            if found := PLAIN_NAME.fullmatch(path):
                self._by_suffix.setdefault(found[2].encode(), []).append((found[1], path, address))
            else:
                self.others.append((path, address))

    def named_in(self, source: bytes) -> list[tuple[str, str, str]]:
        files = [
            file for suffix, own in self._by_suffix.items() if suffix in source for file in own
        ]
        text = unquote(unescape(source.decode(errors="replace").replace("\\", ""))) if files else ""
        return [file for file in files if file[0] in text]
