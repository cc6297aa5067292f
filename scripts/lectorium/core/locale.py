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
        return self.digits(text) if is_typed_number else text

    def digits(self, english: str) -> str:
        """A number that is known only as English writes it."""
        return english.translate(dict(zip(b".,-", self.marks, strict=True)))

    def quoted(self, text: str) -> str:
        return self.gettext("“{quotation}”", quotation=text)

    def sort_key(self, text: str) -> list[int]:
        """Letters from outside the language's alphabet come after it."""
        alphabet = self.gettext("abcdefghijklmnopqrstuvwxyz")
        letters = (char for char in text.casefold() if char.isalnum() or char == " ")
        return [
            alphabet.index(c) if c in alphabet else -1 if c == " " else ord(c) + 99 for c in letters
        ]


PLAIN = Locale(marks=ENGLISH)  # for text that a program reads


def N_(message: str) -> str:
    """Marks a message for the catalogue, where it is translated only later."""
    return message
