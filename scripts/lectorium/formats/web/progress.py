"""What the page supplies for a quiz's score, and for the progress shown on the home page."""

import hashlib
import json
from collections.abc import Iterable
from html import escape

from turbohtml import Element

from lectorium.core.nodes import elements, has, of_kind


def add_score(root: Element, address: str) -> list[str]:
    """Gives each question a key, and the page a place for the score. Returns those that count."""
    questions = root.select(f"{of_kind('question')}[lx-answer]")
    if not questions:
        return []
    keys = list(map(_key, questions))
    for question, key in zip(questions, keys, strict=True):
        question.attrs["data-key"] = key
    panel = Element("div", {"class": "lx-score", "data-address": address})
    if len(questions) == 1:  # its answer is kept, but one question makes no score
        root.append(panel)
        panel.attrs["hidden"] = ""
        return []
    if questions[-1].parent != root or questions[-1].matches(":has(~ h2)"):
        root.append(panel)
    else:
        questions[-1].insert_after(panel)
    return keys


def _key(question: Element) -> str:
    """Changes with what is asked and with the answers, but not with its number or explanations."""
    asked = [part.text for part in elements(question)[1:] if not part.matches(of_kind("choices"))]
    choices = question.select(of_kind("choice"))
    answers = [(elements(choice)[0].text, has(choice, "right")) for choice in choices]
    content = json.dumps(["".join(asked).split(), answers])
    return hashlib.sha256(content.encode()).hexdigest()[:12]


def progress_html(pages: Iterable[tuple[str, str, list[str]]]) -> str:
    """Takes each page's topic, address and keys. A topic links to its longest quiz."""
    topics: dict[str, dict[str, list[str]]] = {}
    for topic, address, keys in pages:
        if keys:
            topics.setdefault(topic, {})[address] = keys
    listed = [
        {"title": topic, "link": max(own, key=lambda address: len(own[address])), "pages": own}
        for topic, own in topics.items()
    ]
    data = escape(json.dumps(listed))
    return f'<div class="lx-progress" data-topics="{data}"></div>' if listed else ""
