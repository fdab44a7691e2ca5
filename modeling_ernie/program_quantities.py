"""Exact arithmetic on amounts that have units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from .program_errors import Refusal
from .text_temperatures import DEGREES
from .text_units import UNITS, conversion, dimension_of

# Over twice the longest number that is read, so that sums and products are exact.
EXACT = Context(prec=120)
_UNBOUNDED = Context(prec=MAX_PREC)
# Only a fraction that never ends, such as a third, is read with more decimals than this.
_MOST_EXACT_DECIMALS = 45
# A day or a week may be a working one, so a rate by the hour or the day converts to no longer period.
_PERIOD_FAMILIES = ({"second", "minute", "hour"}, {"week", "fortnight", "month", "quarter", "year"})
_MONTH_IN_FOUR_WEEKS = Fraction(13, 12)
_FREEZING = {"celsius": 0, "fahrenheit": 32}
# Beside pounds or a percentage, nobody wants the answer in these.
_MINOR_UNITS = ("cent", "penny", "basis_point")
# A unit, what it is multiplied by, and the unit that this gives.
_COMPOUNDS = {
    **{
        side: (side, f"square_{side}")
        for side in ("centimetre", "metre", "kilometre", "inch", "foot", "yard", "mile")
    },
    **{f"square_{side}": (side, f"cubic_{side}") for side in ("metre", "inch", "foot")},
    "square_centimetre": ("centimetre", "millilitre"),
    **{f"{size}watt": ("hour", f"{size}watt_hour") for size in ("", "kilo", "mega", "giga")},
}


@dataclass(frozen=True)
class Quantity:
    """A value in `units` per `rates`. `is_quotient` marks one that is rounded as an answer."""

    value: Decimal
    units: tuple[str, ...] = ()
    rates: tuple[str, ...] = ()
    is_quotient: bool = False

    @property
    def unit(self) -> str:
        """A price times a weight is money, even where the text did not say "per kilogram"."""
        if len(self.units) < 2:
            return self.units[0] if self.units else ""
        money = [unit for unit in self.units if UNITS[unit].dimension == "money"]
        return (money or self.units)[0]

    @property
    def dimension(self) -> str:
        return dimension_of(self.unit)

    def rounded(self) -> Decimal:
        return round_quotient(self.value) if self.is_quotient or self.is_endless else self.value

    @property
    def is_endless(self) -> bool:
        return -int(self.value.normalize(EXACT).as_tuple().exponent) > _MOST_EXACT_DECIMALS

    @property
    def is_exact(self) -> bool:
        """Whether rounding loses nothing. Two thirds of 90 is exactly 60."""
        return abs(self.rounded() - self.value) <= abs(self.value).scaleb(-_MOST_EXACT_DECIMALS)


def to_whole(quantity: Quantity, rounding: str) -> Quantity:
    """Two thirds of 90 is 60 in either direction, whatever the last digit of the fraction."""
    nearest = quantity.value.scaleb(_MOST_EXACT_DECIMALS).to_integral_value().scaleb(-_MOST_EXACT_DECIMALS)
    return replace(quantity, value=nearest.to_integral_value(rounding), is_quotient=False)


def spell_number(value: Decimal) -> str:
    return format(value.normalize(EXACT), "f") if value else "0"


def round_quotient(value: Decimal) -> Decimal:
    """Half up to two decimals, or to two significant digits where that keeps more."""
    return value.quantize(Decimal(1).scaleb(min(-2, value.adjusted() - 1)), ROUND_HALF_UP, _UNBOUNDED)


def _scaled(quantity: Quantity, factor: Fraction) -> Quantity:
    is_exact = factor.denominator == 1 or (factor.numerator == 1 and 10**12 % factor.denominator == 0)
    value = quantity.value * factor.numerator / factor.denominator
    return replace(quantity, value=value, is_quotient=quantity.is_quotient or not is_exact)


def _in_whole_years(period: Quantity, beside: Sequence[str]) -> Quantity:
    """Twelve months are 52 weeks or 365 days, though one is 4 or 30."""
    if period.units == ("month",) and not period.value % 12 and {"day", "week"} & set(beside):
        return replace(period, value=period.value / 12, units=("year",))
    if period.units == ("week",) and not period.value % 52 and "month" in beside:
        return replace(period, value=period.value / 52, units=("year",))
    return period


def _on_scale(temperature: Quantity, scale: str) -> Quantity:
    """A change of temperature stays one, and has no offset."""
    factor = UNITS[temperature.unit].size / UNITS[scale].size
    if temperature.unit not in _FREEZING:
        return replace(_scaled(temperature, factor), units=(DEGREES[scale],))
    above = _scaled(replace(temperature, value=temperature.value - _FREEZING[temperature.unit]), factor)
    return replace(above, value=above.value + _FREEZING[scale], units=(scale,))


def convert(quantity: Quantity, unit: str) -> Quantity:
    """An amount with no unit is taken to be in the one asked for."""
    if quantity.units == (unit,) or not unit:
        return quantity
    quantity = _in_whole_years(quantity, [unit])
    if quantity.dimension == dimension_of(unit) == "temperature":
        return _on_scale(quantity, unit.removesuffix("_degree"))
    if quantity.unit and quantity.unit != unit:
        if (factor := conversion(quantity.unit, unit)) is None:
            names = [name.replace("_", " ") for name in (quantity.unit, unit)]
            raise Refusal(f"{names[0]} and {names[1]} are unlike units, and neither converts to the other")
        if factor == 1 and quantity.dimension == "money":
            return quantity  # "Dollars" and "pounds" name the currency that it has.
        quantity = _scaled(quantity, factor)
    return replace(quantity, units=(unit,))


def convert_rate(quantity: Quantity, unit: str, period: str) -> Quantity:
    """Converts both sides of a rate, as from metres per second to kilometres per hour."""
    quantity = convert(quantity, unit)
    if len(quantity.rates) == 1 and (factor := conversion(period, quantity.rates[0])):
        if "month" in (period, *quantity.rates) and {period, *quantity.rates} & {"week", "fortnight"}:
            # Four weeks' rent a month would miss four weeks of every year.
            factor *= _MONTH_IN_FOUR_WEEKS if period == "month" else 1 / _MONTH_IN_FOUR_WEEKS
        return replace(_scaled(quantity, factor), rates=(period,))
    return quantity


def alike(quantities: Sequence[Quantity]) -> list[Quantity]:
    """The amounts in the smallest of their units, or of their major ones."""
    smallest = ""
    major = [quantity for quantity in quantities if quantity.unit and quantity.unit not in _MINOR_UNITS]
    for quantity in major or quantities:
        if quantity.unit and (not smallest or (conversion(quantity.unit, smallest) or 1) < 1):
            smallest = quantity.unit
    return [convert(quantity, smallest) if smallest else quantity for quantity in quantities]


def comparable(quantities: Sequence[Quantity]) -> list[Quantity]:
    """As `alike`, but beside a change of temperature, the 5°C of "more than 5°C" is a change too."""
    if any(each.unit in DEGREES.values() for each in quantities):
        quantities = [
            replace(each, units=(DEGREES[each.unit],)) if each.unit in DEGREES else each
            for each in quantities
        ]
    return alike(quantities)


def are_exchangeable(units: set[str]) -> bool:
    """Whether a rate per one of these units is as well given per another."""
    dimensions = {UNITS[unit].dimension for unit in units}
    return dimensions <= {"mass", "volume"} or any(units <= family for family in _PERIOD_FAMILIES)


def over_one_period(rates: Sequence[Quantity]) -> Sequence[Quantity]:
    """Rates of one kind, per the longest of their periods. Any other amounts stay as they are."""
    periods = {rate.rates for rate in rates}
    if len(periods) < 2 or any(len(period) != 1 for period in periods):
        return rates
    if not are_exchangeable({period for (period,) in periods}):
        return rates
    sizes = {rate.rates[0]: conversion(rate.rates[0], rates[0].rates[0]) or 0 for rate in rates}
    longest = max(sizes, key=sizes.__getitem__)
    return [convert_rate(rate, rate.unit, longest) for rate in rates] if all(sizes.values()) else rates


def total(quantities: Sequence[Quantity]) -> Quantity:
    terms = alike(quantities) or [Quantity(Decimal(0))]
    value = sum((term.value for term in terms), Decimal(0))
    # A temperature plus a change of one is a temperature.
    lead = next((term for term in terms if term.unit in _FREEZING), terms[0])
    return replace(lead, value=value, is_quotient=any(term.is_quotient for term in terms))


def subtract(one: Quantity, other: Quantity) -> Quantity:
    one, other = alike([one, other])
    difference = total([one, replace(other, value=-other.value)])
    is_change = one.unit in DEGREES and other.unit in DEGREES
    return replace(difference, units=(DEGREES[one.unit],)) if is_change else difference


def magnitude(quantity: Quantity) -> Quantity:
    return replace(quantity, value=abs(quantity.value))


def _cancel(units: Sequence[str], rates: Sequence[str]) -> tuple[Fraction, list[str], list[str]]:
    """What is left once like units above and below the line have cancelled, and their ratio."""
    factor, above, below = Fraction(1), [], list(rates)
    for index, unit in enumerate(units):
        # In 700 ml times 45 cups over 30 cups, it is the cups that cancel.
        free = [rate for rate in below if rate == unit or rate not in units[index + 1 :]]
        like = [rate for rate in free if conversion(unit, rate) is not None]
        if not like:
            above.append(unit)
            continue
        rate = unit if unit in like else like[0]
        factor *= conversion(unit, rate) or 1
        below.remove(rate)
    return factor, above, below


def _compound(one: Quantity, other: Quantity) -> Quantity | None:
    """An area from two lengths, a volume from an area and a length, or an energy from a power and a time."""
    if one.rates or other.rates or len(one.units) != 1 or len(other.units) != 1:
        return None
    pairs = [(one, other), (other, one)]
    for first, second in sorted(pairs, key=lambda pair: -UNITS[pair[0].unit].size):
        partner, unit = _COMPOUNDS.get(first.unit, ("", ""))
        if conversion(second.unit, partner):
            factor = convert(second, partner)
            return Quantity(first.value * factor.value, (unit,), (), first.is_quotient or factor.is_quotient)
    return None


def multiply(one: Quantity, other: Quantity) -> Quantity:
    if compound := _compound(one, other):
        return compound
    if one.dimension == "time" and (conversion(one.unit, other.unit) or 0) > 1:
        one, other = other, one  # The first unit is the product's: 5 days of 8 hours are 40 hours.
    one, other = _in_whole_years(one, other.rates), _in_whole_years(other, one.rates)
    first, own_units, their_rates = _cancel(one.units, other.rates)
    second, their_units, own_rates = _cancel(other.units, one.rates)
    product = Quantity(
        one.value * other.value,
        (*own_units, *their_units),
        (*own_rates, *their_rates),
        one.is_quotient or other.is_quotient,
    )
    return _scaled(product, first * second)


def divide(one: Quantity, other: Quantity) -> Quantity:
    factor, units, rates = _cancel(one.units, other.units)
    if rates and units and all(UNITS[unit].dimension == "money" for unit in (units[0], rates[0])):
        convert(one, other.unit)
    _, their_rates, own_rates = _cancel(other.rates, one.rates)
    value = one.value * factor.numerator / (other.value * factor.denominator)
    return Quantity(value, (*units, *their_rates), (*own_rates, *rates), True)


def per(one: Quantity, other: Quantity) -> Quantity:
    """Ten hours over five days is two hours a day: nothing cancels."""
    return Quantity(one.value / other.value, one.units, other.units, True)


def percent_of(share: Quantity, whole: Quantity) -> Quantity:
    if whole.unit == "percent" and share.unit != "percent":
        share, whole = whole, share
    value = share.value * whole.value / 100
    return replace(whole, value=value, is_quotient=share.is_quotient or whole.is_quotient)
