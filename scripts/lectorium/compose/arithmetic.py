"""Works out the arithmetic that a text shows, such as the left side of 507 + 145 = 652."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, product

GROUP = r"\{([^{}]*)\}"
SPELLINGS = {
    r"\\(?:left|right|[,;! ])|\\?[%$]|&|(?<=\d)(?:,|\{,\})(?=\d{3}(?!\d))": "",
    r"(?<=\d)(?:,|\{,\})(?=\d)": ".",
    r"\\times|\\cdot|[×·]": "*",
    r"\\div|÷": "/",
    "−": "-",
    rf"\\[dt]?frac{GROUP}{GROUP}": r"((\1)/(\2))",
    rf"(?<![A-Za-z])e\^{GROUP}": r"exp(\1)",
    r"\\(?=exp|sqrt|log|ln)": "",
    r"\^": "**",
    r"\{": "(",
    r"\}": ")",
    r"\s+": " ",
}
EQUALS = re.compile(r"(?:=|≈|\\approx)[\s&\\$]*[-−]?\Z")
ARITHMETIC = re.compile(r"(?:[\d.+*/() -]|exp|sqrt|log|ln)*")
OPERAND = re.compile(r"(\d*\.\d+|\d+)")
OPERATIONS: dict[object, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "log": math.log,
    "ln": math.log,
}
MOST_READINGS = 100


def results_of(before: str, unrounded: Callable[[str], list[float]]) -> Iterator[float]:
    """What the arithmetic comes to, if the text ends with some and an equals sign.

    `unrounded` gives the values that an operand may stand for: none if nothing supports it.
    """
    if not (equals := EQUALS.search(before)):
        return
    text = before[: equals.start()]
    for written, meant in SPELLINGS.items():
        text = re.sub(written, meant, text)
    expression = ARITHMETIC.findall(text)[-2:][0].rpartition(". ")[2].strip()
    while expression.count("(") > expression.count(")"):
        expression = expression.partition("(")[2].strip()
    pieces = OPERAND.split(expression)
    operands = pieces[1::2]
    # Single digits are never checked, so 3/4 = 0.75 would rest on nothing.
    if all(len(operand) == 1 for operand in operands):
        return
    for values in islice(product(*map(unrounded, operands)), MOST_READINGS):
        pieces[1::2] = map(repr, values)
        with suppress(SyntaxError, ArithmeticError, ValueError):
            tree = ast.parse(re.sub(r"(?<=[\d)]) ?\(", "*(", "".join(pieces)), mode="eval").body
            if not isinstance(tree, ast.Constant):
                yield _value(tree)


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(number)):
            return number
        case ast.BinOp(left, sign, right) if type(sign) in OPERATIONS:
            return OPERATIONS[type(sign)](_value(left), _value(right))
        case ast.UnaryOp(ast.USub(), operand):
            return OPERATIONS[ast.USub](_value(operand))
        case ast.Call(ast.Name(name), [argument]) if name in OPERATIONS:
            return OPERATIONS[name](_value(argument))
    raise ValueError("not arithmetic")
