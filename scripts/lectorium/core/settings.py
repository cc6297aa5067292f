"""The course's settings, free of where they were read from."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from lectorium.core import limits
from lectorium.core.problems import Problem, line_of

INSTRUCTORS_SITE = "site-instructor"
SOLUTIONS = ("shown", "withheld")
TYPED_NUMBERS = ("error", "checked", "warn", "off", False)  # YAML reads a bare `off` as false


@dataclass(frozen=True)
class Settings:
    root: Path  # the course's folder, in which the settings file lies
    docs: Path
    file: str = ""  # that file's name
    text: str = ""  # and its text
    title: str = ""
    description: str = ""
    author: str = ""
    site_url: str = ""  # empty if the course has no address
    language: str = "en"
    languages: tuple[str, ...] = ()  # of its other editions
    is_translation: bool = False  # of an edition in another language
    paper: str = "a4"
    numbering: str = "page"  # or "topic"
    glossary: str = ""  # its path from the docs folder
    bibliography: tuple[str, ...] = ()  # BibTeX files, by their paths from the root
    citation_style: str = "chicago-author-date"  # or the path of a CSL file
    macros: Mapping[str, str] = field(default_factory=dict)  # the LaTeX that each name stands for
    given: tuple[str, ...] = ()
    typed_numbers: str = "error"
    solutions: str = "shown"
    timeout: float = limits.TIMEOUT
    public: tuple[str, ...] = ()  # the files and folders outside the docs that may be published
    # Whether the site leaves out a file, given its path from the docs folder.
    is_excluded: Callable[[str], bool] = lambda name: False
    directives: tuple[str, ...] = ()  # how the comments begin that are meant for the host

    @property
    def base(self) -> str:
        """The site's path on its server."""
        return urlsplit(self.site_url or "/").path

    def problem(self, written: str, cause: str, advice: str) -> Problem:
        """A problem on the line of the settings file that has the text `written`."""
        return Problem(self.file, line_of(self.text, written), cause, advice)

    def path_of(self, name: str) -> str:
        """The path from the root of a file in the docs folder, as problems give it."""
        return _path_of(self.root, self.docs, name)


@cache  # each refresh of the preview asks several times for every page
def _path_of(root: Path, docs: Path, name: str) -> str:
    return os.path.relpath(os.path.join(docs, name), root).replace(os.sep, "/")


@dataclass(frozen=True)
class Options:
    """How one build is carried out."""

    html_only: bool = False
    preview: bool = False  # shows pages despite problems, and leaves handouts until asked for
    instructor: bool = False  # withholds no solution
    editions: bool = True  # false leaves the other languages out
    cache: Path | None = None  # instead of the course's own
    site_url: str | None = None  # instead of the one in the settings
    # `check` varies these, which no result may depend on.
    hash_seed: int = 0
    reverse_order: bool = False
    clock_shift: float = 0  # seconds
