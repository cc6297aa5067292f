"""The inputs of explorers and questions, which the page's script brings to life."""

import json
from html import escape
from typing import Any

from turbohtml import Element

from lectorium.core.locale import Locale
from lectorium.core.nodes import elements, has, of_kind


def add_explorer_controls(explorer: Element, states_url: str, locale: Locale) -> None:
    controls = json.loads(explorer.attr("lx-controls") or "")
    inputs = "".join(
        _control(f"{explorer.attr('id')}-{index}", control, locale)
        for index, control in enumerate(controls)
    )
    reset = escape(locale.gettext("Reset"))
    inputs += f'<button class="lx-reset" type="button" disabled>{reset}</button>'
    explorer.attrs["data-states"] = states_url
    state = elements(explorer)[0]
    state.insert_adjacent_html("afterend", f'<div class="lx-controls">{inputs}</div>')


def _control(name: str, control: dict[str, Any], locale: Locale) -> str:
    labels = [escape(locale.text(label)) for label in control["labels"]]
    title, default = escape(control["title"]), control["default"]
    attributes = f'class="lx-control" data-name="{escape(control["name"])}"'
    if control["is_slider"]:
        return (
            f'<div {attributes} data-labels="{"|".join(labels)}">'
            f'<label for="{name}">{title}</label>'
            f'<input id="{name}" type="range" min="0" max="{len(labels) - 1}" value="{default}"'
            f' aria-valuetext="{labels[default]}" autocomplete="off" disabled>'
            f'<span class="lx-reading" aria-hidden="true">{labels[default]}</span></div>'
        )
    choices = "".join(
        f'<label><input type="radio" name="{name}" value="{index}" autocomplete="off" disabled'
        f"{' checked' if index == default else ''}> {label}</label>"
        for index, label in enumerate(labels)
    )
    return f"<fieldset {attributes}><legend>{title}</legend>{choices}</fieldset>"


def add_question_controls(question: Element, locale: Locale) -> None:
    name, kind = question.attr("id"), question.attr("lx-answer")
    question.attrs["data-kind"] = kind
    choices = question.select(of_kind("choices"))[-1].add_class("lx-choices")
    for choice in elements(choices):
        answer, explanation = elements(choice.add_class("lx-choice"))
        answer.add_class("lx-answer")
        explanation.add_class("lx-why")
        choice.attrs["data-right"] = json.dumps(is_right := has(choice, "right"))
        verdict = locale.gettext("Right.") if is_right else locale.gettext("Not quite.")
        explanation.attrs["data-verdict"] = verdict  # shown where scripts are off
        if has(choice, "other"):
            choice.attrs["data-other"] = "true"
        if kind == "choice":
            button = Element("input", {"type": "radio", "name": name, "autocomplete": "off"})
            answer.wrap(Element("label")).insert(0, button)
    if kind == "number":
        prompt = escape(locale.gettext("Your answer"))
        choices.insert_adjacent_html(
            "beforebegin",
            f'<p class="lx-entry"><label for="{name}-answer">{prompt}</label>'
            f'<input id="{name}-answer" type="text" autocomplete="off">'
            f'<span class="lx-unit">{escape(question.attr("lx-unit") or "")}</span>'
            f'<button type="button">{escape(locale.gettext("Check"))}</button></p>',
        )
    choices.insert_after(Element("div", {"class": "lx-feedback", "role": "status"}))
