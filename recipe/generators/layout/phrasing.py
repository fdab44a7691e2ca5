"""Wordings that questions on tables and on lines share."""

import random
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import TypeVar

from modeling_ernie.text_numbers import Number

from ..lines import unmarked
from ..wording import expand, require, roughen

Drawn = TypeVar("Drawn")
_SYNONYMS = {
    "price": "cost",
    "cost": "price",
    "qty": "quantity",
    "quantity": "number of units",
    "amount": "value",
    "pop": "population",
    "pts": "points",
    "avg": "average",
    "pct": "percentage",
    "attendance": "crowd",
    "venue": "location",
    "location": "place",
    "nation": "country",
    "country": "nation",
    "salary": "pay",
    "revenue": "sales",
    "revenues": "sales",
    "sales": "revenue",
    "duration": "length",
    "opponent": "opposition",
    "team": "side",
    "club": "team",
    "position": "place",
    "result": "outcome",
    "owner": "person responsible",
    "status": "state",
    "category": "type",
    "type": "kind",
    "dept": "department",
    "expenses": "costs",
    "income": "earnings",
    "tel": "phone number",
    "no": "number",
    "num": "number",
    "temp": "temperature",
    "amt": "amount",
    "desc": "description",
    "employees": "staff",
    "weight": "mass",
    "year": "year",
}
RELATION_WORDS = {
    ">": "(over/above/more than/greater than/higher than/exceeding) <limit>",
    "<": "(under/below/less than/lower than) <limit>",
    ">=": "(at least <limit>/<limit> or more/no less than <limit>/<limit> and up)",
    "<=": "(at most <limit>/<limit> or less/no more than <limit>/up to <limit>)",
}
PICK_WORDS = {
    "largest": "(highest/largest/biggest/greatest/top/maximum/max)",
    "smallest": "(lowest/smallest/minimum/min/least)",
    "second_largest": "(second highest/second largest/2nd highest/second-biggest)",
    "second_smallest": "(second lowest/second smallest/2nd lowest)",
    "third_largest": "(third highest/third largest/3rd biggest)",
}
# For each unit, the words for those that people convert it to.
OTHER_UNITS = {
    "second": "minutes, milliseconds",
    "minute": "hours, seconds",
    "hour": "minutes, days, seconds",
    "day": "hours, weeks",
    "week": "days",
    "month": "years",
    "year": "months",
    "millimetre": "cm, inches",
    "centimetre": "metres, mm, inches",
    "metre": "feet, km, centimetres",
    "kilometre": "miles, metres, meters",
    "inch": "cm, feet, millimetres",
    "foot": "metres, inches, yards",
    "yard": "feet, meters",
    "mile": "km, kilometres",
    "gram": "kg, ounces, kilograms",
    "kilogram": "grams, lbs, tonnes",
    "milligram": "grams",
    "pound": "kg, ounces, kilos",
    "ounce": "grams",
    "tonne": "kg",
    "litre": "ml, gallons",
    "millilitre": "litres, liters",
    "gallon": "litres, quarts",
    "cup": "ml, tablespoons",
    "acre": "hectares",
    "tablespoon": "teaspoons, ml",
    "hectare": "acres",
    "megabyte": "GB, kilobytes",
    "gigabyte": "MB, terabytes",
    "terabyte": "GB",
    "kilowatt": "watts",
    "megawatt": "kW",
    "gigahertz": "MHz",
    "megahertz": "GHz",
}


def one_of(rng: random.Random, choices: Sequence[Drawn]) -> Drawn:
    require(choices)
    return rng.choice(choices)


def name(words: str, rng: random.Random) -> str:
    """A header or a key as someone might type it."""
    words = unmarked(re.sub(r"\s*\([^)]*\)|[^\w\s'’&%/,.+-]|\.+$", "", words))
    require(re.search(r"[^\W\d]", words))
    if rng.random() < 0.8:
        words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", words)
    if rng.random() < 0.75:
        words = words.lower()
    if rng.random() < 0.3:
        words = " ".join(_SYNONYMS.get(word.lower(), word) for word in words.split())
    return words


def word(template: str, rng: random.Random, **slots: str) -> str:
    filled = re.sub(r"<(\w+)>", lambda slot: slots[slot[1]], expand(template, rng))
    return re.sub(r" +(?=[ ,?]|\.$)", "", filled).strip()


def line(rng: random.Random, templates: Sequence[str], *program: str, **slots: str) -> str:
    question = word(rng.choice(templates), rng, **slots)
    # A slip of the finger would break the name of a unit.
    return " | ".join([question if " in " in program[0] else roughen(question, rng), *program])


def near(number: Number, rng: random.Random) -> str:
    """A round figure a little above or below the number."""
    value = Decimal(f"{float(number.value) * rng.uniform(0.7, 1.3):.2g}")
    value = value.to_integral_value() if number.value == int(number.value) else value
    require(value > 0)
    if value >= 10**6:
        size, scale = (10**9, "billion") if value >= 10**9 else (10**6, "million")
        return f"{(value / size).normalize():f} {scale}"
    return format(value, rng.choice([",f", "f"])) + "%" * (number.unit == "percent")


def limit(number: Number, rng: random.Random) -> str:
    """Words such as "over 40", with the threshold marked."""
    relation = rng.choice([">", ">", "<", "<", ">=", "<="])
    return word(RELATION_WORDS[relation], rng, limit=f"[{relation} {near(number, rng)}]")


def other_unit(number: Number, rng: random.Random) -> str:
    require(number.unit in OTHER_UNITS and not number.per)
    return rng.choice(OTHER_UNITS[number.unit].split(", "))
