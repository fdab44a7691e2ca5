"""A metric that sees signs and values, which DROP's official one does not."""

from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation

from ..data.answer_cells import written_number
from .official import score_answer

# Two roundings to two decimals can differ by this much.
TOLERANCE = Decimal("0.011")


def plain_number(text: str) -> Decimal | None:
    try:
        value = Decimal(text.replace(",", ""))
    except InvalidOperation:
        return None
    return value if value.is_finite() else None


def score_by_value(
    prediction: Sequence[str], gold: Sequence[str], number_of: Callable[[str], Decimal | None] = plain_number
) -> tuple[float, float]:
    """Exact match and F1. Two numbers agree or they do not; anything else is scored officially."""
    given, wanted = ([number_of(span) for span in spans] for spans in (prediction, gold))
    if all(value is None for value in given) or all(value is None for value in wanted):
        return score_answer(prediction, gold)

    def named(spans: Sequence[str], values: Sequence[Decimal | None]) -> list[str]:
        """Each number as one word, which it shares only with the numbers that agree with it."""
        return [
            span if value is None else f"value{_closest(value, wanted)}"
            for span, value in zip(spans, values, strict=True)
        ]

    return score_answer(named(prediction, given), named(gold, wanted))


def score_as_written(prediction: Sequence[str], gold: Sequence[str]) -> tuple[float, float]:
    """The metric for people's own tables, where "$1.2 million" is 1200000."""
    return score_by_value(prediction, gold, written_number)


def _closest(value: Decimal, wanted: Sequence[Decimal | None]) -> int | None:
    """The index of the nearest wanted number that agrees with the value."""
    gaps = [
        (abs(value - other), index)
        for index, other in enumerate(wanted)
        if other is not None and value * other >= 0
    ]
    return min(gaps)[1] if gaps and min(gaps)[0] <= TOLERANCE else None
