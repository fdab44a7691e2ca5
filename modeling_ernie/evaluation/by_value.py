"""A metric that sees signs and values, which DROP's official one does not."""

from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation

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
    if len(prediction) == len(gold) == 1:
        given, wanted = number_of(prediction[0]), number_of(gold[0])
        if given is not None and wanted is not None:
            agrees = float(abs(given - wanted) <= TOLERANCE)
            return agrees, agrees
    return score_answer(prediction, gold) if prediction and gold else (float(not prediction and not gold),) * 2
