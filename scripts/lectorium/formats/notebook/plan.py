"""Decides which take-home notebooks a page has, and which files they carry."""

from collections.abc import Iterator
from functools import cache, partial
from hashlib import sha256

from lectorium.core import limits
from lectorium.core.document import CodeCell, Document
from lectorium.core.edition import Edition, OutputFile
from lectorium.core.problems import CourseError, Problem
from lectorium.core.public import PublicFiles

STYLE_FILE = "matplotlibrc"  # read before any page starts, so no trace has it
OPT_OUT = "Or put `notebook: false` in the page's front matter."


def output_files(edition: Edition) -> Iterator[OutputFile]:
    """The student's notebook of each page with cells, and the solved one if it has exercises."""
    public, gettext = PublicFiles(edition.settings), edition.locale.gettext
    kinds = [(False, "", gettext("Notebook")), (True, "-key", gettext("Solved notebook"))]
    for document in edition.documents:
        if not (document.metadata.get("notebook", True) and document.cells):
            continue
        for solved, suffix, label in kinds[: 1 + document.has_solutions]:
            if obstacle := _obstacle(document, solved, public):
                edition.warn(obstacle)
                break
            yield _notebook(
                f"{document.place.stem}{suffix}.ipynb", label, document, edition, public, solved
            )


def _notebook(
    path: str, label: str, document: Document, edition: Edition, public: PublicFiles, solved: bool
) -> OutputFile:
    files = cache(partial(_bundled_files, document, public))

    def make() -> bytes:
        from lectorium.formats.notebook.notebook import write_notebook

        return write_notebook(document, edition, files(), solved)

    def inputs() -> object:
        return {name: sha256(content).hexdigest() for name, content in files().items()}

    return OutputFile(path, label, [document], make, rank=2, inputs=inputs)


def _obstacle(document: Document, solved: bool, public: PublicFiles) -> Problem | None:
    """Why the notebook could not run on what may be published."""
    missing = f"this page has no {'solved ' if solved else ''}notebook, because it"
    if need := _hidden_need(document.cells, solved):
        cause = f"{missing} needs `{need[1]}` from this hidden cell"
        return Problem(
            document.path, need[0]["line"], cause, f'Give the cell code="fold". {OPT_OUT}'
        )
    if solved:
        return None  # it carries the same files as the student's
    if private := {file: why for file in document.files_read if (why := public.why_private(file))}:
        detail = "\n".join(f"{file} {why}" for file, why in private.items())
        cause = f"{missing} uses files that may not be published"
        advice = f"{public.advice(private)}\n{OPT_OUT}"
        return Problem(document.path, document.cells[0]["line"], cause, advice, detail)
    return None


def _hidden_need(cells: list[CodeCell], solved: bool) -> tuple[CodeCell, str] | None:
    """A hidden cell that the notebook could not run without, and a name that it needs from it."""
    for cell in cells:
        if (cell["code"] and (solved or not cell["in_solution"])) or (cell["check"] and not solved):
            for source, names in cell["needs"]:
                if cells[source]["is_hidden"] and (solved or not cells[source]["in_solution"]):
                    return cells[source], names[0]
    return None


def _bundled_files(document: Document, public: PublicFiles) -> dict[str, bytes]:
    root = public.settings.root
    names = [name for name in (*document.files_read, STYLE_FILE) if (root / name).is_file()]
    names = [name for name in names if not public.why_private(name)]
    if sum((root / name).stat().st_size for name in names) > limits.TAKE_HOME_BYTES:
        cause = f"the notebook would carry more than {limits.TAKE_HOME_BYTES:,} bytes of files"
        advice = f"Use less data. {OPT_OUT}"
        raise CourseError([Problem(document.path, document.cells[0]["line"], cause, advice)])
    return {name: (root / name).read_bytes() for name in names}
