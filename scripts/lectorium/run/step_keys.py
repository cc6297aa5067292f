"""Keys each step's result by the code that made it, and not by its place on the page."""

from typing import TypedDict

from lectorium.cache.store import key_of
from lectorium.core.effects import has_effects
from lectorium.core.program import Step
from lectorium.core.results import Run, StepResult


class StepKeys(TypedDict):
    steps: list[str]  # of each step's code, and of the steps before it that have effects
    cells: str  # of all steps that have effects


def step_keys(steps: list[Step], folder: str) -> StepKeys:
    keys, state = [], folder
    for step in steps:
        keys.append(key_of(state, step["kind"], step["code"], step["options"]))
        if has_effects(step):
            state = keys[-1]
    return {"steps": keys, "cells": state}


def known_results(run: Run, was: StepKeys, wanted: StepKeys) -> list[StepResult | None]:
    """The result that the run has for each wanted step. None, if a step with effects changed."""
    if was == wanted:
        return list(run["steps"])
    is_ordered = any(result.get("had_effects") for result in run["steps"])
    if is_ordered or was["cells"] != wanted["cells"]:
        return [None] * len(wanted["steps"])
    results = dict(zip(was["steps"], run["steps"], strict=True))
    return [results[key].copy() if key in results else None for key in wanted["steps"]]


def before_the_edit(steps: list[Step], was: StepKeys, wanted: StepKeys) -> int:
    """How many steps lead to the state that the first new step starts from."""
    old = set(was["steps"])
    new = next((at for at, key in enumerate(wanted["steps"]) if key not in old), 0)
    return next((at for at in range(new, 0, -1) if has_effects(steps[at - 1])), 0)
