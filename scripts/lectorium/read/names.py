"""Which cells need names from cells that a take-home notebook leaves out.

Hidden cells are in no notebook, and solutions are not in the student's.
"""

import ast
import builtins
import re
import symtable
import warnings
from functools import lru_cache
from typing import NamedTuple

from lectorium.core.code import MAGIC
from lectorium.core.page import Page
from lectorium.core.problems import Problem

MUTATES = re.compile(
    r"(?:partial_)?fit\w*|append|extend|insert|update|add|remove|pop|clear|sort|reverse|fill"
    r"|set(?!_index|_axis)\w*|seed|shuffle|execute\w*|chdir"
)
DRAWS = re.compile(r"rand\w*|\w*normal|uniform|integers|choices?|permut\w+|binomial|poisson|gauss")
WRITES = re.compile(r"open|to_\w+|save\w*|dump|write\w*|connect")
ANY_NAME = "*"  # what `from module import *` sets


class Names(NamedTuple):
    used: set[str]  # before the cell sets them
    bound: set[str]
    changed: set[str]  # objects that it changes in place
    drawn_from: set[str]
    files: set[str]  # that it may write
    strings: set[str]
    imported: set[str]


def link_cells(page: Page) -> None:
    """Fills in each cell's `needs`, and reports what a student could not do."""
    cells = page.cells
    if not any(cell.in_solution or cell.is_hidden for cell in cells):
        return
    setters: dict[str, list[int]] = {}  # the cells that a name's present value comes from
    modules: set[str] = set()
    writers: dict[str, int] = {}
    for index, cell in enumerate(cells):
        names = names_in(cell.code)
        checked = names_in(cell.options.check).used
        for name in sorted(names.used | (checked - names.bound)):
            star = [] if hasattr(builtins, name) else setters.get(ANY_NAME, [])
            for source in setters.get(name, star):
                cell.needs.setdefault(source, []).append(name)
        for file in sorted(names.strings.intersection(writers)):
            cell.needs.setdefault(writers[file], []).append(file)
        # A solution's draws are the student's to make, but nobody can make a hidden cell's.
        modules |= names.imported
        changed = names.changed | names.drawn_from if cell.is_hidden else names.changed - modules
        for name in changed:
            setters.setdefault(name, []).append(index)
        for name in names.bound:
            if not (name in names.imported and name in setters and cell.in_solution):
                setters[name] = [index]
        if cell.in_solution or cell.is_hidden:
            writers |= dict.fromkeys(names.files, index)
        if cell.in_solution:  # a student imports what their own answer needs
            for source, needed in list(cell.needs.items()):
                if cells[source].in_solution and not cells[source].is_hidden:
                    needed[:] = sorted(set(needed) - names_in(cells[source].code).imported)
        if checked and not any(cells[at].in_solution for n in checked for at in setters.get(n, [])):
            advice = "Name a variable or call a function that the solution defines."
            page.report(cell.line, "this check would pass before the student has answered", advice)


def unasked_names(page: Page) -> list[Problem]:
    """Names that a cell takes from a solution, though no exercise asks the student for them."""
    cells, problems = page.cells, []
    asked = {name for cell in cells for name in names_in(cell.options.check).used}
    asked.update(re.findall(r"`([\w./-]+)[`(]", page.skeleton))
    for cell in (cell for cell in cells if cell.is_in_notebook and not cell.in_solution):
        for source, names in cell.needs.items():
            for name in set(names) - asked if cells[source].in_solution else ():
                cause = f"this cell needs `{name}` from the solution at line {cells[source].line}"
                advice = (
                    "The student's notebook has no solutions. Set it outside the solution,"
                    f" or ask for `{name}` in the question."
                )
                problems.append(Problem(page.path, cell.line, cause, advice))
    return problems


@lru_cache(maxsize=1024)
def names_in(code: str) -> Names:
    names = Names(set(), set(), set(), set(), set(), set(), set())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            for statement in _statements(code):
                _read_statement(statement, names)
        except (SyntaxError, ValueError, RecursionError):
            pass  # the run reports it
    return names


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except SyntaxError:
        python = MAGIC.sub(lambda line: f"{line[1]}{line[2] or ''}{line[3] or 'None'}", code)
        return ast.parse(python).body


def _read_statement(statement: ast.stmt, names: Names) -> None:
    table = symtable.symtable(ast.unparse(statement), "", "exec")
    nodes = list(ast.walk(statement))
    in_comprehensions = {
        name.id
        for node in nodes
        if isinstance(node, ast.comprehension)
        for name in ast.walk(node.target)
        if isinstance(name, ast.Name)
    }
    symbols = [
        symbol for symbol in table.get_symbols() if symbol.get_name() not in in_comprehensions
    ]
    bound = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    used = {s.get_name() for s in symbols if s.is_referenced()} | _globals_within(table)
    if hasattr(statement, "body"):  # a loop or a function uses what it has set itself
        used -= bound
    updated = (node.target for node in nodes if isinstance(node, ast.AugAssign))
    used |= bound & set().union(*map(_root, updated))
    names.used.update(used - names.bound)
    names.bound.update(bound)
    names.imported.update(s.get_name() for s in symbols if s.is_imported())
    names.strings.update(_strings(statement))
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return
    for node in nodes:
        match node:
            case ast.alias(name="*"):
                names.bound.add(ANY_NAME)
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                names.changed.update(_root(node))
            case ast.Call(func=ast.Attribute(attr=method) | ast.Name(id=method)):
                owner = _root(node.func) if isinstance(node.func, ast.Attribute) else set()
                in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
                names.changed.update(owner if in_place or MUTATES.fullmatch(method) else ())
                names.drawn_from.update(owner if DRAWS.fullmatch(method) else ())
                if WRITES.fullmatch(method):
                    names.files.update(
                        text for text in _strings(node) if re.search(r"\.\w+$", text)
                    )


def _globals_within(table: symtable.SymbolTable) -> set[str]:
    return {
        name
        for child in table.get_children()
        for name in _globals_within(child)
        | {symbol.get_name() for symbol in child.get_symbols() if symbol.is_global()}
    }


def _root(node: ast.expr) -> set[str]:
    """The `a` of `a.b[c].d`, if the expression starts from a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _strings(tree: ast.AST) -> set[str]:
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}
