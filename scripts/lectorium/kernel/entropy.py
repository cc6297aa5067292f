"""Starts the global generators at seed 0, and refuses requests for fresh entropy."""

import dis
import linecache
import os
import random
import re
import sys
from collections.abc import Callable
from functools import wraps
from types import FrameType
from typing import Any

import numpy as np
import numpy.random

from lectorium.core.results import Refusal
from lectorium.kernel.frames import is_authors

ADVICE = "Give a seed, as in np.random.default_rng(1), so that every build shows the same results."
PASSES_ON = ("random", "secrets", "uuid", __name__)
NO_SEED = re.compile(
    r"(?:State|Sequence|PCG\w+|MT19937|Philox|SFC64|seed)\(\s*(?:(?:\w+\s*=\s*)?None)?\s*\)$"
)


def pin_randomness() -> None:
    random.seed(0)
    np.random.seed(0)
    steady = random.Random(0)

    def refuse(what: str, libraries_too: bool = False) -> None:
        frame = _caller()
        if is_authors(frame.f_code.co_filename) or (libraries_too and not _is_importing(frame)):
            raise Refusal(f"{what} asks for fresh entropy", ADVICE)

    def unless_seeded(function: Any, what: str, position: int, libraries_too: bool) -> Any:
        @wraps(function)
        def guarded(*arguments: Any, **options: Any) -> Any:
            seeds = [*arguments[position:], *options.values()]
            if not seeds or seeds[0] is None:
                refuse(what, libraries_too)
            return function(*arguments, **options)

        return guarded

    def urandom(size: int, original: Callable[[int], bytes] = os.urandom) -> bytes:
        refuse("this call")
        return original(size)

    def numpy_entropy(bits: int) -> int:
        # NumPy also asks when it is about to overwrite the state, as RandomState(1) does.
        if NO_SEED.search(_call_text(_caller())):
            refuse("a generator without a seed")
        return steady.getrandbits(bits)

    numpy_random, stdlib = vars(np.random), vars(random)
    for name in ("default_rng", "seed"):
        numpy_random[name] = unless_seeded(numpy_random[name], f"{name}() without a seed", 0, True)
    vars(np.random.bit_generator)["randbits"] = numpy_entropy
    stdlib["seed"] = unless_seeded(random.seed, "seed() without a seed", 0, False)
    random.Random.seed = unless_seeded(random.Random.seed, "Random() without a seed", 1, False)  # type: ignore[method-assign]
    vars(os)["urandom"] = stdlib["_urandom"] = urandom


def random_state(namespace: dict[str, Any]) -> Callable[[], None]:
    """Returns a function that puts the global generators, and the page's own, back as they are."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    own = [
        (value.bit_generator, value.bit_generator.state)
        for value in namespace.values()
        if isinstance(value, np.random.Generator)
    ]

    def restore() -> None:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        for generator, state in own:
            generator.state = state

    return restore


def _caller() -> FrameType:
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__") in PASSES_ON:
        frame = frame.f_back
    return frame


def _is_importing(frame: FrameType | None) -> bool:
    """Whether a library is loading between this frame and the author's code."""
    while frame and not is_authors(frame.f_code.co_filename):
        if "importlib" in frame.f_code.co_filename:
            return True
        frame = frame.f_back
    return False


def _call_text(frame: FrameType) -> str:
    """The source of the call that the frame is making, if it is on one line."""
    if not is_authors(frame.f_code.co_filename):
        return ""
    at = dis.Positions(*list(frame.f_code.co_positions())[frame.f_lasti // 2])
    if at.lineno is None or at.lineno != at.end_lineno:
        return ""
    line = linecache.getline(frame.f_code.co_filename, at.lineno).encode()
    return line[at.col_offset : at.end_col_offset].decode(errors="replace")
