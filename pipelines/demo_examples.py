"""Invented passages for the demo, each with the questions that it offers."""

_ELECTION = (
    "The council election was held on 6 May 2021. Labor carried 40 seats, the Greens 17 and Reform 12. "
    "Turnout rose to 61.5%, from 54% four years earlier. The new council first met on 27 May 2021, and "
    "chose Imogen Hartley as its leader."
)
_GAME = (
    "The Otters opened the scoring with a 32-yard field goal by Sam Whitlock. The Herons answered when "
    "Dario Venn threw an 18-yard touchdown pass to Kofi Marsh. In the third quarter Whitlock kicked a "
    "47-yard field goal, and he won the game, 9-7, with a 25-yard field goal as time ran out."
)
_TOWN = (
    "At the 2020 census, Alder Falls had 8,412 people, 3,270 households and 2,145 families. Of its people, "
    "24.6% were under 18, 58.1% were from 18 to 64, and 17.3% were 65 or older."
)

EXAMPLES = [
    ("How many more seats did Labor win than Reform?", _ELECTION),
    ("How many days after the election did the council meet?", _ELECTION),
    ("How many field goals did Whitlock kick?", _GAME),
    ("How many yards was the longest field goal?", _GAME),
    ("Who caught a touchdown pass?", _GAME),
    ("How many percent of people were not under 18?", _TOWN),
    ("Were there more households or families?", _TOWN),
]
