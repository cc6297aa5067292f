"""lectorium serve"""

import gc
import sys
import tempfile
import threading
import time
import traceback
import webbrowser
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path

from lectorium.cache.environment import environment_key
from lectorium.cli.console import report, set_up_logging
from lectorium.cli.main import DONE
from lectorium.cli.preview.server import PreviewServer
from lectorium.cli.preview.watch import Watcher
from lectorium.core.problems import CourseError, Problem, UsageError, counted
from lectorium.core.process import replace_process
from lectorium.core.settings import Options
from lectorium.hosts.mkdocs.drive import run_build
from lectorium.pipeline.build import Build, Request
from lectorium.pipeline.progress import show_progress
from lectorium.pipeline.site import Superseded
from lectorium.run.head_start import preload_likely
from lectorium.run.pool import Pool


def run(arguments: Namespace) -> int:
    set_up_logging(arguments.verbose)
    host, _, port = arguments.address.rpartition(":")
    with tempfile.TemporaryDirectory(prefix="lectorium-") as folder:
        try:
            server = PreviewServer(
                host.strip("[]") or "127.0.0.1", int(port), Path(folder, "site").resolve()
            )
        except (OSError, ValueError, OverflowError) as error:
            advice = "Choose another address with -a HOST:PORT."
            raise UsageError(f"cannot serve on {arguments.address}: {error}\n{advice}") from None
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://{host or '127.0.0.1'}:{server.server_port}/"
        print(f"Serving on {address}", flush=True)
        if arguments.open:
            webbrowser.open(address)
        with server, closing(Pool()) as pool:
            try:
                options = Options(preview=True, instructor=arguments.instructor)
                _keep_building(arguments.config_file, options, server, pool)
            except KeyboardInterrupt:
                return DONE
    print("A library or the builder changed, so the preview starts again.", flush=True)
    replace_process([sys.executable, *sys.orig_argv[1:]])


def _keep_building(config_file: Path, options: Options, server: PreviewServer, pool: Pool) -> None:
    """Returns when Python, a library or the builder has changed, which takes a fresh process."""
    watcher, environment = Watcher(config_file.parent.resolve()), environment_key()
    preload_likely(pool, watcher.look())
    shown: Build | None = None
    while environment_key() == environment:
        began = time.monotonic()
        server.tell("Building…")
        request = Request(
            options,
            pool,
            watcher.look(),
            environment,
            shown,
            on_progress=partial(_tell_progress, server),
            is_superseded=watcher.sources_changed,
            publishing=server.moving_to,
        )
        warnings: list[Problem] = []
        try:
            build = run_build(config_file, request, server.site)
        except Superseded:
            continue
        except CourseError as error:
            problems = error.problems
            server.show(problems)
        except Exception as error:  # another plugin's fault, or ours: the server goes on
            traceback.print_exc()
            problems = [
                Problem(config_file.name, 1, f"the build failed: {error!r}", "See the console.")
            ]
            server.show(problems)
        else:
            problems, warnings = build.problems, build.warnings
            shown = build
            watcher.built(build)
        report(problems, warnings)
        print(f"Refreshed in {time.monotonic() - began:.2f} s.", flush=True)
        gc.collect()
        watcher.wait()


def _tell_progress(server: PreviewServer, done: int, total: int) -> None:
    show_progress(done, total)
    server.tell(f"Building: {done} of {counted(total, 'page')} run")
