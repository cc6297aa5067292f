"""Makes randomness repeatable. The same source runs on the site and in a take-home notebook."""

import inspect
from typing import Any


def seed_everything() -> dict[str, int]:
    """Seeds the global generators, and every generator that is made without a seed."""
    import importlib.util
    import os
    import random
    import sys
    from functools import partial
    from importlib.machinery import SourceFileLoader

    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # n_jobs workers would draw in no fixed order
    # Requests are counted by module, so that those of Jupyter's own modules shift nothing.
    counts = {"<process>": 0}

    def next_number(asker: str, bits: int) -> int:
        counts[asker] = counts.get(asker, 0) + 1
        return random.Random(f"{counts['<process>']} {asker} {counts[asker]}").getrandbits(bits)

    def entropy(bits: int, libraries_too: bool = True) -> int:
        frame: Any = sys._getframe(2)
        while frame.f_globals.get("__name__") in ("random", "secrets", "uuid"):
            frame = frame.f_back
        module = frame.f_globals.get("__name__", "")
        is_python = module.partition(".")[0] in sys.stdlib_module_names
        if is_python or (is_library(frame.f_code.co_filename) and not libraries_too):
            return int.from_bytes(urandom(bits // 8), "big")  # for keys and temporary names
        while frame.f_back and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if is_library(frame.f_code.co_filename) and frame.f_globals["__name__"] != "__main__":
            return 0  # a library is loading, which may or may not have happened earlier
        return next_number(module, bits)

    def is_library(file: str) -> bool:
        return "site-packages" in file or "dist-packages" in file

    def seed(generator: Any, a: Any = None, version: int = 2) -> None:
        given_seed(generator, entropy(128) if a is None else a, version)

    def random_bytes(size: int) -> bytes:
        return entropy(size * 8, libraries_too=False).to_bytes(size, "big")

    def seed_child() -> None:
        counts["<process>"] = next_number("<fork>", 64)
        random.seed(counts["<process>"])

    class KeepDrawsOnImport:
        """A library may draw as it loads, as rich does, and it may have been loaded earlier."""

        @classmethod
        def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
            others = (f for f in sys.meta_path if f is not cls and hasattr(f, "find_spec"))
            spec = next(filter(None, (f.find_spec(name, path, target) for f in others)), None)
            if spec and isinstance(spec.loader, SourceFileLoader) and is_library(spec.loader.path):
                vars(spec.loader)["exec_module"] = partial(load, spec.loader.exec_module)
            return spec

    def load(execute: Any, module: Any) -> None:
        state = random.getstate()
        execute(module)
        random.setstate(state)

    urandom, given_seed = sys.modules[os.name].urandom, random.Random.seed
    vars(os)["urandom"] = vars(random)["_urandom"] = random_bytes
    random.Random.seed = seed  # type: ignore[assignment]
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed(0)
    sys.meta_path.insert(0, KeepDrawsOnImport)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lambda: next_number("<fork>", 1), after_in_child=seed_child)
    if importlib.util.find_spec("numpy"):
        numpy_random = importlib.import_module("numpy.random")
        vars(numpy_random.bit_generator)["randbits"] = lambda bits: entropy(bits)
        numpy_random.seed(0)
    return counts


def set_up_code() -> str:
    """What a notebook runs first, to draw the same numbers as its page."""
    return f"from typing import Any\n\n{inspect.getsource(seed_everything)}\n_ = seed_everything()"
