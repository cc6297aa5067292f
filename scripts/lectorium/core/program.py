"""The steps that a page asks to run, and the job that its process is given."""

import re
from collections import Counter
from typing import Literal, TypedDict
from zlib import crc32

from lectorium.core.page import Cell, Claim, Page, Value

RUN_OPTIONS = ("raises", "warns", "explore", "download", "check")
CHECKPOINT_SOCKET = "checkpoints"  # beside the jobs' folders
# Code that looks as if it writes files. It decides only what is waited for and what is backed up.
MAY_WRITE = re.compile(
    r"""(?im)write|sink_|save|dump|copy_?(?:file|2)|to_(?!numpy|frame|list|dict|num|date|str)\w+\("""
    r"""|["'][wax]b?\+?["']|\b(?:insert|update|delete|create|drop|alter|copy)\s|subprocess|system\("""
    r"|^\s*(?:!|%%)"
)


class Step(TypedDict):
    name: str  # made from its code, so the same wherever it stands
    kind: Literal["cell", "value", "claim"]
    code: str
    options: dict[str, str]  # only those that change what happens


class Job(TypedDict):
    root: str
    folder: str  # where the page runs, from the root
    steps: list[Step]
    first: int  # the step to begin with; a checkpoint has run those before it
    enough: (
        int  # the results of the steps from here on are known, unless an earlier one has effects
    )
    checkpoint_after: (
        int | None
    )  # the steps after which to leave one for sure; None for none at all
    elapsed: float  # seconds that the steps before the first took
    imports: list[str]
    timeout: float
    clock_shift: float
    shared: str  # a folder that all pages of the build share


def program_of(page: Page) -> list[tuple[str, Step]]:
    """Each step with its part's token. Prose, captions and line numbers are no part of it."""
    program: list[tuple[str, Step]] = []
    has_checks = any(cell.options.check for cell in page.cells)
    namesakes: Counter[int] = Counter()

    def add(token: str, kind: Literal["cell", "value", "claim"], code: str, **options: str) -> None:
        namesakes[checksum := crc32(code.encode(errors="replace"))] += 1
        name = f"{checksum:x}_{namesakes[checksum]}".removesuffix("_1")
        program.append((token, Step(name=name, kind=kind, code=code, options=options)))

    caption_end = -1  # the last part in the caption of the latest explorer
    for index, (token, part) in enumerate(page.tokens()):
        place = {"in_explorer": "yes"} if index <= caption_end else {}
        if isinstance(part, Cell):
            caption_end = index + part.caption_parts if part.options.explore else -1
            given = {name: value for name in RUN_OPTIONS if (value := getattr(part.options, name))}
            given |= {"notes_draws": "yes"} if has_checks else {}
            add(token, "cell", part.code, **given)
        elif isinstance(part, Value) and part.constant is None:
            form = {"conversion": part.conversion, "format": part.format}
            add(token, "value", part.expression, **form, **place)
        elif isinstance(part, Claim):
            add(token, "claim", part.statement, **place)
    return program
