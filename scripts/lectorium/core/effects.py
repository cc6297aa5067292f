"""Tells the values and claims that only look at things from those that may change them."""

import ast
import re
from functools import lru_cache

from lectorium.core.program import Step

FUNCTIONS = re.compile(
    "abs|all|any|bool|float|int|len|list|max|min|range|round|set|sorted|str|sum|zip"
)
METHODS = re.compile(
    "abs|all|allclose|any|argmax|argmin|between|ceil|corr|corrcoef|count|diff|exp|floor|idxmax"
    "|idxmin|isclose|isna|item|items|join|keys|log|log10|log2|lower|max|mean|median|min|notna|nunique"
    "|cdf|count_nonzero|ppf|prod|ptp|sem|sf|to_list|to_numpy|trace"
    "|percentile|quantile|round|sqrt|std|sum|tolist|upper|value_counts|values|var"
)


def has_effects(step: Step) -> bool:
    return step["kind"] == "cell" or names_looked_at(step["code"]) is None


@lru_cache(maxsize=4096)
def names_looked_at(code: str) -> frozenset[str] | None:
    """The names that the code uses, or None if it may do more than look."""
    try:
        nodes = list(ast.walk(ast.parse(code.strip())))
    except (SyntaxError, ValueError):
        return None
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name)) if FUNCTIONS.fullmatch(name):
                pass
            case ast.Call(ast.Attribute(_, name)) if METHODS.fullmatch(name):
                pass
            case ast.Call() | ast.NamedExpr() | ast.keyword("out" | "inplace" | "key"):
                return None
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name))
