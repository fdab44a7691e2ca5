"""Draws the values of a scene, such as `fee=money 5 90`, in one passage's style of money, dates and times."""

import random
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from .. import names
from ..draft import spread
from ..names import pool
from ..wording import expand, plural

_CURRENCIES = (
    "${}",
    "${}",
    "${}",
    "£{}",
    "€{}",
    "{} euros",
    "{} dollars",
    "USD {}",
    "EUR {}",
    "{} CHF",
    "₹{}",
)
_SCALES = (
    {10**3: "k", 10**6: "M", 10**9: "B"},
    {10**3: "K", 10**6: "MM", 10**9: "bn"},
    {10**6: " million", 10**9: " billion"},
    {10**3: " thousand", 10**6: " million", 10**9: " billion"},
)
_DATES = (
    "{d} %B %Y",
    "%B {d}, %Y",
    "{d} %b %Y",
    "%b {d}, %Y",
    "%Y-%m-%d",
    "{d}-%b-%y",
    "%A {d} %B %Y",
    "%d %B %Y",
)
_SMALL_NUMBERS = pool("zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve")
_MINUTES_A_DAY = 24 * 60
_REDRAWS = 20
POOLS = {
    "name": names.GIVEN_NAMES,
    "product": names.PRODUCTS,
    "country": names.COUNTRIES,
    "weekday": names.WEEKDAYS,
    "absent": names.ABSENT_ATTRIBUTES,
    "food": pool(
        "bagel, latte, sandwich, burrito, smoothie, salad, pizza, scone, taco, lemonade, pie, wrap, "
        "brownie, curry, espresso, waffle, dumpling, pretzel"
    ),
    "staple": pool(
        "flour, rice, sugar, oats, lentils, butter, cement, sand, compost, coffee, almonds, gravel, "
        "clay, salt, barley, cheese, apples, potatoes"
    ),
    "liquid": pool(
        "milk, stock, oil, juice, paint, diesel, vinegar, cream, water, syrup, coolant, varnish, cider"
    ),
    "team": pool(
        "sales, marketing, support, engineering, finance, legal, design, logistics, research, "
        "purchasing, operations, security, training, facilities"
    ),
    "expense": pool(
        "rent, travel, catering, insurance, software, printing, heating, repairs, advertising, postage, "
        "cleaning, fuel, wages, storage, equipment"
    ),
    "role": pool(
        "nurse, architect, plumber, analyst, chef, pilot, librarian, electrician, translator, surveyor, "
        "pharmacist, teacher, accountant, welder, vet"
    ),
    "colour": pool(
        "red, navy, olive, silver, black, white, teal, orange, maroon, beige, yellow, grey, purple"
    ),
    "material": pool(
        "oak, steel, bamboo, aluminium, canvas, leather, ceramic, nylon, glass, wool, copper, plastic"
    ),
    "event": pool(
        "workshop, concert, audit, inspection, rehearsal, seminar, tournament, interview, screening, "
        "fundraiser, tasting, briefing, ceremony, exam, tour"
    ),
    "perk": pool(
        "breakfast, parking, delivery, installation, wifi, laundry, insurance, airport transfer, "
        "assembly, gift wrapping, towel hire, phone support"
    ),
    "system": pool(
        "billing service, login page, search index, mail server, payment gateway, database, file store, "
        "booking site, VPN, mobile API, build queue"
    ),
    "fraction": pool(
        "two thirds, three quarters, one third, a quarter, two fifths, 3/4, 2/3, 1/4, 3/8, one fifth, "
        "three fifths, 5/6, half"
    ),
}


@dataclass(frozen=True)
class Value:
    """`size` is an amount, a day's ordinal or a minute of the day. `parts` are the members of a series."""

    words: str
    size: float = 0
    kind: str = ""
    parts: tuple[str, ...] = ()

    def ranges(self) -> list[tuple[int, int]]:
        """Where in the words a program points: at each member, and past any currency."""
        ranges, end = [], 0
        for part in self.parts or (self.words,):
            start = self.words.index(part, end)
            end = start + len(part)
            digits = (
                re.search(r"\d(?:[\d,.]*\d)?", part)
                if self.kind in ("money", "price", "big", "loss")
                else None
            )
            ranges.append((start + digits.start(), start + digits.end()) if digits else (start, end))
        return ranges


