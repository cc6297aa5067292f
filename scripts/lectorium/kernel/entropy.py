"""Saves and restores the state of every random generator."""

import gc
import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import compress
from typing import Any

import numpy as np
import numpy.random

from lectorium.core.results import StepResult
from lectorium.core.seeding import seed_everything

_counts: dict[str, int] = {}
_drawn_from: dict[int, Any] = {}  # by id, and kept alive so that no id is used twice


def pin_randomness() -> None:
    global _counts
    _counts = seed_everything()


@contextmanager
def unmoved_by_forks() -> Iterator[None]:
    """A fork gives its child new seeds, which a checkpoint must not have."""
    state, counts = random.getstate(), dict(_counts)
    try:
        yield
    finally:
        random.setstate(state)
        _counts.clear()
        _counts.update(counts)


def random_state() -> Callable[[], None]:
    """Returns a function that puts all generators back as they are now, wherever they are kept."""
    saved = [_restorer(generator) for generator in _generators()]
    counts = dict(_counts)

    def restore() -> None:
        for restore_one in saved:
            restore_one()
        _counts.clear()
        _counts.update(counts)

    return restore


@contextmanager
def noting_draws(result: StepResult) -> Iterator[None]:
    """Notes which of the generators that exist now the block draws from, each by a number."""
    before = [(generator, _state(generator)) for generator in _generators()]
    yield
    moved = [generator for generator, state in before if _state(generator) != state]
    _drawn_from.update({id(generator): generator for generator in moved})
    result["drawn_from"] = [list(_drawn_from).index(id(generator)) for generator in moved]


def _generators() -> list[Any]:
    kinds = {random.Random, np.random.RandomState, *np.random.BitGenerator.__subclasses__()}
    objects = gc.get_objects()  # without the preloaded ones, which are frozen
    found = compress(objects, map(kinds.__contains__, map(type, objects)))
    return [random, np.random, *found]


def _state(generator: Any) -> bytes:
    if isinstance(generator, np.random.BitGenerator):
        return pickle.dumps(generator.state)
    is_numpy = hasattr(generator, "get_state")
    return pickle.dumps(generator.get_state(legacy=False) if is_numpy else generator.getstate())


def _restorer(generator: Any) -> Callable[[], None]:
    if isinstance(generator, np.random.BitGenerator):
        state: Any = generator.state
        return lambda: setattr(generator, "state", state)
    if hasattr(generator, "get_state"):
        state = generator.get_state(legacy=False)
        return lambda: generator.set_state(state)
    state = generator.getstate()
    return lambda: generator.setstate(state)
