"""How a language writes the builder's own words, and numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lectorium.core.numbers import ENGLISH, Marks, Scalar, is_number, scalar_text

TYPESET = Marks(minus="−")


@dataclass(frozen=True)
class Locale:
    language: str = "en"
    marks: Marks = TYPESET
    messages: Mapping[str, str] = field(default_factory=dict)  # by their English text

    def gettext(self, message: str, /, **fields: str | Scalar) -> str:
        """The message in this language, with each `{field}` filled in."""
        texts = {k: v if isinstance(v, str) else self.text(v) for k, v in fields.items()}
        return self.messages.get(message, message).format_map(texts)

    def text(self, scalar: Scalar) -> str:
        text = scalar_text(scalar, self.marks)
        is_typed_number = scalar["kind"] == "text" and is_number(scalar)
        return text.replace("-", self.marks.minus) if is_typed_number else text


PLAIN = Locale(marks=ENGLISH)  # for text that a program reads


def N_(message: str) -> str:
    """Marks a message for the catalogue, where it is translated only later."""
    return message