class Values:
    """A draw is `name=kind arguments`. The values of a scene differ, except those that `one` repeats."""

    def __init__(self, draws: Sequence[str], rng: random.Random) -> None:
        self.rng, self.drawn = rng, dict[str, Value]()
        self.currency, self.scales = rng.choice(_CURRENCIES), rng.choice(_SCALES)
        self.date_form, self.clock = rng.choice(_DATES), rng.choice(["", "", " am", "am", " AM", " a.m."])
        for draw in draws:
            name, _, recipe = draw.partition("=")
            for _ in range(_REDRAWS):
                value = self._draw(*recipe.split(" "))
                if recipe.startswith("one ") or all(
                    value.words != other.words for other in self.drawn.values()
                ):
                    break
            self.drawn[name] = value

    def _draw(self, kind: str, *arguments: str) -> Value:
        rng = self.rng
        if kind in POOLS:
            return Value(rng.choice(POOLS[kind]))
        if kind in ("person", "place", "company"):
            return Value(getattr(names, kind)(rng))
        match kind, arguments:
            case "any", _:
                return Value(expand(f"({' '.join(arguments)})", rng))
            case "code", _:
                symbols = {"9": string.digits, "@": string.ascii_uppercase}
                return Value(
                    "".join(
                        rng.choice(symbols.get(each, each))
                        for each in rng.choice(" ".join(arguments).split("/"))
                    )
                )
            case "one", _:
                return self.drawn[rng.choice(arguments)]
            case "plural", (other,):
                return Value(plural(self.drawn[other].words))
            case "times", (other, low, high):
                return self._spell(
                    self.drawn[other].kind, self.drawn[other].size * rng.uniform(float(low), float(high))
                )
            case "plus", (other, low, high):
                step = rng.randint(int(low), int(high))
                return self._spell(self.drawn[other].kind, self.drawn[other].size + step)
            case "series", (*member, fewest, most):
                parts = tuple(self._draw(*member).words for _ in range(rng.randint(int(fewest), int(most))))
                parts = parts if member[1:] else tuple(dict.fromkeys(parts))
                return Value(
                    rng.choice([" and ", ", ", ", and "]).join(
                        filter(None, [", ".join(parts[:-1]), parts[-1]])
                    ),
                    kind=member[0],
                    parts=parts,
                )
            case "date" | "day", (*years,):
                first, last = map(int, years or (2015, 2030))
                return self._spell(
                    kind, date(rng.randint(first, last), 1, 1).toordinal() + rng.randrange(365)
                )
            case "time", (low, high):
                return self._spell(
                    kind, rng.randrange(60 * int(low), 60 * int(high), rng.choice([1, 5, 5, 15]))
                )
            case _, (low, high):
                return self._spell(kind, spread(rng, float(low), float(high)))
        raise KeyError(f"no value is drawn by {kind} {arguments}")

    def _spell(self, kind: str, size: float) -> Value:
        if kind in ("date", "day"):
            day = date.min + timedelta(size - 1)
            form = (
                self.date_form
                if kind == "date"
                else "%B {d}"
                if self.date_form.startswith(("%B", "%b"))
                else "{d} %B"
            )
            return Value(day.strftime(form.format(d=day.day)), size, kind)
        if kind == "time":
            hour, minute = divmod(int(size) % _MINUTES_A_DAY, 60)
            half = self.clock.replace("a", "p").replace("A", "P") if hour >= 12 else self.clock
            return Value(
                f"{(hour - 1) % 12 + 1}:{minute:02}{half}" if half else f"{hour:02}:{minute:02}", size, kind
            )
        whole, rounded = max(1, round(size)), float(f"{size:.3g}")
        scale = max((each for each in self.scales if each <= rounded), default=1)
        scaled = f"{rounded / scale:,g}{self.scales.get(scale, '')}"
        spellings = {
            "int": f"{whole:,}",
            "year": str(whole),
            "few": _SMALL_NUMBERS[whole]
            if whole < len(_SMALL_NUMBERS) and self.rng.random() < 0.4
            else str(whole),
            "decimal": f"{size:.1f}",
            "percent": f"{whole}{'%' if self.clock != 'am' else ' percent'}",
            "money": self.currency.format(f"{round(rounded):,}"),
            "price": self.currency.format(f"{round(size * 20) / 20:,.2f}"),
            "big": self.currency.format(scaled),
            "many": scaled,
            "loss": f"({whole:,})",
        }
        return Value(spellings[kind], size, kind)
