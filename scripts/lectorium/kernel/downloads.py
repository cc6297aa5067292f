"""Publishes the file that a cell's `download` names."""

import base64
import io
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from lectorium.cache.project import signature_of
from lectorium.cache.store import key_of, lock
from lectorium.core.program import Job
from lectorium.core.results import Refusal, StepResult
from lectorium.kernel.outputs import Outputs
from lectorium.kernel.processes import TO_REMOVE
from lectorium.kernel.tracing import Tracer


class Downloads:
    def __init__(self, job: Job, outputs: Outputs, tracer: Tracer) -> None:
        self.outputs, self.tracer = outputs, tracer
        self.root, self.locks = Path(job["root"]), Path(job["shared"])
        self.folder = self.root / job["folder"]
        names = (step["options"].get("download") for step in job["steps"])
        self._before = {name: signature_of(self.folder / name) for name in names if name}

    def reserve(self, name: str, afterwards: ExitStack) -> None:
        """Keeps other pages from making the same file, and leaves no new file in the project."""
        file = self.folder / name
        with self.tracer.paused():
            afterwards.enter_context(lock(self.locks / f"{key_of(file.name)}.lock"))
            if not file.exists():
                note = self.tracer.job_folder / TO_REMOVE  # in case this process is killed
                note.write_bytes(os.fsencode(file))
                afterwards.callback(note.unlink)
                afterwards.callback(file.unlink, missing_ok=True)

    def publish(self, name: str, namespace: dict[str, Any], result: StepResult) -> None:
        file = Path(os.path.abspath(self.folder / name))
        for value in namespace.values():
            if isinstance(value, io.IOBase) and not value.closed:
                value.flush()  # a file that the cell forgot to close
        if not file.is_file():
            advice = "Write the file under that path, from the folder in which the cells run."
            raise Refusal(f"the cell did not make {file.name}", advice)
        if not file.resolve().is_relative_to(self.root):
            raise Refusal(f"{file.name} is outside the project", "Copy it into the project.")
        with self.tracer.paused():
            has_changed = self.tracer.is_blind and signature_of(file) != self._before[name]
        if not (has_changed or str(file) in self.tracer.written):
            result["existing_download"] = Path(os.path.relpath(file, self.root)).as_posix()
            self.tracer.depend(f"download:{result['existing_download']}")
        self.outputs.require_room(file.stat().st_size)
        content = base64.b64encode(file.read_bytes()).decode()
        self.outputs.add({"kind": "download", "name": file.name, "base64": content})
