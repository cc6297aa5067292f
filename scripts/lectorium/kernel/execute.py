"""Runs the steps of a page, top to bottom, in one namespace."""

import __future__

import ast
import builtins
import linecache
import re
import symtable
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext, suppress
from functools import cache, partial
from inspect import CO_COROUTINE
from pathlib import Path
from types import ModuleType
from typing import Any

from lectorium.core.checks import digests_of
from lectorium.core.effects import FUNCTIONS, has_effects, names_looked_at
from lectorium.core.program import Job, Step
from lectorium.core.results import Frame, Refusal, StepResult, Trouble, trouble
from lectorium.kernel.downloads import Downloads
from lectorium.kernel.entropy import noting_draws, random_state
from lectorium.kernel.explore import Settings, explore, in_state
from lectorium.kernel.frames import authors_frames, step_file
from lectorium.kernel.magics import as_python
from lectorium.kernel.outputs import Outputs
from lectorium.kernel.tracing import Tracer
from lectorium.kernel.values import check_claim, evaluate_value

FATAL_WARNINGS = {"RuntimeWarning", "ConvergenceWarning", "UndefinedMetricWarning"}
PRINTED_WARNING = re.compile(rf":\d+: ({'|'.join(sorted(FATAL_WARNINGS))}): (.*)")


