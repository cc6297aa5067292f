"""The steps that a page asks to run, and their results put back on the page's lines."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal
from zlib import crc32

from lectorium.core.numbers import Scalar, scalar_text, words
from lectorium.core.page import Cell, Claim, Origin, Page, Value
from lectorium.core.problems import Problem
from lectorium.core.results import Frame, Output, Run, Step, StepResult, Trouble

RUN_OPTIONS = ("raises", "warns", "explore", "download", "check")


def program_of(page: Page) -> list[tuple[str, Step]]:
    """Each step with its part's token. Prose, captions and line numbers are no part of it."""
    program: list[tuple[str, Step]] = []
    namesakes: Counter[int] = Counter()

    def add(token: str, kind: Literal["cell", "value", "claim"], code: str, **options: str) -> None:
        namesakes[checksum := crc32(code.encode(errors="replace"))] += 1
        name = f"{checksum:x}_{namesakes[checksum]}".removesuffix("_1")
        program.append((token, Step(name=name, kind=kind, code=code, options=options)))

    for token, part in page.tokens():
        if isinstance(part, Cell):
            given = {name: value for name in RUN_OPTIONS if (value := getattr(part.options, name))}
            add(token, "cell", part.code, **given)
        elif isinstance(part, Value) and part.constant is None:
            add(token, "value", part.expression, conversion=part.conversion, format=part.format)
        elif isinstance(part, Claim):
            add(token, "claim", part.statement)
    return program


@dataclass
class Results:
    """A page's results by token, which is all that rendering needs."""

    page: Page
    run: Run
    by_token: dict[str, StepResult] = field(init=False)

    def __post_init__(self) -> None:
        self._tokens = {step["name"]: token for token, step in program_of(self.page)}
        self.by_token = dict(zip(self._tokens.values(), self.run["steps"], strict=False))
        for token, result in self.by_token.items():
            part = self.page.part(token)
            if isinstance(part, Cell) and part.options.output == "hide" and "outputs" in result:
                self.by_token[token] = result = result.copy()
                result["outputs"] = [out for out in result["outputs"] if out["kind"] == "download"]
                result.pop("explorer", None)

    def value_of(self, token: str) -> Scalar | None:
        """A value's result, or None if it could not be computed."""
        value = self.page.part(token)
        assert isinstance(value, Value)
        if value.constant is not None:
            return words(value.constant)
        return self.by_token.get(token, {}).get("value")

    def text_of(self, token: str) -> str | None:
        value = self.value_of(token)
        return None if value is None else scalar_text(value)

    def outputs_of(self, token: str) -> list[Output]:
        return self.by_token.get(token, {}).get("outputs", [])

    def default_state(self, token: str) -> list[Output]:
        """What a cell's explorer shows first, if it has one."""
        explorer = self.by_token.get(token, {}).get("explorer")
        if explorer is None:
            return []
        position = 0
        for control in explorer["controls"]:
            position = position * len(control["labels"]) + control["default"]
        return explorer["states"][position]

    def problems(self) -> list[Problem]:
        steps = self.by_token.items()
        return [self.problem(at, t) for at, step in steps for t in step.get("troubles", [])]

    def warnings(self) -> list[Problem]:
        steps = self.by_token.items()
        return [self.problem(at, t) for at, step in steps for t in step.get("warnings", [])]

    def problem(self, token: str, trouble: Trouble) -> Problem:
        part = self.page.part(token)
        places = [self._place(frame, token) for frame in trouble["frames"]]
        own = Origin(self.page.path, part.line)
        if not places or places[0][0].path != own.path:
            places.insert(0, (own, ""))
        detail = [f"{at.path}:{at.line}: {code}".rstrip(": ") for at, code in places]
        if len(places) == 1:
            detail = [places[0][1]] if isinstance(part, Cell) else []
        if isinstance(part, Claim):
            detail.append(f'"{part.paragraph}"')
        detail.append(trouble["detail"])
        text = "\n".join(filter(None, detail))
        return Problem(*places[-1][0], trouble["cause"], trouble["advice"], text)

    def _place(self, frame: Frame, token: str) -> tuple[Origin, str]:
        if "path" in frame:
            return Origin(frame["path"], frame["line"]), frame.get("code", "")
        part = self.page.part(self._tokens.get(frame["step"], token))
        if not isinstance(part, Cell) or not part.origins:
            return Origin(self.page.path, part.line), ""
        index = min(frame["line"], len(part.origins)) - 1
        return part.origins[index], part.code.split("\n")[index].strip()
