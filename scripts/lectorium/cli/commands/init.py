"""lectorium init"""

import json
import re
import sys
from argparse import Namespace
from importlib.metadata import distribution, version
from pathlib import Path

from lectorium.cli.main import DONE
from lectorium.cli.scaffold import STARTER, as_markdown, created, filled
from lectorium.core.problems import UsageError
from lectorium.hosts.mkdocs import SETTINGS_FILES

COURSE = STARTER / "course"
# Kept without their dots, or git and packaging tools would obey them here.
HIDDEN = ("gitignore", "github")
LIBRARIES = ("matplotlib", "numpy", "pandas")
NOT_REACHABLE = (
    "# Lectorium was installed from a place that GitHub cannot reach. Before you publish, name\n"
    "# its repository here instead: lectorium @ git+https://HOST/PATH@COMMIT"
)


def run(arguments: Namespace) -> int:
    folder: Path = arguments.folder.resolve()
    if folder.is_file() or any((folder / name).exists() for name in SETTINGS_FILES):
        raise UsageError(f"{arguments.folder} is a file or a course already. Choose a new folder.")
    title = " ".join(re.sub(r"[-_]", " ", folder.name).split())
    title = "".join(filter(str.isprintable, title[:1].upper() + title[1:])) or "Course"
    source = _own_source()
    is_reachable = re.match(r"(?:\w+\+)?https?:", source or "")
    requirements = [f"{name}=={version(name)}" for name in LIBRARIES]
    # Some versions of pip refuse a name in front of a local repository.
    requirements += [f"lectorium @ {source}"] if is_reachable else [NOT_REACHABLE, source or ""]
    blanks = {
        "title": json.dumps(title, ensure_ascii=False),
        "heading": as_markdown(title),
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "requirements": "\n".join(requirements),
    }
    with created({folder / name: filled(file, blanks) for name, file in _templates().items()}):
        print(f"Made a course in {arguments.folder}. To see it, run `lectorium serve` there.")
    if not is_reachable:
        print("Before you publish it, put Lectorium's git address in its requirements.txt.")
    return DONE


def _templates() -> dict[str, Path]:
    """By their paths in the new course."""
    files = {file.relative_to(COURSE): file for file in sorted(COURSE.rglob("*")) if file.is_file()}
    return {
        f"{'.' if name.parts[0] in HIDDEN else ''}{name}": file
        for name, file in files.items()
        if "__pycache__" not in name.parts  # pip compiles the snippets as it installs them
    }


def _own_source() -> str | None:
    """Where this Lectorium was installed from. It is on no index, so its name will not do."""
    record = distribution("lectorium").read_text("direct_url.json")
    if record is None:
        return None
    origin = json.loads(record)
    if checkout := origin.get("vcs_info"):
        return f"{checkout['vcs']}+{origin['url']}@{checkout['commit_id']}"
    return str(origin["url"])
