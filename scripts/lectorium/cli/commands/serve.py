"""lectorium serve"""

import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from lectorium.cache.environment import environment_key
from lectorium.cli.console import report, set_up_logging
from lectorium.cli.main import DONE
from lectorium.cli.preview.server import PreviewServer
from lectorium.cli.preview.watch import Watcher
from lectorium.core.problems import CourseError, Problem, UsageError
from lectorium.core.settings import Options
from lectorium.hosts.mkdocs.drive import run_build
from lectorium.pipeline.build import Entry, Request, Superseded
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
        print(f"Serving on http://{host or '127.0.0.1'}:{server.server_port}/", flush=True)
        with server, closing(Pool()) as pool:
            try:
                _keep_building(arguments.config_file, server, pool)
            except KeyboardInterrupt:
                return DONE
    print("A library or the builder changed, so the preview starts again.", flush=True)
    return _restart()


def _restart() -> int:
    command = [sys.executable, *sys.orig_argv[1:]]
    if os.name == "posix":
        os.execv(sys.executable, command)
    # On Windows execv hands the console back to the shell while the new process still runs.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the child's to handle
    return subprocess.call(command)


def _keep_building(config_file: Path, server: PreviewServer, pool: Pool) -> None:
    """Returns when Python, a library or the builder has changed, which takes a fresh process."""
    watcher, environment = Watcher(config_file.parent.resolve()), environment_key()
    preload_likely(pool, watcher.look())
    pages: dict[str, Entry] = {}
    while environment_key() == environment:
        began = time.monotonic()
        request = Request(
            Options(preview=True),
            pool,
            watcher.look(),
            pages,
            watcher.sources_changed,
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
            pages = build.entries
            watcher.built(build)
        report(problems, warnings)
        print(f"Refreshed in {time.monotonic() - began:.2f} s.", flush=True)
        gc.collect()
        watcher.wait()
