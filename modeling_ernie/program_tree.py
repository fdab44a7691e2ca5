"""Trees of primitives, and the formulas that spell them."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .program_primitives import PRIMITIVES

SLOT_NAMES = "abcde"
# Holes for what is chosen beside the operands. Each has its own head.
QUOTES = ("passage_span", "question_span", "tagged_spans", "options", "evidence", "tally")
_SIGNS = {
    "add": (ast.Add, "+"),
    "subtract": (ast.Sub, "-"),
    "multiply": (ast.Mult, "*"),
    "divide": (ast.Div, "/"),
    "more": (ast.Gt, ">"),
    "at_least": (ast.GtE, ">="),
    "less": (ast.Lt, "<"),
    "at_most": (ast.LtE, "<="),
    "equal": (ast.Eq, "=="),
}
_BY_SIGN = {sign: name for name, (sign, _) in _SIGNS.items()}


@dataclass(frozen=True)
class Hole:
    """What the network fills: one of `SLOT_NAMES` or of `QUOTES`."""

    name: str


@dataclass(frozen=True)
class Node:
    """A primitive and its arguments: nodes, holes or what fills them, whole numbers, or names."""

    primitive: str
    arguments: tuple[Any, ...] = ()


def nodes(tree: Any) -> Iterator[Node]:
    if isinstance(tree, Node):
        yield tree
        for argument in tree.arguments:
            yield from nodes(argument)


def fill(tree: Any, filler: Callable[[Hole], Any]) -> Any:
    if isinstance(tree, Node):
        return Node(tree.primitive, tuple(fill(argument, filler) for argument in tree.arguments))
    return filler(tree) if isinstance(tree, Hole) else tree


def holes(tree: Any) -> Iterator[tuple[Hole, Node, int]]:
    """Each hole from left to right, with the node that it is an argument of, and which."""
    for index, argument in enumerate(tree.arguments):
        if isinstance(argument, Hole):
            yield argument, tree, index
        elif isinstance(argument, Node):
            yield from holes(argument)


def parse_formula(formula: str, macros: Mapping[str, Node]) -> Node:
    """Reads `a * b + c`. A call names a primitive or one of `macros`. Raises `ValueError` on a type error."""
    try:
        tree = _from_syntax(ast.parse(formula.strip(), mode="eval").body, macros)
    except (SyntaxError, RecursionError) as error:
        raise ValueError(f"{formula!r} is no operation or formula") from error
    if not isinstance(tree, Node):
        raise ValueError(f"{formula!r} is no operation or formula")
    for node in nodes(tree):
        _check_types(node)
    return tree


def _from_syntax(syntax: ast.expr, macros: Mapping[str, Node]) -> Any:
    def children(*parts: ast.expr) -> tuple[Any, ...]:
        return tuple(_from_syntax(part, macros) for part in parts)

    match syntax:
        case ast.Name(name) if name in (*SLOT_NAMES, *QUOTES):
            return Hole(name)
        case ast.Constant(int() | str() as constant):
            return constant
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _BY_SIGN:
            return Node(_BY_SIGN[type(sign)], children(left, right))
        case ast.Call(ast.Name(name), arguments, []) if name in PRIMITIVES:
            return Node(name, children(*arguments))
        case ast.Call(ast.Name(name), arguments, []) if name in macros:
            given = dict(zip(SLOT_NAMES, children(*arguments), strict=False))
            if set(given) == {hole.name for hole, _, _ in holes(macros[name])} - set(QUOTES):
                return fill(macros[name], lambda hole: given.get(hole.name, hole))
    raise SyntaxError(ast.unparse(syntax))


def _check_types(node: Node) -> None:
    takes = PRIMITIVES[node.primitive].takes
    if len(takes) != len(node.arguments):
        raise ValueError(f"{node.primitive} takes {len(takes)} arguments")
    for wanted, argument in zip(takes, node.arguments, strict=True):
        if isinstance(argument, Node):
            given = PRIMITIVES[argument.primitive].gives
        else:
            given = {int: "number", str: "name"}.get(type(argument), wanted)
        if given != wanted:
            raise ValueError(f"{node.primitive} takes a {wanted}, not a {given}")


def spell_formula(tree: Any) -> str:
    if not isinstance(tree, Node):
        return tree.name if isinstance(tree, Hole) else repr(tree)
    parts = [spell_formula(argument) for argument in tree.arguments]
    if tree.primitive not in _SIGNS:
        return f"{tree.primitive}({', '.join(parts)})"
    own = PRIMITIVES[tree.primitive].binding
    for index, argument in enumerate(tree.arguments):
        is_infix = isinstance(argument, Node) and argument.primitive in _SIGNS
        if is_infix and PRIMITIVES[argument.primitive].binding < own + index:
            parts[index] = f"({parts[index]})"
    return f" {_SIGNS[tree.primitive][1]} ".join(parts)
