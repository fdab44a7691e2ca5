"""Turns written arithmetic into a formula over places in a text."""

import ast
from collections.abc import Callable
from decimal import Decimal

_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_LETTERS = "abcde"
_MOST_OPERATIONS = 4

# Gives the reference to a figure and how it enters a formula ("{}/100" for 0.2 written as 20%), or None.
Locate = Callable[[Decimal], tuple[str, str] | None]


def write_formula(expression: str, locate: Locate, constants: frozenset[int]) -> tuple[str, list[str]]:
    """The formula and its operands. Raises `ValueError` if a figure is neither located nor a constant."""
    operands: list[str] = []

    def spell(node: ast.expr) -> str:
        if isinstance(node, ast.BinOp) and type(node.op) in _SIGNS:
            sides = [spell(node.left), spell(node.right)]
            if isinstance(node.op, ast.Mult):
                # The named operations take the percentage first.
                sides.sort(key=lambda side: side[2:] != "/100)")
            return f"({_SIGNS[type(node.op)].join(sides)})"
        try:
            value = Decimal(ast.unparse(node))
        except ArithmeticError as error:
            raise ValueError(f"{ast.unparse(node)!r} is not a figure") from error
        if (found := locate(value)) is None:
            if value not in constants:
                raise ValueError(f"{value} is not in the text")
            return str(int(value))
        reference, form = found
        if reference not in operands:
            operands.append(reference)
        if len(operands) > len(_LETTERS):
            raise ValueError("the formula has too many operands")
        return form.format(_LETTERS[operands.index(reference)])

    try:
        tree = ast.parse(expression.strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(f"{expression!r} is not arithmetic") from error
    formula = spell(tree)
    if (
        not operands
        or not 0 < sum(isinstance(node, ast.BinOp) for node in ast.walk(tree)) <= _MOST_OPERATIONS
    ):
        raise ValueError("a formula has one to four operations on figures of the text")
    return formula, operands
