"""The course's settings, free of where they were read from."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lectorium.core import limits


@dataclass(frozen=True)
class Settings:
    root: Path  # the folder of mkdocs.yml
    docs: Path
    file: str = "mkdocs.yml"  # the name of the file that holds these settings
    base: str = "/"  # the site's path on its host
    given: tuple[str, ...] = ()
    typed_numbers: str = "error"
    timeout: float = limits.TIMEOUT
    public: tuple[str, ...] = ()  # the files and folders outside the docs that may be published
    # Whether the site leaves out a file, given its path from the docs folder.
    is_excluded: Callable[[str], bool] = lambda name: False
    directives: tuple[str, ...] = ()  # how the comments begin that are meant for the host

    def path_of(self, name: str) -> str:
        """The path from the root of a file in the docs folder, as problems give it."""
        return os.path.relpath(os.path.join(self.docs, name), self.root).replace(os.sep, "/")


@dataclass(frozen=True)
class Options:
    """How one build is carried out."""

    html_only: bool = False
    preview: bool = False  # shows pages despite problems, and leaves handouts until asked for
    cache: Path | None = None  # instead of the course's own
    site_url: str | None = None  # instead of the one in the settings
    # `check` varies these, which no result may depend on.
    hash_seed: int = 0
    reverse_order: bool = False
    clock_shift: float = 0  # seconds
