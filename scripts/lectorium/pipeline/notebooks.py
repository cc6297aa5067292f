"""Decides which take-home notebooks a page has, and which files they carry."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from lectorium.cache.store import digest, key_of
from lectorium.core import limits
from lectorium.core.problems import CourseError, Problem
from lectorium.core.public import PublicFiles
from lectorium.formats.notebook.recipe import Recipe, hidden_need
from lectorium.formats.pdf.plan import Document, Edition, Read
from lectorium.pipeline.page import SitePage

if TYPE_CHECKING:
    from lectorium.pipeline.build import Build

STYLE_FILE = "matplotlibrc"  # read before any page starts, so no trace has it
OPT_OUT = "Or put `notebook: false` in the page's front matter."


def plan_notebooks(
    build: "Build", pages: list[SitePage], edition: Edition, read: Read
) -> Iterator[Document]:
    """The student's notebook of each page with cells, and the solved one if it has exercises."""
    public = PublicFiles(build.settings)
    for page in pages:
        assert page.finished
        recipe = page.finished["recipe"]
        if not (page.meta.get("notebook", True) and recipe["cells"]):
            continue
        kinds = [(False, "", "Notebook"), (True, "-key", "Solved notebook")]
        for solved, suffix, label in kinds[: 1 + page.finished["has_exercises"]]:
            if obstacle := _obstacle(page.path, recipe, solved, public):
                build.notices.append(obstacle)
                break
            make = partial(_notebook, build, page, edition, read, public, solved)
            yield Document(f"{page.place.stem}{suffix}.ipynb", label, page.path, make)


def _obstacle(path: str, recipe: Recipe, solved: bool, public: PublicFiles) -> Problem | None:
    """Why the notebook could not run on what may be published."""
    missing = f"this page has no {'solved ' if solved else ''}notebook, because it"
    if need := hidden_need(recipe["cells"], solved):
        cause = f"{missing} needs `{need[1]}` from this hidden cell"
        return Problem(path, need[0]["line"], cause, f'Give the cell code="fold". {OPT_OUT}')
    if solved:
        return None  # it carries the same files as the student's
    if private := {file: why for file in recipe["files"] if (why := public.why_private(file))}:
        detail = "\n".join(f"{file} {why}" for file, why in private.items())
        cause = f"{missing} uses files that may not be published"
        advice = f"{public.advice(private)}\n{OPT_OUT}"
        return Problem(path, recipe["cells"][0]["line"], cause, advice, detail)
    return None


def _notebook(
    build: "Build",
    page: SitePage,
    edition: Edition,
    read: Read,
    public: PublicFiles,
    solved: bool,
) -> bytes:
    finished = page.finished
    assert finished
    files = _bundled_files(build, page.path, finished["recipe"], public)
    images = [digest(read(image) or b"") for image in finished["images"]]
    contents = {path: digest(content) for path, content in files.items()}
    inputs = (finished["digest"], finished["recipe"], finished["libraries"], contents, images)

    def write() -> bytes:
        from lectorium.formats.notebook.notebook import write_notebook
        from lectorium.formats.notebook.prose import MarkdownWriter

        address = edition.site_url and urljoin(edition.site_url, page.place.url)
        recipe = finished["recipe"]
        writer = MarkdownWriter(page.place, address, read)
        pieces = writer.pieces(finished["bare_html"], recipe["cells"], solved)
        if pieces is None:
            cause = "cannot make a notebook of this page, because a cell is inside raw HTML"
            raise CourseError([Problem(page.path, 1, cause, "Close the tags around the cell.")])
        return write_notebook(page.place.stem, pieces, recipe, files, finished["libraries"] or {})

    kind = "solved-notebook" if solved else "notebook"
    return build.store.remember(page.path, kind, key_of(edition, page.place, inputs), write)


def _bundled_files(
    build: "Build", path: str, recipe: Recipe, public: PublicFiles
) -> dict[str, bytes]:
    root = build.settings.root
    names = [name for name in (*recipe["files"], STYLE_FILE) if (root / name).is_file()]
    names = [name for name in names if not public.why_private(name)]
    if sum((root / name).stat().st_size for name in names) > limits.TAKE_HOME_BYTES:
        cause = f"the notebook would carry more than {limits.TAKE_HOME_BYTES:,} bytes of files"
        advice = f"Use less data. {OPT_OUT}"
        raise CourseError([Problem(path, recipe["cells"][0]["line"], cause, advice)])
    return {name: (root / name).read_bytes() for name in names}
