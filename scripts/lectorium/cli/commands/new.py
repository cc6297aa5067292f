"""lectorium new"""

import json
import keyword
import os
import re
import unicodedata
from argparse import Namespace
from pathlib import Path

from lectorium.cli.main import DONE
from lectorium.cli.scaffold import STARTER, as_markdown, created, filled, replace_text
from lectorium.core.problems import UsageError
from lectorium.hosts.mkdocs.drive import read_config
from lectorium.hosts.mkdocs.navigation import with_topic
from lectorium.read.typed_numbers import TypedNumbers

DECK = "slides.md"  # the lecture links to it, so it is not in the navigation
PAGES = ("index.md", "practice.py", "homework.md", "quiz.md")
NUMBERED = re.compile(r"(\d{1,3})([-_])(.+)")
LONGEST_NAME = 60  # characters, so that a PDF's name fits in the 255 bytes that a disk allows
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # Windows has no files of these names


def run(arguments: Namespace) -> int:
    config_file: Path = arguments.config_file
    config = read_config(config_file)
    docs, snippets = Path(config.docs_dir), config_file.parent / "snippets"
    folders = sorted(path.name for path in docs.iterdir() if any(path.glob("*.md")))
    numbered = {found[0]: found for found in map(NUMBERED.fullmatch, folders) if found}
    name = " ".join(unicodedata.normalize("NFC", " ".join(arguments.name)).split())

    number, prefix = None, ""
    if last := max(numbered.values(), key=lambda found: int(found[1]), default=None):
        number = int(last[1]) + 1
        prefix = f"{number:0{len(last[1])}}{last[2]}"
        name = re.sub(rf"^0*{number}(?:\. |-)", "", name)  # the author numbered it too
    slug = _slug(name)
    same = [folder for folder, found in numbered.items() if found[3] == slug]
    same += [path.name for path in docs.iterdir() if path.stem == prefix + slug]
    if same:
        raise UsageError(f"{os.path.relpath(docs / same[0])} exists already. Choose another name.")
    module = slug.replace("-", "_")
    if keyword.iskeyword(module) or not module.isidentifier() or (snippets / module).is_dir():
        module = f"topic_{module}"

    title = name[0].upper() + name[1:] if name.split()[0].islower() else name
    pages = [f"{prefix}{slug}/{page}" for page in PAGES]
    blanks = _blanks(title, name, module)
    files = {docs / page: filled(_template(Path(page).name), blanks) for page in pages}
    files[docs / f"{prefix}{slug}" / DECK] = filled(_template(DECK), blanks)
    files[snippets / f"{module}.py"] = filled(_template("snippet.py"), blanks)
    topics = list(numbered) or [name for name in folders if any((docs / name).glob("quiz.*"))]
    settings = with_topic(config_file.read_bytes().decode(), title, number, pages, topics)
    with created(files):
        if settings:
            replace_text(config_file.resolve(), settings)

    print(f"Added {title}:", *(os.path.relpath(file) for file in files), sep="\n    ")
    if config.nav is not None and settings is None:
        print(f"Add the pages to `nav` yourself: no place was found in {config_file.name}.")
    return DONE


def _slug(name: str) -> str:
    """The name as a folder's. With underscores for its hyphens, it can end a module's name too."""
    plain = re.sub("['’ʼ]", "", unicodedata.normalize("NFKC", name).lower())
    slug = "-".join(
        "".join(c if f"a{c}".isidentifier() and c != "_" else " " for c in plain).split()
    )
    if not (slug and name.isprintable()):
        raise UsageError("a topic's name needs a letter or a digit, and no control characters.")
    if len(name) > LONGEST_NAME or DEVICES.fullmatch(slug):
        advice = f"Use at most {LONGEST_NAME} characters, and no name of a Windows device."
        raise UsageError(f"files cannot be named after `{name}`. {advice}")
    return slug


def _blanks(title: str, name: str, module: str) -> dict[str, str]:
    # A number in the title is no result.
    typed = TypedNumbers([]).find(f"Quiz: {as_markdown(name)}", in_formula=False)
    given = sorted({number[0] for number in typed})
    front = ["---", f"given: {json.dumps(given, ensure_ascii=False)}", "---"] if given else []
    return {
        "title": as_markdown(title),
        "name": as_markdown(name),
        "module": module,
        "front_matter": "".join(f"{line}\n" for line in front),
        "commented_front_matter": "".join(f"# {line}\n" for line in front),
    }


def _template(name: str) -> Path:
    return STARTER / "topic" / f"{name}.in"
