"""Gives the many spellings of one formula a single form, so that the network has one operation to learn."""

import functools
import itertools
from typing import Any

from ..program_operations import FORMULAS, find_operation
from ..program_tree import QUOTES, SLOT_NAMES, Hole, Node, fill, holes, nodes, spell_formula

_MIRRORED = {"more": "less", "less": "more", "at_least": "at_most", "at_most": "at_least", "equal": "equal"}
_SYMMETRIC = ("gap", "part", "dot", "equal")


def standard_operation(formula: str) -> tuple[str, list[int]]:
    """The operation's name or standard formula, and which of the given operands fills each of its slots."""
    if formula in FORMULAS:
        return formula, list(range(len(find_operation(formula).slots)))
    spelling, order = _standard_spelling(find_operation(formula).tree)
    if spelling not in _named():
        return spelling, order
    name, named_order = _named()[spelling]
    return name, [order[named_order.index(slot)] for slot in range(len(order))]


def mirrored(name: str) -> str | None:
    """The comparison that says the same with its two operands exchanged."""
    tree = find_operation(name).tree
    if tree.primitive not in _MIRRORED or tree.arguments != (Hole("a"), Hole("b")):
        return None
    return standard_operation(spell_formula(Node(_MIRRORED[tree.primitive], tree.arguments)))[0]


@functools.cache
def operand_orders(name: str) -> list[tuple[int, ...]]:
    """The orders in which an operation's operands give the same formula, the written one first."""
    operation = find_operation(name)
    own = _unordered(operation.tree, {})
    return [
        order
        for order in itertools.permutations(range(len(operation.slots)))
        if _unordered(operation.tree, {SLOT_NAMES[slot]: SLOT_NAMES[each] for slot, each in enumerate(order)})
        == own
    ]


def _unordered(tree: Any, renamed: dict[str, str]) -> str:
    """A spelling in which the order of terms, of factors and of a gap's ends does not show."""
    if not isinstance(tree, Node):
        return renamed.get(tree.name, tree.name) if isinstance(tree, Hole) else repr(tree)
    for join, undo in (("add", "subtract"), ("multiply", "divide")):
        if tree.primitive in (join, undo):
            sides = [sorted(_unordered(part, renamed) for part in side) for side in _sides(tree, join, undo)]
            return f"{join}{sides}"
    parts = [_unordered(argument, renamed) for argument in tree.arguments]
    return f"{tree.primitive}{sorted(parts) if tree.primitive in _SYMMETRIC else parts}"


@functools.cache
def _named() -> dict[str, tuple[str, list[int]]]:
    named: dict[str, tuple[str, list[int]]] = {}
    for name in FORMULAS:
        spelling, order = _standard_spelling(find_operation(name).tree)
        named.setdefault(spelling, (name, order))
    return named


def _standard_spelling(tree: Node) -> tuple[str, list[int]]:
    tree = _tidy(tree)
    tree = tree if isinstance(tree, Node) else Node("amount", (tree,))
    names = list(dict.fromkeys(hole.name for hole, _, _ in holes(tree) if hole.name not in QUOTES))
    renamed = fill(
        tree, lambda hole: Hole(SLOT_NAMES[names.index(hole.name)]) if hole.name in names else hole
    )
    return spell_formula(renamed), [SLOT_NAMES.index(name) for name in names]


def _tidy(tree: Any) -> Any:
    if not isinstance(tree, Node):
        return tree
    arguments = tuple(map(_tidy, tree.arguments))
    tree = Node(tree.primitive, arguments)
    first = arguments[0] if arguments else None
    if tree.primitive == "amount":
        return first
    if tree.primitive in ("add", "subtract"):
        return _tidy_sum(*_sides(tree, "add", "subtract"))
    if tree.primitive in ("multiply", "divide"):
        return _tidy_product(*_sides(tree, "multiply", "divide"))
    if tree.primitive == "abs" and isinstance(first, Node) and first.primitive == "subtract":
        return Node("gap", first.arguments)
    if tree.primitive in _MIRRORED and _weight(arguments[1]) < _weight(first):
        return Node(_MIRRORED[tree.primitive], arguments[::-1])
    return tree


def _sides(tree: Any, join: str, undo: str) -> tuple[list[Any], list[Any]]:
    """The terms that are added and subtracted, or the factors above and below the line."""
    if not isinstance(tree, Node) or tree.primitive not in (join, undo):
        return [tree], []
    left, right = (_sides(argument, join, undo) for argument in tree.arguments)
    right = right if tree.primitive == join else right[::-1]
    return left[0] + right[0], left[1] + right[1]


def _weight(tree: Any) -> tuple[int, str]:
    """Compound terms come first and constants last; equals keep the order in which they were written."""
    return (isinstance(tree, int) - len(list(nodes(tree))), spell_formula(fill(tree, lambda _: Hole("a"))))


def _chain(primitive: str, terms: list[Any]) -> Any:
    return functools.reduce(lambda *pair: Node(primitive, pair), sorted(terms, key=_weight))


def _tidy_sum(added: list[Any], subtracted: list[Any]) -> Any:
    if not subtracted:
        return _chain("add", added)
    if added == [100]:
        return Node("remainder", (_chain("add", subtracted),))
    return Node("subtract", (_chain("add", added), _chain("add", subtracted)))


def _tidy_product(above: list[Any], below: list[Any]) -> Any:
    if 100 in above and below and len(above) > 1:
        above.remove(100)
        return Node("percent", (_tidy_product(above, below),))
    if below == [100] and len(above) == 2:
        return Node("part", tuple(above))
    product = _chain("multiply", above)
    return Node("divide", (product, _chain("multiply", below))) if below else product
