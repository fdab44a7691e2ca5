"""Finds the arithmetic on a report's figures that gives a gold answer."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from modeling_ernie.data.records import Question
from modeling_ernie.data.references import resolve
from modeling_ernie.text_passage import Text
from recipe.generators.lines import first_verified, with_cues
from recipe.generators.wording import at

from .expressions import write_formula
from .matching import stems
from .reports import Figure, cues_of

_TOLERANCE = 0.0101
_BEST_FITTING = 9
_LONGEST_SUBSET = 4
_CONSTANTS = frozenset({1, 2, 3, 4, 5, 12, 100})
_PERCENT = r"percent|%|proportion|portion|rate|growth|margin|return"
_CHANGE = r"chang|increas|decreas|grow|declin|differen|more|less|higher|lower|varia|reduc|drop|rise|exceed"
# An operation, the words that must be in the question, and its value. The first that fits is preferred.
_PAIRS: tuple[tuple[str, str, Callable[[float, float], float]], ...] = (
    ("difference", r"differen|how m\w+ .*(more|less|higher|lower)|exceed", lambda a, b: abs(a - b)),
    ("change", _CHANGE, lambda a, b: b - a),
    ("difference", r"decreas|declin|reduc|drop", lambda a, b: abs(a - b)),
    ("percent_change", _PERCENT, lambda a, b: 100 * (b - a) / abs(a)),
    ("percent_decrease", r"decreas|declin|reduc|drop", lambda a, b: 100 * (a - b) / abs(a)),
    ("share", _PERCENT + "|ratio", lambda a, b: 100 * a / b),
    ("ratio", r"ratio|proportion|times|per |average|over", lambda a, b: a / b),
    ("product", r"value|cost|total|amount", lambda a, b: a * b),
)
_OVER_TIME = ("change", "percent_change", "percent_decrease")
_SYMMETRIC = ("difference", "sum", "sum_three", "product")


@dataclass(frozen=True)
class _Candidate:
    operation: str
    operands: tuple[tuple[Figure, ...], ...]
    value: float

    @property
    def figures(self) -> frozenset[Figure]:
        return frozenset(itertools.chain(*self.operands))


def _lines(figures: Sequence[Figure], part: str) -> list[list[Figure]]:
    lines = defaultdict(list)
    for figure in figures:
        if figure.row is not None:
            lines[getattr(figure, part)].append(figure)
    return list(lines.values())


def _sets(figures: Sequence[Figure], asked: frozenset[str]) -> list[tuple[Figure, ...]]:
    """Parts of a row, stretches of a column, and any few of the figures that fit the question best."""
    best = sorted(figures, key=lambda figure: -figure.fit(asked))[:_BEST_FITTING]
    sets: list[tuple[Figure, ...]] = []
    for pool in (*_lines(figures, "row"), sorted(best, key=lambda figure: figure.place)):
        sets += [
            each for size in range(2, _LONGEST_SUBSET + 1) for each in itertools.combinations(pool, size)
        ]
        sets.append(tuple(pool))
    for column in _lines(figures, "column"):
        sets += itertools.combinations(column, 2)
        sets += [
            tuple(column[start : end + 1]) for start, end in itertools.combinations(range(len(column)), 2)
        ]
    return [each for each in dict.fromkeys(sets) if len(each) > 1]


def _total(figures: Sequence[Figure]) -> float:
    return float(sum(figure.printed for figure in figures))


def _candidates(question: str, figures: Sequence[Figure]) -> Iterator[_Candidate]:
    asked = stems(question)
    sets = _sets(figures, asked)
    pairs = [pair for pair in sets if len(pair) == 2]
    if re.search(r"average|mean", question):
        yield from (_Candidate("average", (each,), _total(each) / len(each)) for each in sets)
        if re.search(_CHANGE, question):
            yield from _between_averages(
                [pair for pair in pairs if pair[0].row == pair[1].row and pair[0].label_fit(asked)],
                "differen" in question,
            )
    for operation, words, compute in _PAIRS:
        for one, other in (*pairs, *(pair[::-1] for pair in pairs)) if re.search(words, question) else ():
            runs_backwards = operation in _OVER_TIME and one.row is not None and one.year > other.year > ""
            if 0 != one.printed != other.printed != 0 and not runs_backwards:
                yield _Candidate(
                    operation, ((one,), (other,)), compute(float(one.printed), float(other.printed))
                )
    is_sum = re.search(r"total|sum|combined|together|both| and ", question) and not re.search(
        _CHANGE, question
    )
    for each in sets if is_sum or re.search(r"sum of|total (in|de)crease", question) else ():
        name = {2: "sum", 3: "sum_three"}.get(len(each), "total")
        yield _Candidate(
            name, (each,) if name == "total" else tuple((figure,) for figure in each), _total(each)
        )


def _between_averages(pairs: Sequence[tuple[Figure, ...]], is_unsigned: bool) -> Iterator[_Candidate]:
    for one, other in itertools.permutations(pairs, 2):
        if one[0].row == other[0].row or [each.column for each in one] == [each.column for each in other]:
            value = (_total(one) - _total(other)) / 2
            formula = "abs(average(a)-average(b))" if is_unsigned and value > 0 else "average(a)-average(b)"
            yield _Candidate(formula, (one, other), value)


def search_arithmetic(
    question: str, answer: float, figures: Sequence[Figure], context: Text
) -> Question | None:
    """The program whose figures the question names best; None if other figures would do as well."""
    asked = stems(question)
    fits = {figure: figure.fit(asked) for figure in figures}

    def fit(candidate: _Candidate) -> float:
        return round(sum(fits[figure] for figure in candidate.figures) / len(candidate.figures), 6)

    named = [figure for figure in figures if fits[figure]]
    found = [each for each in _candidates(question.lower(), named) if abs(each.value - answer) < _TOLERANCE]
    if not found:
        return None
    best = max(found, key=fit)
    is_tied = any(fit(each) == fit(best) and each.figures != best.figures for each in found)
    # A small answer is easily met by chance, so its figures must be among those named best.
    least_fit = max(fits.values()) * (0.7 if abs(answer) < 10 else 0.35)
    if is_tied or fit(best) < least_fit:
        return None
    operands = best.operands
    cues = cues_of([operand[0] for operand in operands], question) if len(operands) > 1 else {}
    if best.operation in _SYMMETRIC:
        operands = tuple(sorted(operands, key=lambda operand: cues.get(operand[0].place) or operand[0].place))
    fields = [at(*(figure.place for figure in operand)) for operand in operands]
    verified = _verified(question, [best.operation], fields, answer, context)
    return verified and with_cues(verified, cues)


def follow_derivation(
    question: str, answer: float, derivation: str, figures: Sequence[Figure], context: Text
) -> Question | None:
    """A named operation on the derivation's figures if one fits, or else the derivation as a formula."""
    written = {Decimal(figure) for figure in re.findall(r"\d*\.?\d+", derivation)}
    used = [figure for figure in figures if abs(figure.printed) in written]
    if found := search_arithmetic(question, answer, used, context):
        return found
    asked = stems(question)

    def locate(value: Decimal) -> tuple[str, str] | None:
        equal = [figure for figure in used if figure.printed == value and value not in _CONSTANTS]
        return (at(max(equal, key=lambda figure: figure.fit(asked)).place), "{}") if equal else None

    try:
        formula, operands = write_formula(derivation, locate, _CONSTANTS)
    except ValueError:
        return None
    formulas = [formula, f"100*{formula}"]
    if formula in ("((a-b)/b)", "((a/b)-1)", "(((a-b)/b)*100)"):
        formulas, operands = ["percent_change"], operands[::-1]
    # The sources write some averages and sums with a stray constant added.
    is_sound = not re.search(r"\+\d|\d\+", formula.replace("1+", ""))
    return _verified(question, formulas, operands, answer, context) if is_sound else None


def _verified(
    question: str, formulas: list[str], operands: list[str], answer: float, context: Text
) -> Question | None:
    """The answer is in the scale that the question asks for, if it asks for one."""
    numbers = [context.number_at(resolve(each.split("; ")[0], context)) for each in operands]
    if len({number.scale for number in numbers if number}) > 1 and any(
        number and number.unit == "percent" for number in numbers
    ):
        return None
    scales = [f" in {scale}" for scale in re.findall(r"\bin (thousand|million|billion)", question)] + [""]
    heads = (formula + scale for formula in formulas for scale in scales)
    return first_verified(
        (" | ".join([question, head, *operands, f"-> {answer}"]) for head in heads), context
    )
