"""Builds a course and saves all that it computed: CONFIG CACHE SITE SNAPSHOT [-v].

`diff` runs this as a program, so that the builder may be that of another environment.
"""

import json
import sys
from dataclasses import astuple
from importlib.metadata import distributions
from pathlib import Path

from lectorium.cli.console import set_up_logging
from lectorium.compare.snapshot import FORMAT, Result, Snapshot, library_name, results_of
from lectorium.core.problems import CourseError
from lectorium.core.settings import Options
from lectorium.hosts.mkdocs.drive import run_build
from lectorium.pipeline.build import Request


def _libraries() -> dict[str, str]:
    libraries = {"python": sys.version.split()[0]}
    for library in distributions():
        origin = json.loads(library.read_text("direct_url.json") or "{}")
        commit = origin.get("vcs_info", {}).get("commit_id")
        version = f"{library.version} ({commit[:10]})" if commit else library.version
        libraries.setdefault(library_name(library.metadata["Name"] or ""), version)
    return libraries


def _take(config_file: Path, cache: Path, site: Path) -> Snapshot:
    pages: dict[str, list[Result]] = {}
    request = Request(
        Options(html_only=True, cache=cache),
        on_results=lambda results, document: pages.update(
            {document.path: results_of(results, document)}
        ),
    )
    snapshot = Snapshot(format=FORMAT, pages=pages, problems=[], libraries=_libraries())
    try:
        problems = run_build(config_file, request, site).problems
    except CourseError as error:
        problems, snapshot["pages"] = error.problems, None
    snapshot["problems"] = [astuple(problem) for problem in problems]
    return snapshot


if __name__ == "__main__":
    set_up_logging(verbose="-v" in sys.argv)
    *places, destination = map(Path, sys.argv[1:5])
    destination.write_text(json.dumps(_take(*places)))
