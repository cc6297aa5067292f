"""Compares a student's answer with ours through salted digests, so that ours is never shown.

The student's notebook carries this file's source, so it uses the standard library only.
"""

import hashlib
import math
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

TOLERANCE = 1e-5  # relative
NEAR_ZERO = 1e-4  # below this size the tolerance is absolute: TOLERANCE * NEAR_ZERO
MOST_VALUES = 1_000
MESSAGES: dict[str, str] = {}  # translations, which the notebook's set-up cell fills in


def digests_of(expression: str, answer: Any) -> str:
    """Whether the answer has labels, a digest of its shape, and a digest of each of its values."""
    index = getattr(answer, "index", None)
    has_names = hasattr(answer, "to_dict") and getattr(index, "inferred_type", "") != "integer"
    labelled = isinstance(answer, Mapping) or (has_names and answer.ndim == 1)
    values = _flattened(answer, labelled)
    if answer is None or not 0 < len(values) <= MOST_VALUES:
        raise ValueError(f"a checked answer must have from 1 to {MOST_VALUES:,} values")
    each = (_digest(expression, place, _spellings(value)[0]) for place, value in values.items())
    return " ".join([str(int(labelled)), _digest(expression, *values), *each])


def verdict(expression: str, digests: str, namespace: dict[str, Any]) -> str:
    """What to tell the student. It never raises, so that "Run all" goes on."""
    labelled, shape, *expected = digests.split()
    try:
        answer = eval(expression, namespace)
        values = _flattened(answer, labelled == "1")
        wrong = sum(
            all(_digest(expression, place, text) != ours for text in _spellings(value))
            for (place, value), ours in zip(values.items(), expected, strict=False)
        )
    except NameError as error:
        advice = gettext("Not answered yet: {error}. Define it in the cell above, and run that.")
        return advice.format(error=error)
    except (Exception, SystemExit) as error:
        advice = gettext("Not right yet: {expression} gives {error}")
        return advice.format(expression=expression, error=f"{type(error).__name__}: {error}")
    if answer is None:
        advice = gettext("Not right yet: {expression} is None. Does your function return a result?")
    elif _digest(expression, *values) != shape and labelled == "1":
        advice = gettext("Not right yet: check the labels of {expression}. Ours has {count}.")
    elif _digest(expression, *values) != shape:
        advice = gettext("Not right yet: check the shape of {expression}. Ours has size {count}.")
    elif wrong and len(values) > 1:
        advice = gettext("Not right yet: check {wrong} of the {count} values of {expression}.")
    elif wrong:
        advice = gettext("Not right yet: check {expression}. Round only if the question says so.")
    else:
        advice = gettext("Right: {expression} agrees with our answer.")
    return advice.format(expression=expression, wrong=wrong, count=len(expected))


def gettext(message: str) -> str:
    return MESSAGES.get(message, message)


def _flattened(answer: Any, labelled: bool) -> dict[str, Any]:
    if labelled and hasattr(answer, "to_dict"):
        answer = answer.to_dict()
    return dict(_leaves(answer, ""))


def _leaves(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    value = value.tolist() if hasattr(value, "tolist") else value
    value = sorted(value, key=str) if isinstance(value, (set, frozenset)) else value
    if isinstance(value, Mapping):
        for key in sorted(value, key=str):
            yield from _leaves(value[key], f"{place}/{key}")
    elif isinstance(value, (list, tuple, range)):
        for position, item in enumerate(value):
            yield from _leaves(item, f"{place}/{position}")
    else:
        yield place, value


def _spellings(value: Any) -> list[str]:
    """The text that stands for a value, and then those of the values that it agrees with."""
    if value is None or isinstance(value, str):
        return [repr(value and value.strip())]
    if not isinstance(value, numbers.Real):
        raise TypeError(f"cannot compare a {type(value).__name__}, only numbers, text and booleans")
    number = float(value)
    if not math.isfinite(number):
        return [str(number)]
    # Steps of equal relative size. Noise can cross an edge, so the neighbours agree too.
    step = round(math.asinh(number / NEAR_ZERO) / TOLERANCE)
    near = [f"near {step + offset}" for offset in (0, -1, 1)]
    whole = value if isinstance(value, int) else round(number)
    exact = [f"exactly {whole}"] if math.isclose(number, whole, rel_tol=1e-14, abs_tol=1e-9) else []
    return exact + near if isinstance(value, int) else near + exact


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
