"""lectorium diff"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from lectorium.cache.store import CACHE, Store, digest
from lectorium.cli.console import as_plain_log
from lectorium.cli.main import DONE, PROBLEMS
from lectorium.cli.repository import Repository
from lectorium.compare import libraries
from lectorium.compare.changes import Comparison, compare
from lectorium.compare.html_report import html
from lectorium.compare.snapshot import FORMAT, Snapshot
from lectorium.compare.text_report import markdown, summary
from lectorium.core.problems import UsageError
from lectorium.hosts.mkdocs import SETTINGS_FILES

SIGNATURE = b"\n<!-- lectorium diff "


def run(arguments: Namespace) -> int:
    folder: Path = arguments.output
    reports = {folder / "report.md": markdown, folder / "report.html": html}
    is_ours = folder.resolve().is_relative_to(Path(CACHE).parent.resolve())
    if taken := [str(file) for file in reports if not (is_ours or _is_replaceable(file))]:
        advice = "Choose another folder with --output."
        raise UsageError(f"this would overwrite your {' and '.join(taken)}. {advice}")
    with tempfile.TemporaryDirectory(prefix="lectorium-") as scratch:
        comparison = _compare(arguments, Path(scratch).resolve())
    folder.mkdir(parents=True, exist_ok=True)
    for file, text_of in reports.items():
        content = text_of(comparison).encode(errors="replace")
        file.write_bytes(content + SIGNATURE + f"{digest(content)} -->\n".encode())
    print(as_plain_log(summary(comparison)))
    print(f"The reports are {folder / 'report.html'} and {folder / 'report.md'}.")
    return PROBLEMS if comparison.new_problems else DONE


def _is_replaceable(file: Path) -> bool:
    """True if the file is absent, or is a report that nobody has edited since it was written."""
    if not file.is_file():
        return not os.path.lexists(file)
    content, _, signed = file.read_bytes().rpartition(SIGNATURE)
    return signed == f"{digest(content)} -->\n".encode()


def _compare(arguments: Namespace, scratch: Path) -> Comparison:
    root, config_name = arguments.config_file.parent.resolve(), arguments.config_file.name
    old_python = shutil.which(arguments.old_python or sys.executable)
    if old_python is None:
        raise UsageError(f"{arguments.old_python} is not a program. Name an environment's Python.")
    repository = Repository(root)
    commit = repository.commit(arguments.ref)
    old_top, new_top = scratch / "old", scratch / "new"
    repository.copy_commit(commit, old_top)
    repository.copy_working_tree(new_top)

    # On the same libraries the sides share a cache, so an unchanged page runs at most once.
    cache, own = scratch / "cache", Store(root / CACHE)
    old_cache = scratch / "old-cache" if arguments.old_python else cache
    if own.folder.exists():
        with own.locked():
            for copy in {cache, old_cache}:
                shutil.copytree(own.folder, copy, ignore=shutil.ignore_patterns("lock"))
    old_files = (old_top / repository.course / name for name in (config_name, *SETTINGS_FILES))
    old_config = next(filter(Path.is_file, old_files), None)
    old_python = os.path.abspath(old_python)  # not resolved: that would leave its environment
    old = _snapshot(old_python, old_config, old_cache, arguments) if old_config else None
    new = _snapshot(sys.executable, new_top / repository.course / config_name, cache, arguments)

    name = commit[:10] if commit.startswith(arguments.ref) else f"{arguments.ref} ({commit[:10]})"
    if old is None:  # the course is younger than the revision
        return compare(name, {**new, "pages": {}, "problems": []}, new)
    comparison = compare(name, old, new)
    had = old["libraries"], new["libraries"]
    asked = [libraries.requirements_of(top, repository.course) for top in (old_top, new_top)]
    comparison.libraries = libraries.differences(*had)
    comparison.cautions += libraries.cautions((asked[0], asked[1]), had)
    return comparison


def _snapshot(python: str, config_file: Path, cache: Path, arguments: Namespace) -> Snapshot:
    with tempfile.TemporaryDirectory(dir=cache.parent) as folder:
        site, file = Path(folder, "site"), Path(folder, "snapshot.json")
        # -P keeps the course's own modules from hiding the builder's libraries.
        command = [python, "-P", "-m", "lectorium.cli.snapshot"]
        command += [*map(str, (config_file, cache, site, file)), *["-v"] * arguments.verbose]
        subprocess.run(command, cwd=config_file.parent)
        snapshot: Snapshot | None = json.loads(file.read_bytes()) if file.exists() else None
    if snapshot is None or snapshot["format"] != FORMAT:
        advice = "Its environment needs the course's libraries and a Lectorium as new as this one."
        raise UsageError(f"{python} could not compute the course's results. {advice}")
    return snapshot
