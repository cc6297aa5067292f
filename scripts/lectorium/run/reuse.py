"""Keys each step's result by the code that made it, and not by its place on the page."""

from typing import TypedDict

from lectorium.cache.store import key_of
from lectorium.core.effects import has_effects
from lectorium.core.program import Step
from lectorium.core.results import Run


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


def reordered(run: Run, was: StepKeys, wanted: StepKeys) -> Run | None:
    """The run's results in the wanted order, if it has them all."""
    if was == wanted:
        return run
    results = dict(zip(was["steps"], run["steps"], strict=True))
    is_ordered = any(result.get("had_effects") for result in run["steps"])
    if is_ordered or was["cells"] != wanted["cells"] or not results.keys() >= set(wanted["steps"]):
        return None
    return {**run, "steps": [results[key].copy() for key in wanted["steps"]]}
