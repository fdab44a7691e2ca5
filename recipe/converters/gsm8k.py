"""GSM8K's word problems whose steps make one short formula. The last sentence is the question."""

import contextlib
import random
import re
from decimal import Decimal
from pathlib import Path

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Passage, Question
from modeling_ernie.text_passage import Text
from recipe.generators.lines import unmarked
from recipe.label_files import read_json, text_id

from .expressions import write_formula

_STEP = re.compile(r"<<([^=<>]+)=([\d.]+)>>")
_FIGURE = re.compile(r"\d*\.?\d+")
_LAST_SENTENCE = re.compile(r"(?<!Mr\.)(?<!Ms\.)(?<!Dr\.)(?<!Mrs\.)(?<=[.!]) +(?=[A-Z])")
# A constant is believed only where the problem has a word that implies it.
_CONSTANTS = {
    2: "twice|half|double|pair|both|round trip",
    3: "thrice|triple|third",
    4: "quarter|fourth|quadruple",
    7: "week",
    12: "year|dozen|feet|foot",
    24: "day",
    52: "year",
    60: "hour|minute",
    100: "percent|%|cent",
}


def read_gsm8k(path: Path, rng: random.Random) -> list[Passage]:
    """`rng` is unused: it gives every converter the same signature."""
    passages = []
    for row in read_json(Path(path)):
        *told, asked = _LAST_SENTENCE.split(unmarked(row["question"]))
        context = Text(" ".join(told))
        with contextlib.suppress(ValueError, ArithmeticError):
            question = _question(asked, row["answer"], context)
            passages.append(Passage(f"gsm8k-{text_id(context.string)}", context.string, (question,)))
    return passages


def _expression(solution: str) -> str:
    """The last step, with each earlier result replaced once by the step that gave it."""
    results: dict[Decimal, str] = {}

    def expanded(figure: re.Match[str]) -> str:
        return results.pop(Decimal(figure[0]), None) or used.get(Decimal(figure[0]), figure[0])

    used: dict[Decimal, str] = {}
    for step, result in _STEP.findall(solution):
        if not _FIGURE.fullmatch(step):
            written = f"({_FIGURE.sub(expanded, step)})"
            results[Decimal(result)] = used[Decimal(result)] = written
    if len(results) != 1:
        raise ValueError("the steps do not lead to one result")
    return next(iter(results.values()))


def _question(asked: str, solution: str, context: Text) -> Question:
    numbers = [(f"@{number.start}:{number.end}", number) for number in context.numbers]
    numbers += [(f"?@{number.start}:{number.end}", number) for number in Text(asked).numbers]
    if not context.numbers or any(
        Decimal(result) == number.value for _, result in _STEP.findall(solution)[:-1] for _, number in numbers
    ):
        raise ValueError("a step's result could be taken for a number of the text")

    def locate(value: Decimal) -> tuple[str, str] | None:
        found = [(reference, "{}") for reference, number in numbers if number.value == value]
        shares = (
            reference
            for reference, number in numbers
            if number.unit == "percent" and number.value == 100 * value
        )
        found = found or [(reference, "({}/100)") for reference in shares if value < 1]
        if found[1:]:
            raise ValueError(f"{value} stands twice")
        return found[0] if found else None

    problem = f"{context.string} {asked}".lower()
    constants = frozenset(value for value, words in _CONSTANTS.items() if re.search(words, problem))
    formula, operands = write_formula(_expression(solution), locate, constants)
    answer = solution.rpartition("#### ")[2]
    return parse_question(" | ".join([asked, formula, *operands, f"-> {answer}"]), context)