class Session:
    def __init__(self, job: Job, outputs: Outputs, tracer: Tracer) -> None:
        self.root = Path(job["root"])
        self._where = f"the folder {job['folder']}" if job["folder"] else "the folder of mkdocs.yml"
        self.outputs = outputs
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # and those of `__future__` imports so far
        self.tracer = tracer
        self.take_job(job)
        self.spoilt: set[str] = set()  # names that a failed cell should have set
        self.warned: list[tuple[type[Warning], Trouble]] = []
        self._undo_draws: Callable[[], None] | None = None
        self._settings: Settings | None = None  # of the last cell, if it is an explorer

        self._own_main = sys.modules["__main__"]  # kept alive, because this code runs under it
        page = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(page)
        vars(builtins)["display"] = outputs.display
        warnings.simplefilter("always", append=True)
        vars(warnings)["showwarning"] = self._on_warning
        self._thread_errors: list[BaseException] = []
        threading.excepthook = lambda info: self._thread_errors.append(
            info.exc_value or Exception()
        )

    def take_job(self, job: Job) -> None:
        self.downloads = Downloads(job, self.outputs, self.tracer)

    def run(self, step: Step) -> StepResult:
        file, code = step_file(step["name"]), step["code"]
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        if step["kind"] == "cell":
            self._settings = None
        elif "in_explorer" in step["options"] and not self._settings:
            return {"failed": True}  # as its explorer did
        if self.spoilt and self.spoilt & set(re.findall(r"(?<![.\w])\w+", code)):
            # It would only repeat the first failure in other words.
            self.spoilt |= _assigned_names(code)
            return {"failed": True}
        result: StepResult = {"troubles": [], "warnings": []}
        if self._has_effects(step, result):
            self._keep_draws_as_at_home(step)
        try:
            if step["kind"] == "cell":
                with noting_draws(result) if "notes_draws" in step["options"] else nullcontext():
                    self._run_cell(step, file, result)
            elif self._settings and self._settings.are_used_by(step):
                self._run_in_each_state(step, file, self._settings, result)
            elif step["kind"] == "value":
                result["value"] = self.outputs.scrubbed(evaluate_value(step, file, self.namespace))
            else:
                false = check_claim(code, file, self.namespace)
                result["holds"] = false is None
                result["troubles"] += [false] if false else []
        except BaseException as error:
            result["troubles"].append(self._describe(error))
            result["failed"] = True
            self.spoilt |= _assigned_names(code)
        result["troubles"] += map(self._describe, self._thread_errors)
        self._thread_errors.clear()
        if step["kind"] != "cell" or "failed" in result:
            self.outputs.discard()
        self._settle_warnings(step["options"].get("warns", ""), result)
        with self.tracer.paused():
            result["warnings"] += self.tracer.guard.changes()
            if opened := self.tracer.new_inputs():
                result["opened"] = opened
        return result

    def _run_in_each_state(
        self, step: Step, file: str, settings: Settings, result: StepResult
    ) -> None:
        if step["kind"] == "value":
            values = settings.each(self.namespace, partial(evaluate_value, step, file))
            result["by_state"] = list(map(self.outputs.scrubbed, values))
            result["value"] = result["by_state"][settings.default]
            return
        verdicts = settings.each(self.namespace, partial(check_claim, step["code"], file))
        result["holds"] = not any(verdicts)
        for chosen, false in zip(settings.states, verdicts, strict=True):
            if false:
                false["cause"] += f", {in_state(chosen)}"
                result["troubles"].append(false)
                break

    def _has_effects(self, step: Step, result: StepResult) -> bool:
        if has_effects(step):
            return True
        # `max(rows)` uses up an iterator, and `max` may be the page's own function.
        for name in self.namespace.keys() & (names_looked_at(step["code"]) or ()):
            value = self.namespace[name]
            if isinstance(value, Iterator) or (FUNCTIONS.fullmatch(name) and callable(value)):
                result["had_effects"] = True
        return "had_effects" in result

    def _keep_draws_as_at_home(self, step: Step) -> None:
        """The take-home notebook has no values, claims or downloads, so their draws are undone."""
        if step["kind"] != "cell" or "download" in step["options"]:
            self._undo_draws = self._undo_draws or random_state()
        elif self._undo_draws:
            self._undo_draws()
            self._undo_draws = None

    def _run_cell(self, step: Step, file: str, result: StepResult) -> None:
        options = step["options"]
        expected = options.get("raises", "")
        with ExitStack() as afterwards:
            if download := options.get("download"):
                self.downloads.reserve(download, afterwards)
            try:
                self._execute(step, file, result)
            except BaseException as error:
                if isinstance(error, Refusal) or not _is_named(type(error), expected):
                    raise
                self.outputs.add({"kind": "text", "text": f"{type(error).__name__}: {error}"})
            else:
                if expected:
                    advice = "Remove `raises`, or restore what the cell demonstrates."
                    result["troubles"].append(trouble(f"the cell did not raise {expected}", advice))
            if download:
                self.downloads.publish(download, self.namespace, result)
        result["outputs"] = self.outputs.take(file)
        if check := options.get("check"):
            self._undo_draws = self._undo_draws or random_state()
            result["digests"] = digests_of(check, eval(check, self.namespace))
            self.outputs.discard()

    def _execute(self, step: Step, file: str, result: StepResult) -> None:
        source, tree = as_python(step["code"], file)
        last = None
        if tree.body and isinstance(tree.body[-1], ast.Expr):
            last = tree.body[-1].value
            tree.body.pop()
        self._evaluate(tree, file, "exec")
        if grid := step["options"].get("explore"):
            result["explorer"], self._settings = explore(
                last, grid, file, self.namespace, self.outputs
            )
        elif last:
            value = self._evaluate(ast.Expression(last), file, "eval")
            line = source.split("\n")[(last.end_lineno or 1) - 1].encode()
            if not line[last.end_col_offset :].lstrip(b" )").startswith(b";"):
                self.outputs.show_result(value)

    def _evaluate(self, tree: ast.Module | ast.Expression, file: str, mode: str) -> Any:
        code = compile(tree, file, mode, self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        value = eval(code, self.namespace)
        return _event_loop().run_until_complete(value) if code.co_flags & CO_COROUTINE else value

    def _describe(self, error: BaseException) -> Trouble:
        places: list[tuple[str, int | None]] = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, Refusal):
            return trouble(error.args[0], error.args[1], authors_frames(places, self.root))
        advice = 'Fix the code, or mark the cell raises="{}" if it shows this error on purpose.'
        message = "".join(traceback.format_exception_only(error)).strip()
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            message, advice = f"{type(error).__name__}: {error.msg}", "Fix the code."
            if re.search("utf-8|null bytes", error.msg):
                advice = "Save the module again with the encoding UTF-8."
        elif isinstance(error, FileNotFoundError):
            advice = f"Give the path from {self._where}, where its cells run."
        elif isinstance(error, NameError):
            advice = "Check its spelling, and that a cell above sets it."
        cause, _, more = self.outputs.scrub(message)[:2000].partition("\n")
        frames = authors_frames(places, self.root)
        return trouble(cause, advice.format(type(error).__name__), frames, more.strip())

    def _on_warning(self, message: Warning | str, category: type[Warning], *_: Any) -> None:
        cause = f"{category.__name__}: {self.outputs.scrub(str(message)).strip()}".split("\n")[0]
        if len(self.warned) < 100 and all(cause != seen["cause"] for _, seen in self.warned):
            self.warned.append((category, trouble(cause, "", self._stack())))

    def _stack(self) -> list[Frame]:
        frames = reversed(list(traceback.walk_stack(sys._getframe())))
        with self.tracer.paused():
            return authors_frames(((f.f_code.co_filename, line) for f, line in frames), self.root)

    def _settle_warnings(self, expected: str, result: StepResult) -> None:
        errors = self.outputs.take_errors()
        # The warnings of a page's own subprocesses, as with n_jobs=2, arrive only as text.
        for name, message in sorted(set(PRINTED_WARNING.findall(errors))):
            self._on_warning(message, type(name, (Warning,), {}))
        has_happened = any(_is_named(category, expected) for category, _ in self.warned)
        if expected and not has_happened and "failed" not in result:
            advice = "Remove `warns`, or restore what the cell demonstrates."
            result["troubles"].append(trouble(f"the cell gave no {expected}", advice))
        for category, warning in self.warned:
            if _is_named(category, expected):
                continue
            if any(_is_named(category, name) for name in FATAL_WARNINGS):
                warning["advice"] = (
                    "The result cannot be trusted. Remove the cause, or mark the cell"
                    f' warns="{category.__name__}" if it shows this on purpose.'
                )
                result["troubles"].append(warning)
            else:
                result["warnings"].append(warning)
        self.warned.clear()
        if errors and not PRINTED_WARNING.search(errors):
            cause = "this went to standard error"
            result["warnings"].append(trouble(cause, "", None, errors[-2000:]))


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


def _is_named(kind: type, name: str) -> bool:
    return any(base.__name__ == name.rpartition(".")[2] for base in kind.__mro__)


def _assigned_names(code: str) -> set[str]:
    with suppress(SyntaxError, ValueError):
        symbols = symtable.symtable(code, "", "exec").get_symbols()
        return {name.get_name() for name in symbols if name.is_assigned() or name.is_imported()}
    return set(re.findall(r"\w+", code))
