"""Writes programs by quoting the text instead of counting characters."""

import re

from modeling_ernie.program_choices import Operand, Program
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Place, Text


def at(text, words, source="context"):
    """The first whole-word occurrence of `words`, or the n-th for "words#n"."""
    words, _, nth = words.partition("#")
    found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text))
    return Place(source, *found[int(nth or 1) - 1].span())


def operand(context, notation):
    """Reads "a", "a; b" or "largest: a; b"."""
    pick, _, items = notation.rpartition(": ")
    return Operand(tuple(at(context, item) for item in items.split("; ") if item), pick or "direct")


def program(context, operation, *operands, **fields):
    return Program(operation, tuple(operand(context, notation) for notation in operands), **fields)


def run(context, operation, *operands, question="?", **fields):
    return execute(program(context, operation, *operands, **fields), Text(context), Text(question))


def quote(text, mention):
    return text[mention.start : mention.end]
