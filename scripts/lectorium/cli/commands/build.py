"""lectorium build"""

import os
import sys
import time
from argparse import Namespace
from pathlib import Path

from lectorium.cache.environment import environment_key
from lectorium.cache.project import Project, scan
from lectorium.cache.stamp import save_stamp, warnings_if_current
from lectorium.cache.store import CACHE, Store, key_of
from lectorium.cli.main import DONE, PROBLEMS


def run(arguments: Namespace) -> int:
    root = arguments.config_file.parent.resolve()
    project, store = Project(root), Store(root / CACHE)
    environment = environment_key()
    asked = key_of(environment, arguments.html_only, arguments.site_url, arguments.instructor)
    warnings = warnings_if_current(store, project, asked)
    if warnings is None:
        return _build(arguments, project, store, environment, asked)
    for warning in warnings:
        print(warning, file=sys.stderr)
    print("The site is up to date.")
    return DONE


def _build(
    arguments: Namespace, project: Project, store: Store, environment: str, asked: str
) -> int:
    from lectorium.run.head_start import head_start

    began = time.monotonic()
    with head_start(project, store) as pool:
        # Imported only now, so that MkDocs loads on one core and the pages' libraries on another.
        from lectorium.cli.console import as_warning, report, set_up_logging
        from lectorium.core.problems import counted
        from lectorium.core.settings import Options
        from lectorium.hosts.mkdocs.drive import run_build
        from lectorium.pipeline.build import Request

        set_up_logging(arguments.verbose)
        options = Options(
            html_only=arguments.html_only,
            site_url=arguments.site_url,
            instructor=arguments.instructor,
        )
        request = Request(options, pool, project, environment)
        build = run_build(arguments.config_file, request)
    report(build.problems, build.warnings)
    if build.problems:
        print("The site was left as it was.", file=sys.stderr)
        return PROBLEMS

    project, site = build.project, build.staging.site
    is_settled = scan(project.root, project.skipped) == project.files
    if build.is_repeatable and is_settled:
        warnings = [as_warning(warning) for warning in build.warnings]
        save_stamp(store, project, asked, site, build.dependencies, warnings)
    pages, ran = len(build.site.pages), len(build.runner.started)
    print(
        f"Built {Path(os.path.relpath(site))}: {counted(pages, 'page')},"
        f" {ran} run, in {time.monotonic() - began:.1f} s."
    )
    return DONE
