"""The units that Ernie knows, their spellings, and the exact factors between them."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from .text_number_words import CARDINALS, GAP, JOIN, ORDINALS, SCALES, any_of, fold_case, match_before
from .text_unit_table import CURRENCY_TABLE, UNIT_TABLE


@dataclass(frozen=True)
class Unit:
    """One unit is `size` of its `base`. `words` names it in full, and `symbols` in short."""

    name: str
    dimension: str
    base: str
    size: Fraction
    words: tuple[str, ...]
    symbols: tuple[str, ...]


DOLLARS = frozenset({"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD"})
# People count a year as 52 weeks and as 365 days, so the calendar's factors do not chain.
_BRIDGES = {
    ("week", "day"): Fraction(7),
    ("month", "day"): Fraction(30),
    ("month", "week"): Fraction(4),
    ("quarter", "day"): Fraction(90),
    ("quarter", "week"): Fraction(13),
    ("quarter", "month"): Fraction(3),
    ("year", "day"): Fraction(365),
    ("year", "week"): Fraction(52),
    ("year", "month"): Fraction(12),
    ("year", "quarter"): Fraction(4),
    **{("dollar", code): Fraction(1) for code in DOLLARS},
    **{("cent", code): Fraction(1) for code in (*DOLLARS, "EUR", "dollar")},
}
_WITHOUT_PLURAL = ("hertz", "power", "pence", "percent", "psi", "bar", "fahrenheit", "s")
# What a name also means beside a unit of the given base.
_SECOND_MEANINGS = {("ounce", "millilitre"): "fluid_ounce", ("pound", "GBP"): "GBP"}


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in cell.split(",") if item.strip())


def _read_units() -> dict[str, Unit]:
    units = {}
    for line in UNIT_TABLE.strip().splitlines():
        if "|" not in line:
            dimension, base = line.split()
            continue
        head, words, symbols = line.split("|")
        name, size = head.split()
        all_words = (name.replace("_", " "), *_listed(words))
        units[name] = Unit(name, dimension, base, Fraction(size), all_words, _listed(symbols))
    for line in CURRENCY_TABLE.strip().splitlines():
        code, words, signs = (cell.strip() for cell in line.split("|"))
        units[code] = Unit(code, "money", code, Fraction(1), _listed(words), (*_listed(signs), code))
    return units


UNITS = _read_units()
DIMENSIONS = tuple(dict.fromkeys(unit.dimension for unit in UNITS.values()))


@lru_cache(maxsize=1024)
def conversion(source: str, target: str) -> Fraction | None:
    """Return how many of `target` make one `source`, or None if they are unlike or either is no unit."""
    if source not in UNITS or target not in UNITS:
        return None
    old = UNITS[_SECOND_MEANINGS.get((source, UNITS[target].base), source)]
    new = UNITS[_SECOND_MEANINGS.get((target, UNITS[source].base), target)]
    factor = old.size / new.size
    if old.base == new.base:
        return factor
    if bridge := _BRIDGES.get((old.base, new.base)):
        return factor * bridge
    bridge = _BRIDGES.get((new.base, old.base))
    return factor / bridge if bridge else None


def dimension_of(unit: str) -> str:
    """What a unit measures, or "" for no unit."""
    return UNITS[unit].dimension if unit else ""


def is_currency(unit: str) -> bool:
    """Whether a unit is the ISO code of a currency."""
    return unit.isupper()


def plural(word: str) -> str:
    """Return the plural of a unit's word."""
    if " of " in word:
        return word.replace(" of ", "s of ")
    for ending, changed in (("foot", "feet"), ("inch", "inches"), ("ry", "ries"), ("penny", "pence")):
        if word.endswith(ending):
            return word.removesuffix(ending) + changed
    return word if word.isupper() or word.endswith(_WITHOUT_PLURAL) else word + "s"


def _spellings(unit: Unit) -> set[str]:
    words = {form.lower() for word in unit.words for form in (word, plural(word))}
    words |= {word.replace("metre", "meter").replace("litre", "liter") for word in words}
    return words | {symbol.lower() for symbol in unit.symbols}


def _key(written: str) -> str:
    return " ".join(re.split(r"[\s._‐‑-]+", fold_case(written))).strip()


