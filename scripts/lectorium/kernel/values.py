"""Evaluates values and claims."""

import ast
import cmath
import reprlib
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np

from lectorium.core import limits
from lectorium.core.numbers import NEGATIVE_ZERO, Scalar, number, number_text, words
from lectorium.core.page import RESERVED
from lectorium.core.program import Step
from lectorium.core.results import Refusal, Trouble, trouble
from lectorium.kernel.scalars import as_scalar, is_number, plain_number, shown_as, unformatted

CONVERSIONS = {"r": repr, "s": str, "a": ascii}


def evaluate_value(step: Step, file: str, namespace: dict[str, Any]) -> Scalar:
    value = eval(compile(step["code"], file, "eval"), namespace)
    shown = f"{{{{ {step['code']} }}}}"
    if not _is_finite(value):
        advice = "Look for a division by zero, an empty selection or a missing value."
        raise Refusal(f"{shown} is {_brief(value)}, not a finite number", advice)
    is_symbolic = hasattr(value, "_repr_latex_")  # some of SymPy's expressions can be called
    if value is None or (callable(value) and not (isinstance(value, type) or is_symbolic)):
        advice = "Give a number or a text. Is a call, or a `return`, missing?"
        raise Refusal(f"{shown} is {'None' if value is None else 'a function'}", advice)
    if conversion := step["options"].get("conversion"):
        value = CONVERSIONS[conversion](value)
    spec = step["options"].get("format", "")
    if "{" in spec:
        spec = eval(f"f{spec!r}", namespace)
    if spec == "latex":
        return _as_latex(value, shown)
    if isinstance(value, float | np.floating) and not spec:
        return as_scalar(value)
    try:
        text = format(_without_rounding_error(value), spec)
    except (TypeError, ValueError):
        advice = "Use a format as in an f-string, such as ,.0f or .1%, on a single number."
        raise Refusal(f"cannot format {_brief(value)} as `{spec}`", advice) from None
    if "\n" in text.strip() or len(text) > limits.VALUE_CHARACTERS:
        raise Refusal(f"{shown} is more than a line of text", "Show it from a cell instead.")
    if is_number(value) and not spec.endswith(tuple("bcoxX")):
        with suppress(ValueError):  # a Decimal takes formats that a float does not
            found = number(plain_number(value), spec)
            if number_text(found) == NEGATIVE_ZERO.sub("", text):
                return found
    return shown_as(value, text) if is_number(value) else words(text)


def _as_latex(value: Any, shown: str) -> Scalar:
    tex = value._repr_latex_() if hasattr(value, "_repr_latex_") else value
    if not isinstance(tex, str):
        advice = "Give a text, such as sympy.latex(e), or choose a format for a number."
        raise Refusal(f"{shown} is {_brief(value)}, which is not LaTeX", advice)
    if len(tex) > limits.LATEX_CHARACTERS:
        cause = f"{shown} is more than {limits.LATEX_CHARACTERS:,} characters of LaTeX"
        raise Refusal(cause, "Show it from a cell instead.")
    tex = RESERVED.sub("", tex).strip().strip("$").removeprefix("\\displaystyle")
    return {"kind": "latex", "text": " ".join(tex.split())}


def _without_rounding_error(value: Any) -> Any:
    """A list, tuple or dict with its numbers as they would be shown alone."""

    def tidy(item: Any) -> Any:
        if isinstance(item, float | np.floating):
            return float(format(plain_number(item), unformatted(float(item))))
        return int(item) if isinstance(item, np.integer) else _without_rounding_error(item)

    if type(value) is dict:
        return {key: tidy(item) for key, item in value.items()}
    return type(value)(map(tidy, value)) if type(value) in (list, tuple) else value


def check_claim(statement: str, file: str, namespace: dict[str, Any]) -> Trouble | None:
    """What to say if the claim is false."""
    claim = ast.parse(statement).body[0]
    assert isinstance(claim, ast.Assert)
    compared: dict[str, object] = {}
    # A copy, so that comprehensions see the recorder and the page does not.
    scope = namespace | {"_compared": lambda text, value: compared.update({text: value}) or value}
    condition = ast.Expression(_Recorder(statement).visit(claim.test))
    holds = eval(compile(ast.fix_missing_locations(condition), file, "eval"), scope)
    if not isinstance(holds, bool | np.bool_):
        advice = "Compare something, and reduce many comparisons with .all() or .any()."
        raise Refusal(f"a claim must give one boolean, and this gives {_brief(holds)}", advice)
    if holds:
        return None
    lines = [f"{text} = {_brief(value)}" for text, value in compared.items()]
    if claim.msg:
        lines.append(str(eval(compile(ast.Expression(claim.msg), file, "eval"), namespace)))
    cause = f"false claim: {ast.get_source_segment(statement, claim.test)}"
    advice = "Rewrite the paragraph and its claim to say what is true now, or fix the code."
    return trouble(cause, advice, None, "\n".join(lines))


class _Recorder(ast.NodeTransformer):
    """Makes a condition note the sides of its comparisons and the arguments of its own call."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.depth = 0

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.depth += 1
        node.left, *node.comparators = map(self._recorded, [node.left, *node.comparators])
        self.depth -= 1
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if self.depth or any(isinstance(inner, ast.Compare) for inner in ast.walk(node)):
            return self.generic_visit(node)
        node.args = [self._recorded(argument) for argument in node.args]
        return node

    def _recorded(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Constant | ast.Starred | ast.GeneratorExp):
            return node
        text = ast.Constant(ast.get_source_segment(self.source, node))
        return ast.Call(ast.Name("_compared", ast.Load()), [text, self.visit(node)], [])


def _is_finite(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set):
        return all(map(_is_finite, value))
    if isinstance(value, np.datetime64 | np.timedelta64):
        return not np.isnat(value)
    if isinstance(value, Number) and not isinstance(value, int):
        return cmath.isfinite(complex(value))  # type: ignore[call-overload]
    return type(value).__name__ not in ("NAType", "NaTType", "MaskedConstant")


def _brief(value: object) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    short = reprlib.Repr()
    short.maxlist = short.maxtuple = 10
    short.maxother = short.maxstring = 200
    return " ".join(short.repr(value).split())
