"""Saves and restores the state of every random generator."""

import gc
import random
from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np
import numpy.random

from lectorium.core.seeding import seed_everything

_counts: dict[str, int] = {}


def pin_randomness() -> None:
    global _counts
    _counts = seed_everything()


def random_state() -> Callable[[], None]:
    """Returns a function that puts all generators back as they are now, wherever they are kept."""
    kinds = {random.Random, np.random.RandomState, *np.random.BitGenerator.__subclasses__()}
    objects = gc.get_objects()  # without the preloaded ones, which are frozen
    found = compress(objects, map(kinds.__contains__, map(type, objects)))
    saved = [_restorer(generator) for generator in (random, np.random, *found)]
    counts = dict(_counts)

    def restore() -> None:
        for restore_one in saved:
            restore_one()
        _counts.clear()
        _counts.update(counts)

    return restore


def _restorer(generator: Any) -> Callable[[], None]:
    if isinstance(generator, np.random.BitGenerator):
        state: Any = generator.state
        return lambda: setattr(generator, "state", state)
    if hasattr(generator, "get_state"):
        state = generator.get_state(legacy=False)
        return lambda: generator.set_state(state)
    state = generator.getstate()
    return lambda: generator.setstate(state)
