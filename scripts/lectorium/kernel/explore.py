"""Computes every state of an explorer."""

import ast
import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from lectorium.core import limits
from lectorium.core.numbers import Scalar, number, scalar_text, words
from lectorium.core.program import Step
from lectorium.core.results import Control, Explorer, Output, Refusal
from lectorium.kernel.entropy import random_state
from lectorium.kernel.outputs import Outputs
from lectorium.kernel.scalars import plain_number

EXAMPLE = "End the cell with a call such as show(slope=1), which is the state shown first."
TOO_MANY = f"an explorer may have {limits.EXPLORER_STATES} states, and this one has "

T = TypeVar("T")


class Settings(NamedTuple):
    """The explored keywords' values in each of an explorer's states."""

    states: list[dict[str, Any]]
    default: int

    def are_used_by(self, step: Step) -> bool:
        code = f"{step['code']} {step['options'].get('format', '')}"
        names = re.findall(r"(?<![.\w])\w+", code)
        return "in_explorer" in step["options"] and not self.states[0].keys().isdisjoint(names)

    def each(self, namespace: dict[str, Any], evaluate: Callable[[dict[str, Any]], T]) -> list[T]:
        """Evaluates something in each state, with that state's keywords as variables."""
        results = []
        for chosen in self.states:
            try:
                results.append(evaluate(namespace | chosen))
            except Refusal as refusal:
                raise Refusal(f"{refusal.args[0]}, {in_state(chosen)}", refusal.args[1]) from None
            except Exception as error:
                error.add_note(in_state(chosen))
                raise
        return results


def in_state(chosen: dict[str, Any]) -> str:
    return "in the state " + ", ".join(f"{name}={value}" for name, value in chosen.items())


def explore(
    call: ast.expr | None, grid: str, file: str, namespace: dict[str, Any], outputs: Outputs
) -> tuple[Explorer, Settings]:
    if not isinstance(call, ast.Call):
        raise Refusal("an explorer's cell must end with a call", EXAMPLE)

    def evaluate(node: ast.expr, **names: Any) -> Any:
        return eval(compile(ast.Expression(node), file, "eval"), namespace, names)

    # The call's parts are evaluated once, and it is then made from its own line, for tracebacks.
    collector = ast.copy_location(ast.Name("_call", ast.Load()), call)
    function = evaluate(call.func)
    arguments, defaults = evaluate(
        ast.copy_location(ast.Call(collector, call.args, call.keywords), call),
        _call=lambda *arguments, **keywords: (arguments, keywords),
    )
    again = ast.copy_location(ast.Call(collector, [], []), call)

    offered = eval(f"(lambda **grid: grid)({grid})", namespace)
    axes = {name: _axis(name, values, defaults) for name, values in offered.items()}
    controls = [control for control, _ in axes.values()]
    if (count := math.prod(len(values) for _, values in axes.values())) > limits.EXPLORER_STATES:
        raise Refusal(f"{TOO_MANY}{count:,}", "Use fewer values or fewer parameters.")

    before = outputs.take(file + "-before")
    reset = carry_on = random_state()
    first = tuple(control["default"] for control in controls)
    states: dict[tuple[int, ...], list[Output]] = {}
    positions = list(itertools.product(*(range(len(control["labels"])) for control in controls)))
    settings = {
        position: {name: axes[name][1][at] for name, at in zip(axes, position, strict=True)}
        for position in positions
    }
    for position in [first, *(other for other in positions if other != first)]:
        chosen = settings[position]
        reset()
        try:
            keywords = defaults if position == first else defaults | chosen
            shown = evaluate(again, _call=lambda k=keywords: function(*arguments, **k))
        except Exception as error:
            error.add_note(in_state(chosen))
            raise
        outputs.show_result(shown, as_sentence=True)
        states[position] = outputs.take(file)
        if position == first:
            carry_on = random_state()
    carry_on()  # as in the take-home notebook, which makes only the first call
    outputs.put_back(before)
    explorer = Explorer(controls=controls, states=[states[position] for position in positions])
    return explorer, Settings(list(settings.values()), positions.index(first))


def _axis(name: str, offered: Any, defaults: dict[str, Any]) -> tuple[Control, list[Any]]:
    if name not in defaults:
        raise Refusal(f"the cell's last call has no keyword `{name}`", EXAMPLE)
    if isinstance(offered, str) or not isinstance(offered, Iterable):
        raise Refusal(f"`{name}` needs a list of values", f'Write explore="{name}=[1, 2, 3]".')
    keys = list(itertools.islice(offered, limits.EXPLORER_STATES + 1))
    if len(keys) > limits.EXPLORER_STATES:
        raise Refusal(f"{TOO_MANY}more", f"Give `{name}` fewer values.")
    values = [offered[key] for key in keys] if isinstance(offered, Mapping) else keys
    is_slider = all(isinstance(key, Real) and not isinstance(key, bool) for key in keys)
    labels: list[Scalar] = [
        number(round(plain_number(key), 12), ",.10g") if is_slider else words(str(key))
        for key in keys
    ]
    texts = list(map(scalar_text, labels))
    if len(set(texts)) < max(len(labels), 2):
        raise Refusal(f"`{name}` needs two or more values, all different", "Change its list.")
    default = next((i for i, value in enumerate(values) if _same(value, defaults[name])), None)
    if default is None:
        advice = f"Call it with one of {', '.join(texts)}."
        raise Refusal(f"{name}={defaults[name]} is not among the explored values", advice)
    is_slider &= len(values) > 2
    return {"name": name, "labels": labels, "is_slider": is_slider, "default": default}, values


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, Real) and isinstance(second, Real):
        return math.isclose(first, second, abs_tol=1e-12)
    return first is second or (isinstance(first, str | tuple) and first == second)
