"""The lectorium command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import gc
import io
import signal
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

from lectorium.hosts.mkdocs import SETTINGS_FILES

DONE, PROBLEMS, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl+C
    sys.unraisablehook = _repeat_lost_interrupt
    gc.set_threshold(100_000)  # a build makes many objects and few cycles
    parser = _parser()
    arguments = parser.parse_args()
    if arguments.command != "init":
        named = [arguments.config_file] if arguments.config_file else SETTINGS_FILES
        arguments.config_file = next(filter(Path.is_file, map(Path.cwd().joinpath, named)), None)
        if arguments.config_file is None:
            advice = "Run it in a course's folder, or make one with `init`."
            parser.error(f"no {named[0] if len(named) == 1 else 'mkdocs.yml'} here. {advice}")
    status = _run(arguments)
    gc.freeze()  # spares the collection of everything on the way out
    sys.exit(status)


def _repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception raised in a finaliser, even one that was meant to stop us."""
    if not issubclass(lost.exc_type, KeyboardInterrupt):
        sys.__unraisablehook__(lost)
        return
    from _thread import interrupt_main
    from threading import Timer

    Timer(0.05, interrupt_main, [signal.SIGTERM]).start()  # at once, it would be lost in this hook


def _run(arguments: argparse.Namespace) -> int:
    try:
        return int(import_module(f"lectorium.cli.commands.{arguments.command}").run(arguments))
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        print(f"lectorium: {error}\nNothing was published.", file=sys.stderr)
        return PROBLEMS
    except Exception as error:
        from lectorium.cli.console import report
        from lectorium.core.problems import CourseError, UsageError

        if isinstance(error, UsageError):
            print(f"lectorium: {error}", file=sys.stderr)
            return WRONG_USAGE
        if not isinstance(error, CourseError):
            raise
        report(error.problems)
        return PROBLEMS


def _parser() -> argparse.ArgumentParser:
    # To ask for the terminal's width would add a twentieth to a build with nothing to do.
    formatter = partial(argparse.HelpFormatter, width=79)
    parser = argparse.ArgumentParser(
        prog="lectorium",
        description="Builds a course whose results all come from its code.",
        formatter_class=formatter,
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="say why each page runs")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=purpose, description=purpose, formatter_class=formatter
        )
        added.add_argument(
            "-v",
            "--verbose",
            action="store_true",
            default=argparse.SUPPRESS,
            help="say why each page runs",
        )
        if name != "init":
            added.add_argument("-f", "--config-file", metavar="FILE", help="the course's settings")
        return added

    build = command("build", "build the site, with its PDFs and notebooks")
    build.add_argument("--html-only", action="store_true", help="leave out PDFs and notebooks")
    build.add_argument(
        "--instructor", action="store_true", help="with withheld solutions, into site-instructor/"
    )
    build.add_argument("--site-url", metavar="URL", help="where the site will be published")

    serve = command("serve", "preview the site while you edit")
    serve.add_argument("-a", "--address", default="127.0.0.1:8000", metavar="HOST:PORT")
    serve.add_argument("--instructor", action="store_true", help="show withheld solutions too")
    serve.add_argument("-o", "--open", action="store_true", help="open it in a browser")

    check = command("check", "check everything that a pull request must pass")
    check.add_argument(
        "--seeds", type=int, metavar="N", help="instead, try the claims on N other values of SEED"
    )
    check.add_argument(
        "pages", nargs="*", type=Path, metavar="PAGE", help="with --seeds: only these"
    )

    diff = command("diff", "show which published results changed since a git revision")
    diff.add_argument("ref", nargs="?", default="HEAD", metavar="REF", help="by default, HEAD")
    diff.add_argument(
        "-o", "--output", type=Path, default=".cache/diff", metavar="DIR", help="for the reports"
    )
    diff.add_argument(
        "--old-python", metavar="PYTHON", help="that of an environment with REF's libraries"
    )

    exam = command("exam", "make variants of an exam: papers, keys, a marking table, Moodle XML")
    exam.add_argument("page", type=Path, metavar="PAGE", help="such as exams/final.md, or a quiz")
    exam.add_argument("--variants", type=int, required=True, metavar="N", help="how many")
    exam.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="outside the docs and site"
    )
    exam.add_argument("--seed", metavar="TEXT", help="the same text gives the same papers")
    exam.add_argument("--language", metavar="CODE", help="that of a translation, such as uk")

    command("translate", "bring the translation files up to date, and say how much is left")

    new = command("new", "add a topic: a lecture, practice, homework, a quiz and a snippet")
    new.add_argument("name", nargs="+", metavar="NAME", help="the topic's title")

    bring = command("import", "make pages of Quarto, MyST and Jupyter files")
    bring.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    bring.add_argument("--into", metavar="DIR", help="the pages' folder in docs/")

    init = command("init", "start a new course")
    init.add_argument("folder", type=Path, metavar="DIR")

    return parser
