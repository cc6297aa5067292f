"""Sets up the environment if needed, then runs a command. Needs only Python 3.11 or newer.

python scripts/dev.py build | serve | check | diff | new ...   the lectorium command
python scripts/dev.py test [PYTEST ARGUMENTS]                   ruff, mypy, import-linter and pytest
python scripts/dev.py bench [OPTIONS]                           the benchmark
python scripts/dev.py run PROGRAM ...                           any program of the environment
python scripts/dev.py lock                                      recompile both lock files (uv)
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
# Before Python 3.12, shutil.which adds no ".exe" to a path.
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))
FOR_BUILDING = "requirements.txt"
FOR_TESTING = "tests/requirements.txt"  # the same versions, and the test tools
TEST_TOOLS = ("lint-imports", "mypy", "pytest", "ruff")
# "fewest" gives every Python the same libraries where it can, and so the same results.
COMPILE = (
    "uv pip compile pyproject.toml --universal --python-version 3.11"
    " --fork-strategy fewest --no-header --no-annotate --quiet"
)


def run(*command: str, is_last: bool = False) -> None:
    """Runs a command in the project's folder, and exits with its status if it fails."""
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    program = shutil.which(command[0], path=path)
    if program is None:
        sys.exit(f"{command[0]} is not installed.")
    environment = os.environ | {"PATH": path}
    if is_last and os.name == "posix":  # becomes the command, so that signals reach it
        os.chdir(ROOT)
        os.execve(program, [program, *command[1:]], environment)
    process = subprocess.Popen([program, *command[1:]], cwd=ROOT, env=environment)
    while process.returncode is None:
        try:
            process.wait()
        except KeyboardInterrupt:
            continue  # the command got Ctrl+C too, and is cleaning up
    if process.returncode:
        sys.exit(process.returncode)


def digest(lock_file: str) -> str:
    # The folder counts, because an environment stops working when it is moved.
    names = (lock_file, FOR_BUILDING, "pyproject.toml", "scripts/web_fonts.py")
    inputs = [os.fsencode(ROOT), *((ROOT / name).read_bytes() for name in names)]
    return hashlib.sha256(b"".join(inputs)).hexdigest()


def set_up(lock_file: str) -> None:
    """Makes .venv from a lock file. One that has the test tools also serves for building."""
    stamp = VENV / "set-up-from"
    if stamp.exists() and stamp.read_text() in (digest(lock_file), digest(FOR_TESTING)):
        return
    print(f"Setting up .venv from {lock_file}; this happens once.", file=sys.stderr)
    if shutil.which("uv"):
        run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, str(VENV))
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", PYTHON]
    else:
        run(sys.executable, "-m", "venv", "--clear", str(VENV))
        install = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run(*install, "--requirement", lock_file)
    run(*install, "--no-deps", "--editable", ".")
    stamp.write_text(digest(lock_file))


def lock(options: list[str]) -> None:
    run(*COMPILE.split(), "--all-extras", "-o", FOR_TESTING, *options)
    run(*COMPILE.split(), "--extra", "course", "-c", FOR_TESTING, "-o", FOR_BUILDING)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Lectorium needs Python 3.11 or newer.")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        sys.exit(0 if arguments else 2)
    command, *rest = arguments
    if command == "lock":
        return lock(rest)
    is_testing = command == "test" or (command == "run" and any(t in rest for t in TEST_TOOLS))
    set_up(FOR_TESTING if is_testing else FOR_BUILDING)
    if command == "test":
        run("ruff", "check", ".")
        run("ruff", "format", "--check", ".")
        run("mypy")
        run("lint-imports", "--no-cache")
        run("pytest", *(rest or ["--numprocesses", "auto", "--dist", "loadgroup"]))
    elif command == "bench":
        run(PYTHON, "-m", "benchmark", *rest)
    elif command == "run" and rest:
        run(*rest, is_last=True)
    else:
        run("lectorium", *arguments, is_last=True)


if __name__ == "__main__":
    main(sys.argv[1:])
