"""The part of a census report on incomes and poverty."""

from .draft import Draft, spread, unmarked


def tell_incomes(draft: Draft, kind: str) -> None:
    rng = draft.rng
    base = spread(rng, 22_000, 110_000)
    factors = (
        1,
        rng.uniform(1.08, 1.4),
        rng.uniform(0.75, 1.05),
        rng.uniform(0.5, 0.85),
        rng.uniform(0.35, 0.55),
    )
    home, family, males, females, head = (draft.mark(f"{base * factor:,.0f}") for factor in factors)
    draft.say(
        "(The median income for a household in the <kind> was $<h>, and the median income for a "
        "family was $<f>/"
        "The <kind>'s median household income was $<h>(,/) and the median family income was $<f>).",
        kind=kind,
        h=home,
        f=family,
    )
    draft.say(
        "((Males/Male full-time workers) had a median income of $<m> versus $<f> for females/"
        "Median earnings were $<f> for females and $<m> for males).",
        m=males,
        f=females,
    )
    draft.say("The per capita income (for the <kind> /)was $<n>.", kind=kind, n=head)
    incomes = {
        home: "(median household income/household income/median income for a household)",
        family: "(median family income/family income/median income for a family)",
        males: "(median income (for/of) males/male median income)",
        females: "(median income (for/of) females/female median income)",
        head: "per capita income",
    }
    for pair in ((home, family), (males, females), rng.sample(list(incomes), 2)):
        high, low = sorted(pair, key=lambda mark: -float(unmarked(mark).replace(",", "")))
        template = (
            f"(How many (more dollars/dollars more/dollars higher)/How much (higher/more)) (is/was) the "
            f"{{{incomes[high]}}} (than/compared to) the {{{incomes[low]}}}?"
        )
        draft.ask(template, "difference", high, low)
        first, second = rng.sample(pair, 2)
        side, word = rng.choice([("larger", "(higher/larger)"), ("smaller", "(lower/smaller)")])
        draft.ask(
            f"Which (is/was) {word}(,/:) {{{incomes[first]}}} or {{{incomes[second]}}}?", side, first, second
        )
    (a, first), (b, second) = rng.sample([("males", males), ("females", females)], 2)
    side, word = rng.choice(
        [
            ("larger", "(had a higher median income/earned more)"),
            ("smaller", "(had a lower median income/made less)"),
        ]
    )
    draft.ask(
        f"(Who/Which gender/Which group) {word}(,/:) {{<a>}} or {{<b>}}?", side, first, second, a=a, b=b
    )
    template = (
        "How many (more dollars/dollars more) did {(males/men)} (make/earn) "
        "(than/compared to) {(females/women)}?"
    )
    if factors[2] > factors[3]:
        draft.ask(template, "difference", males, females)
    tell_poverty(draft)


def tell_poverty(draft: Draft) -> None:
    rng = draft.rng
    tenths = rng.sample(range(15, 320), 4)
    rates = [draft.mark(f"{value / 10:.1f}") for value in tenths]
    draft.say(
        "(About /About /)<a>% of families and <b>% of the population were below the poverty line, "
        "including <c>% "
        "of those under (age/the age of) 18 and <d>% of those (age 65 or over/aged 65 and older).",
        **dict(zip("abcd", rates, strict=True)),
    )
    names = [
        "families",
        "(the population/people)",
        "(those/people) under (age /)18",
        "(those/people) (age 65 or over/65 and older/over 65)",
    ]
    poor = "(below the poverty line/in poverty/living below the poverty line)"
    for index in rng.sample(range(4), 2):
        template = (
            f"(How many percent/What percent) of {{{names[index]}}} "
            f"(were not {poor}/were above the poverty line)?"
        )
        draft.ask(template, "complement", rates[index])
    one, other = rng.choice([(0, 1), (1, 0), (2, 3), (3, 2)])
    side, word = rng.choice(
        [("larger", "(more/a higher percentage)"), ("smaller", "(fewer/a lower percentage)")]
    )
    draft.ask(
        f"Which group had {word} {poor}(,/:) {{{names[one]}}} or {{{names[other]}}}?",
        side,
        rates[one],
        rates[other],
    )
    high, low = sorted((one, other), key=lambda index: -tenths[index])
    template = (
        f"How many (more percent/percent more) of {{{names[high]}}} were {poor} "
        f"(than/compared to) {{{names[low]}}}?"
    )
    draft.ask(template, "difference", rates[high], rates[low])
