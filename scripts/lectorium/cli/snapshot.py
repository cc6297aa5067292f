"""Builds a course and saves all that it computed: CONFIG CACHE SITE SNAPSHOT [-v].

`diff` runs this as a program, so that the builder may be that of another environment.
"""

import json
import sys
from dataclasses import astuple
from importlib.metadata import distributions
from pathlib import Path
from textwrap import shorten

from lectorium.cli.console import set_up_logging
from lectorium.compare.snapshot import FORMAT, Result, Snapshot, library_name, results_of
from lectorium.core.locale import Locale
from lectorium.core.problems import CourseError
from lectorium.core.settings import Options
from lectorium.hosts.mkdocs.drive import run_build
from lectorium.pipeline.build import Request
from lectorium.pipeline.site import Site
from lectorium.translate import po
from lectorium.translate.document import Translator


def _libraries() -> dict[str, str]:
    libraries = {"python": sys.version.split()[0]}
    for library in distributions():
        origin = json.loads(library.read_text("direct_url.json") or "{}")
        commit = origin.get("vcs_info", {}).get("commit_id")
        version = f"{library.version} ({commit[:10]})" if commit else library.version
        libraries.setdefault(library_name(library.metadata["Name"] or ""), version)
    return libraries


def _outdated(site: Site) -> dict[str, str]:
    """The translations whose English has left their page: file and text, to file and line."""
    settings, outdated = site.settings, {}
    for page, finished in site.finished() if settings.languages else []:
        finder = Translator({}, Locale())
        finder.document(finished.document)
        for path in (po.po_path(settings, language, page.path) for language in settings.languages):
            for key, found in po.read_translations(
                path, po.content_of(settings.root, path)
            ).items():
                if key not in finder.messages:
                    outdated[f"{path}: {key[1]}"] = f"{path}:{found.line}: {shorten(key[1], 60)}"
    return outdated


def _take(config_file: Path, cache: Path, site: Path) -> Snapshot:
    pages: dict[str, list[Result]] = {}
    request = Request(
        Options(html_only=True, editions=False, instructor=True, cache=cache),
        on_results=lambda results, document: pages.update(
            {document.path: results_of(results, document)}
        ),
    )
    snapshot = Snapshot(format=FORMAT, pages=pages, problems=[], libraries=_libraries())
    try:
        build = run_build(config_file, request, site)
        problems, snapshot["outdated"] = build.problems, _outdated(build.site)
    except CourseError as error:
        problems, snapshot["pages"] = error.problems, None
    snapshot["problems"] = [astuple(problem) for problem in problems]
    return snapshot


if __name__ == "__main__":
    set_up_logging(verbose="-v" in sys.argv)
    *places, destination = map(Path, sys.argv[1:5])
    destination.write_text(json.dumps(_take(*places)))
