"""Adds our steps to the Markdown conversion of the page that MkDocs is working on."""

from markdown import Extension, Markdown

from lectorium.compose.exercises import Exercises
from lectorium.compose.glossary import TermLinks


class PageExtension(Extension):
    def __init__(self) -> None:
        super().__init__()
        self.exercises = Exercises()
        self.term_links: TermLinks | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        # Questions are rebuilt before inline markup (20) is read, and terms are linked after it,
        # but before smarty (6) curls their apostrophes.
        md.treeprocessors.register(self.exercises, "lectorium_exercises", 30)
        if self.term_links:
            md.treeprocessors.register(self.term_links, "lectorium_terms", 6.5)
