"""What the network chooses: an operation, and what fills its holes. Together they are a tree."""

from dataclasses import dataclass
from typing import Any

from .program_errors import ImpossibleProgram
from .program_items import PICKS
from .program_operations import Slot, find_operation
from .program_primitives import ROUNDINGS, SCALE_SIZES
from .program_tree import SLOT_NAMES, Hole, Node, fill
from .text_groups import GROUPS
from .text_passage import Place, Text
from .text_units import UNITS, conversion

PICK_NAMES = ("direct", *PICKS)
ROW_FILTERS = ("with", "without", "passing")
# A set is chosen token by token, as a whole group, or as a column's cells in some of its rows.
EXTENTS = ("tokens", *GROUPS, *ROW_FILTERS)
# "/million" answers in millions.
SCALES = ("", *(f"/{size}" for size in SCALE_SIZES))


@dataclass(frozen=True)
class RowFilter:
    """Keeps the rows `with` or `without` this cell's text, or whose cell there is `passing` the bounds."""

    relation: str
    cell: Place


@dataclass(frozen=True)
class Operand:
    """One item, a set, or one `pick` from a set. `cue` is where the question names it."""

    items: tuple[Place, ...]
    pick: str = "direct"
    cue: Place | None = None
    rows: RowFilter | None = None


@dataclass(frozen=True)
class Bound:
    """A threshold in the question, for the members of one slot's set or of every set."""

    relation: str
    limit: Place
    slot: int | None = None


@dataclass(frozen=True)
class Program:
    """`spans` are quoted answers, a comparison's options, the items' owners, or the evidence for a yes or no.

    `unit` is where the question names the unit that it wants.
    """

    operation: str
    operands: tuple[Operand, ...] = ()
    spans: tuple[Place, ...] = ()
    bounds: tuple[Bound, ...] = ()
    scale: str = ""
    tally: int = 0
    unit: Place | None = None

    def bounds_of(self, slot: int) -> list[Bound]:
        return [bound for bound in self.bounds if bound.slot in (None, slot)]


def mentioned_scales(passage: Text, question: Text) -> list[str]:
    """No answer is in a scale that nobody mentions, and one that the question names rules out the others."""
    for text in (question, passage):
        if named := [scale for scale in SCALES[1:] if scale[1:] in text.lowered]:
            return ["", *named]
    return [""]


def askable_units(unit: str | None, question: Text) -> list[Place]:
    """Where the question names a unit of the same dimension."""
    dimension = UNITS[unit].dimension if unit else None
    return [
        Place("question", named.start, named.end)
        for named in question.unit_names
        if unit and (UNITS[named.name].dimension == dimension or conversion(unit, named.name))
    ]


def member_kind(slot: Slot, pick: str, tested: str = "word") -> str:
    """What a set's members must be, given its pick and the kind of value that a threshold has `tested`."""
    kinds = (PICKS[pick].kind if pick in PICKS else "word", slot.kind, tested)
    return next((kind for kind in kinds if kind != "word"), "word")


def operand_tree(program: Program, slot: int, is_set: bool) -> Any:
    operand = program.operands[slot]
    if not is_set and operand.pick == "direct":
        if len(operand.items) != 1:
            raise ImpossibleProgram("this operand is one item, or a pick from a set")
        return operand.items[0]
    members: Any = tuple(sorted(set(operand.items)))
    column = (operand.rows.cell,) if operand.rows and operand.rows.relation == "passing" else ()
    if operand.rows and not column:
        members = Node("where", (members, operand.rows.relation, operand.rows.cell))
    for bound in program.bounds_of(slot):
        members = Node("keep", (members, bound.relation, bound.limit, column))
    return members if is_set else Node("pick", (members, operand.pick))


def program_tree(program: Program, question: Text) -> Node:
    operation = find_operation(program.operation)
    if len(program.operands) != len(operation.slots):
        raise ImpossibleProgram(f"{program.operation} takes {len(operation.slots)} operands")

    def filler(hole: Hole) -> Any:
        if hole.name in tuple(SLOT_NAMES):
            slot = SLOT_NAMES.index(hole.name)
            return operand_tree(program, slot, operation.slots[slot].is_set)
        return program.tally if hole.name == "tally" else program.spans

    tree = fill(operation.tree, filler)
    if tree.primitive in ROUNDINGS:  # What is rounded is the amount as it was asked for.
        return Node(tree.primitive, (_as_asked(tree.arguments[0], program, question),))
    return _as_asked(tree, program, question)


def _as_asked(tree: Any, program: Program, question: Text) -> Any:
    """In the question's unit and scale."""
    if program.unit:
        if (unit := question.unit_name_at(program.unit)) is None:
            raise ImpossibleProgram(f"{question.quote(program.unit)!r} is not a unit")
        tree = (
            Node("convert_rate", (tree, unit.name, unit.per))
            if unit.per
            else Node("convert", (tree, unit.name))
        )
    return Node("scale", (tree, program.scale[1:])) if program.scale else tree