_NAMES = {_key(spelling): unit.name for unit in UNITS.values() for spelling in _spellings(unit)}
# Symbols that hold a whole rate, each with its unit and the unit that it is per.
RATES = {
    "mph": ("mile", "hour"),
    "kph": ("kilometre", "hour"),
    "kmh": ("kilometre", "hour"),
    "kmph": ("kilometre", "hour"),
    **dict.fromkeys(("knot", "knots", "kt", "kts"), ("nautical_mile", "hour")),
    "mpg": ("mile", "gallon"),
    "kbps": ("kilobit", "second"),
    "mbps": ("megabit", "second"),
    "gbps": ("gigabit", "second"),
}
# A full stop, a hyphen or a gap. It is short, because compiling its many copies delays every start.
_WITHIN_NAME = rf"(?:[-.‐‑]|(?=\s)){GAP}?"
# Any spelling of a unit in lower-cased text.
UNIT_SPELLING = (
    any_of([*_NAMES, *RATES]).replace(r"\ ", _WITHIN_NAME) + r"(?:(?<=[%¢$€£¥₹₩₽฿₱₪₦₺])|(?![^\W_]))"
)
_UNIT_NAME = re.compile(rf"(?<![^\W_])(?<![’'.&]){UNIT_SPELLING}")
_PER = re.compile(rf" ?/ ?|{GAP}(?:per|an?){GAP}")
_PER_UNIT = rf"(?:{_PER.pattern}){UNIT_SPELLING}"  # Slow to compile, and seldom needed.
_NUMBER_BEFORE = re.compile(rf"(?:[\d½¼¾]|\b{any_of([*CARDINALS, *ORDINALS])}|\dst|\dnd|\drd|\dth){JOIN}?\Z")
_SCALED_BEFORE = re.compile(rf"(?:\d|\b{any_of(CARDINALS)}|\ba){JOIN}{any_of(SCALES)}{JOIN}\Z")
_NUMBER_AFTER = re.compile(rf"\.?{GAP}?[-(]?\d")
_ASKING_BEFORE = re.compile(
    rf"(?:\b(?:many|more|fewer|in|into|to|of|per|{any_of(SCALES)}s?){GAP}|\()\Z",
)
_QUESTION_ENDS = re.compile(rf"{GAP}?(?:[?.,)]|\Z)")
# Spellings that are also everyday words or initials.
_DOUBTFUL = frozenset(
    [
        "second",
        "quarter",
        "night",
        "stone",
        "bit",
        "bar",
        "ah",
        "gi",
        "cal",
        "gal",
        "rand",
        "min",
        "mo",
        "ha",
        "pp",
        "bp",
        "sec",
        "cc",
        "gm",
        "gr",
    ]
)


class UnitName(NamedTuple):
    """The unit `name` is written at `text[start:end]`. A rate, such as "km/h", also has a `per`."""

    start: int
    end: int
    name: str
    per: str = ""


@lru_cache(maxsize=1024)
def unit_named(words: str) -> str | None:
    """Return the key in UNITS of any spelling of a unit. Plain "dollars" match every dollar currency."""
    return words if words in UNITS else _NAMES.get(_key(words))


def rate_named(words: str) -> tuple[str, str] | None:
    """Return the two units of a rate of length or data over time, such as "mph" or "metres per second"."""
    if words.lower() in RATES:
        return RATES[words.lower()]
    above, *below = (unit_named(part) for part in _PER.split(words.lower(), maxsplit=1))
    if above and below and below[0] and UNITS[below[0]].dimension == "time":
        return (above, below[0]) if UNITS[above].dimension in ("length", "data") else None
    return None


def find_unit_names(text: str) -> list[UnitName]:
    """Return the units that a question names apart from its numbers, as in "How many grams" or "in kg"."""
    lower = fold_case(text)
    names: list[UnitName] = []
    position = 0
    while match := _UNIT_NAME.search(lower, position):
        start, position = match.span()
        below = _PER.match(lower, position) and re.compile(_PER_UNIT).match(lower, position)
        end = below.end() if below else position
        if rate := rate_named(lower[start:end]):
            position = end
            if not match_before(_NUMBER_BEFORE, lower, start):
                names.append(UnitName(start, end, *rate))
        elif (name := unit_named(match[0])) and _stands_alone(text, lower, match, UNITS[name]):
            names.append(UnitName(start, position, "dollar" if match[0] == "$" else name))
    return names


def _stands_alone(text: str, lower: str, match: re.Match[str], unit: Unit) -> bool:
    word, (start, end) = match[0], match.span()
    if match_before(_NUMBER_BEFORE, lower, start) or match_before(_SCALED_BEFORE, lower, start):
        return False
    if unit.dimension == "money" and word != plural(word) and _NUMBER_AFTER.match(lower, end):
        return False
    if word == unit.name.lower() and is_currency(unit.name):
        return text[start:end].isupper() or word in ("usd", "eur", "gbp")
    if word == "in" or (word.isalpha() and len(word) == 1) or word in _DOUBTFUL:
        if not match_before(_ASKING_BEFORE, lower, start):
            return False
        return bool(_QUESTION_ENDS.match(lower, end)) or (word != "in" and lower.endswith("many ", 0, start))
    return True
