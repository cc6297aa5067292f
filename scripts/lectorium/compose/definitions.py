"""Finds where the names in some Python are defined among the course's public modules.

It reads the code and runs nothing, so it follows imports, but not the methods of an object.
"""

import ast
import posixpath
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from lectorium.core.code import MAGIC

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Definition(NamedTuple):
    module: str  # its path without ".py" or "/__init__.py"
    name: str = ""  # "mae" or "Model.fit"; empty for the module itself


class Use(NamedTuple):
    line: int  # from 1
    end: int  # of the name in its line, in bytes of UTF-8 as `ast` counts
    text: str
    definition: Definition


Names = MutableMapping[str, Definition | None]  # None for a name that means something else


class Modules:
    def __init__(self, exists: Callable[[str], bool], text_of: Callable[[str], str | None]) -> None:
        """`exists` takes a file or a folder. `text_of` gives None for a file that is not public."""
        self.exists, self.text_of = exists, text_of
        self._names: dict[str, Names] = {}

    def file_of(self, module: str) -> str | None:
        """None unless it is public."""
        file = next(filter(self.exists, (f"{module}/__init__.py", f"{module}.py")), None)
        return file if file and self.text_of(file) is not None else None

    def find(self, dotted: str, folders: Iterable[str]) -> Definition | None:
        for folder in folders:
            module = posixpath.join(folder, *filter(None, dotted.split(".")))
            if self.exists(f"{module}.py") or self.exists(module):
                return Definition(module)
        return None

    def attribute(self, owner: Definition | None, name: str) -> Definition | None:
        if owner is None:
            return None
        names = self.names_in(owner.module)
        if owner.name:
            return names.get(f"{owner.name}.{name}")
        return names[name] if name in names else self.find(name, [owner.module])

    def names_in(self, module: str) -> Names:
        """What a public module has defined or imported once it has run."""
        if module not in self._names:
            names = self._names[module] = {}  # set first, because imports may form a circle
            file = self.file_of(module) or ""
            scope = Scope(self, posixpath.dirname(file), names)
            for node in _statements(parsed(self.text_of(file) or "").body if file else []):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    scope.visit(node)
                names.update({name: Definition(module, name) for name, _ in defined_by(node)})
        return self._names[module]


class Scope(ast.NodeVisitor):
    """Goes through code in the order in which it runs, and gathers its uses of known names."""

    def __init__(self, modules: Modules, folder: str, names: Names) -> None:
        self.modules, self.folder, self.names = modules, folder, names
        self.uses: list[Use] = []

    def read(self, *nodes: ast.AST) -> list[Use]:
        self.uses = []
        with suppress(RecursionError):  # an expression of hundreds of terms ends the links there
            self._visit_all(nodes)
        return self.uses

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            self._note_start(alias, alias.name, module := self._find(alias.name))
            top = alias.name.partition(".")[0]
            self.names[alias.asname or top] = module if alias.asname else self._find(top)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = self._find(node.module or "", node.level)
        self._note_start(node, f"from {'.' * node.level}{node.module}", module, skip=len("from "))
        for alias in node.names:
            if alias.name == "*":
                offered = self.modules.names_in(module.module) if module else {}
                self.names.update({name: to for name, to in offered.items() if name[0] != "_"})
            else:
                definition = self.modules.attribute(module, alias.name)
                self._note_start(alias, alias.name, definition)
                self.names[alias.asname or alias.name] = definition

    def visit_Name(self, node: ast.Name) -> Definition | None:
        if not isinstance(node.ctx, ast.Load):
            self.names[node.id] = None
        return self._note_end(node, node.id, self.names.get(node.id))

    def visit_Attribute(self, node: ast.Attribute) -> Definition | None:
        definition = self.modules.attribute(self.visit(node.value), node.attr)
        return self._note_end(node, node.attr, definition)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all([node.value, *node.targets])

    def generic_visit(self, node: ast.AST) -> None:
        if not isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.Lambda, ast.ClassDef)):
            super().generic_visit(node)
            self.names.update(dict.fromkeys(_bound_by(node)))
            return
        outer = self.names
        own: Names = dict.fromkeys(name for n in ast.walk(node) for name in _bound_by(n))
        self.names = ChainMap(own, outer)
        super().generic_visit(node)
        self.names = outer
        self.names.update(dict.fromkeys(_bound_by(node)))

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _find(self, dotted: str, level: int = 0) -> Definition | None:
        if level:
            return self.modules.find(dotted, [self.folder.rsplit("/", level - 1)[0]])
        # A package's modules do not see each other without its name. A notebook's neighbours do.
        is_package = self.modules.exists(f"{self.folder}/__init__.py")
        return self.modules.find(dotted, [""] if is_package else [self.folder, ""])

    def _note_start(
        self, node: ast.alias | ast.stmt, text: str, definition: Definition | None, skip: int = 0
    ) -> None:
        if definition:
            end = node.col_offset + len(text.encode())
            self.uses.append(Use(node.lineno, end, text[skip:], definition))

    def _note_end(self, node: ast.expr, text: str, to: Definition | None) -> Definition | None:
        if to:
            self.uses.append(Use(node.end_lineno or 0, node.end_col_offset or 0, text, to))
        return to


@lru_cache(maxsize=256)
def parsed(code: str) -> ast.Module:
    """Empty if it is not Python. IPython's own syntax is blanked, so that nothing moves."""

    def blanked(magic: re.Match[str]) -> str:
        start, timed = magic[1] + (magic[2] or "") + "0;", magic[3] or ""
        return start + " " * len(magic[0].encode()[len((start + timed).encode()) :]) + timed

    for text in (code, MAGIC.sub(blanked, code)):
        with suppress(SyntaxError, ValueError, RecursionError):
            return ast.parse(text)
    return ast.Module([], [])


def definitions_in(code: str) -> Iterator[tuple[str, int]]:
    """The names that the code defines outside any function, with their lines."""
    for node in _statements(parsed(code).body):
        yield from defined_by(node)


def defined_by(node: ast.AST) -> Iterator[tuple[str, int]]:
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        yield node.name, node.lineno
    if isinstance(node, ast.ClassDef):
        for inner in _statements(node.body):
            yield from ((f"{node.name}.{name}", line) for name, line in defined_by(inner))
    if isinstance(node, ast.Assign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            yield from ((name, node.lineno) for n in ast.walk(target) for name in _bound_by(n))


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """With those under an `if`, `try` or `with`."""
    for node in nodes:
        yield node
        if isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from _statements(ast.iter_child_nodes(node))


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            return [name]
    return []
