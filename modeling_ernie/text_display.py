"""Write a quantity as a person would."""

from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

from .text_number_words import EXACT, SCALES
from .text_units import UNITS, is_currency, plural

# "$1.234 million" still reads at a glance; with more decimals the plain figure is clearer.
MAX_SCALED_DECIMALS = 3
_WRITTEN_IN_FULL = frozenset({"inch", "foot", "yard", "mile", "tonne", "litre", "gallon", "quart"})
_RATE_NAMES = {("mile", "hour"): "mph", ("nautical_mile", "hour"): "knot"}


def display_quantity(value: Decimal, unit: str = "") -> str:
    """Write a value with its unit, a key of UNITS or "": "$72.5 million", "4.54 kg". No digit is lost."""
    if unit and unit not in UNITS:
        raise ValueError(f"{unit!r} is not the name of a unit.")
    sign, size = "-" if value < 0 else "", EXACT.normalize(Decimal(value).copy_abs())
    if not unit:
        return sign + _figures(size)
    known = UNITS["USD" if unit == "dollar" else unit]
    if known.dimension == "temperature":
        return f"{sign}{size:,f}°{unit[0].upper()}"
    if is_currency(known.name):
        symbol = known.symbols[0]
        return f"{sign}{symbol}{' ' * symbol.isalpha()}{_figures(size, is_money=True)}"
    if unit == "percent":
        return f"{sign}{size:,f}%"
    return f"{sign}{_figures(size)} {unit_word(unit, size != 1)}"


def unit_word(unit: str, is_plural: bool) -> str:
    """What follows the figure: "kg", "miles"."""
    known = UNITS[unit]
    if known.symbols and known.dimension not in ("time", "money", "percent") and unit not in _WRITTEN_IN_FULL:
        return known.symbols[0]
    return plural(known.words[0]) if is_plural else known.words[0]


def display_sum(value: Decimal, unit: str) -> str:
    """Write a computed amount as it would be paid: to the cent, and 7,644 pence as £76.44."""
    if unit == "penny" and abs(value) >= 100:
        value, unit = value.scaleb(-2, EXACT), "GBP"
    if (is_currency(unit) or unit == "dollar") and abs(value) >= 1:
        value = value.quantize(Decimal("0.01"), ROUND_HALF_UP, Context(prec=MAX_PREC))
    return display_quantity(value, unit)


def display_rate(value: Decimal, unit: str, period: str) -> str:
    """Write a value in `unit` per `period`: "36 km/h", "62.14 mph"."""
    if name := _RATE_NAMES.get((unit, period)):
        return f"{display_quantity(value)} {name}{'s' * (name == 'knot' and abs(value) != 1)}"
    below = UNITS[period].symbols[0] if period in ("hour", "minute", "second") else UNITS[period].words[0]
    return f"{display_quantity(value, unit)}/{below}"


def _figures(size: Decimal, is_money: bool = False) -> str:
    word = next((word for word in ("trillion", "billion", "million") if size >= SCALES[word]), None)
    if word and _decimals(scaled := EXACT.divide(size, SCALES[word])) <= MAX_SCALED_DECIMALS:
        return f"{EXACT.normalize(scaled):,f} {word}"
    return f"{size:,f}" + "0" * (is_money and _decimals(size) == 1)


def _decimals(value: Decimal) -> int:
    return len(f"{EXACT.normalize(value):f}".partition(".")[2])
