"""Small looks into HTML that we or Markdown wrote, where parsing it would cost too much."""

import re

CODE = re.compile(r"<(code|pre|script|style)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
TAG = re.compile(r"<[^>]*>")


def without_tags(html: str) -> str:
    """The text, still escaped."""
    return TAG.sub("", html)
