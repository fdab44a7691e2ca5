"""Invoices, and financial statements whose figures are "in thousands"."""

from decimal import Decimal

from . import names
from .draft import Draft, spread
from .wording import plural

ACCOUNT_ITEMS = names.pool(
    "net sales, cost of sales, gross profit, operating expenses, interest expense, income taxes, "
    "inventories, "
    "accounts receivable, accounts payable, cash and equivalents, long-term debt, goodwill, deferred "
    "revenue, "
    "research costs, depreciation, capital expenditure, total assets, accrued liabilities, dividends paid"
)
ITEM_LINES = (
    "<q> x <x> @ <c><p> = <c><t>",
    "<x>, qty <q>, <c><p> each, <c><t>",
    "<x> | <q> | <c><p> | <c><t>",
    "- <x>: <q> at <c><p> [<c><t>]",
    "<x>  quantity: <q>  unit price: <c><p>  amount: <c><t>",
)


def write_invoice(draft: Draft) -> None:
    rng = draft.rng
    sign, currency = rng.choice([("$", "dollars"), ("$", "dollars"), ("£", "pounds"), ("€", "euros")])
    seller, buyer = draft.mark(names.company(rng)), draft.mark(names.person(rng))
    month, year = rng.randrange(10), rng.randint(2012, 2026)
    layout = rng.choice(["{day} {month} {year}", "{month} {day}, {year}"])
    issued, due = (
        draft.mark(layout.format(day=rng.randint(1, 28), month=names.MONTHS[number], year=year))
        for number in (month, month + rng.randint(1, 2))
    )
    paper = rng.choice(["invoice", "order", "bill", "quote"])
    draft.line(f"{seller} {paper} no. {rng.randint(3000, 99999)}")
    draft.line(draft.word("(Customer/Bill to/Sold to): <b>", b=buyer))
    draft.line(draft.word("(Date/Issued/Date of issue): <d>", d=issued))

    pattern, cents = rng.choice(ITEM_LINES), rng.choice([0, 2, 2])
    if "|" in pattern:
        draft.line("Item | Qty | Unit price | Amount")
    rows, subtotal = [], Decimal(0)
    for product in rng.sample(names.PRODUCTS, rng.randint(3, 6)):
        quantity, price = rng.randint(2, 24), Decimal(f"{spread(rng, 2, 400):.{cents}f}")
        subtotal += quantity * price
        row = {"x": product, "q": quantity, "p": f"{price:,}", "t": f"{quantity * price:,}"}
        marks = {key: draft.mark(value) for key, value in row.items()}
        draft.line(draft.word(pattern, c=sign, **marks))
        rows.append((product, marks))
    charges = {"subtotal": subtotal, rng.choice(["shipping", "delivery"]): Decimal(rng.randint(5, 60))}
    charges["tax"] = round(subtotal * rng.randint(5, 21) / 100, cents)
    charges["total"] = sum(charges.values(), Decimal(0))
    totals = {name: draft.mark(f"{value:,.{cents}f}") for name, value in charges.items()}
    for name, mark in totals.items():
        draft.line(f"{name.title()}: {sign}{mark}")
    draft.line(draft.word("(Payment due/Due date/Please pay by): <d>", d=due))

    for key, unit, measures, frame in (
        ("q", "units", "quantity", "of the _ were ordered"),
        ("p", currency, "unit price; price per unit", "does one _ cost"),
        ("t", currency, "line total; amount billed", "were charged for the _ line"),
    ):
        draft.fact("G", unit, "item; product", measures, frame)
        for _, marks in rows:
            draft.fact("N", marks[key], marks["x"])
    draft.fact("L", f"products are on the {paper}", "; ".join(marks["x"] for _, marks in rows))
    (product, marks), (other, other_marks) = rng.sample(rows, 2)
    words = {
        "x": product,
        "xs": plural(product),
        "y": other,
        "ys": plural(other),
        "n": rng.randint(2, 50),
        "paper": paper,
    }
    prices = f"?{words['n']}", marks["p"]
    questions: list[tuple[str, ...]] = [
        ("How many {<xs>} (were (ordered/bought/billed)/are on the <paper>)?", "number", marks["q"]),
        ("(How much (is/was)/What is the price of) {(one/a single/each) <x>}?", "number", marks["p"]),
        ("(How much/What) would {<n>} {<xs>} cost?", "product", *prices),
        (
            "How much (was spent on/was charged for) {the <xs>} and {the <ys>}( together/ combined/)?",
            "sum",
            marks["t"],
            other_marks["t"],
        ),
        (
            "How many {<xs>} and {<ys>} were (ordered/bought)( in total/ altogether/)?",
            "sum",
            marks["q"],
            other_marks["q"],
        ),
        (
            "How many (units/pieces) were (ordered/bought) (in total/altogether/in all)?",
            "total",
            "; ".join(row["q"] for _, row in rows),
        ),
        (
            "(What is the total( due/ amount/)/How much (is owed/must be paid)( in all/))?",
            "number",
            totals["total"],
        ),
        ("How much (tax was (charged/added)/is the tax)?", "number", totals["tax"]),
        (
            "(What is/How much is) {the total} (without/before/excluding) {tax}?",
            "difference",
            totals["total"],
            totals["tax"],
        ),
        ("Who (is the customer/is being billed/has to pay)?", "span", f"= {buyer}"),
        ("(Who/Which company) (issued/sent) the <paper>?", "span", f"= {seller}"),
        ("When is (the /)payment due?", "date", due),
        (
            "How many days (are there between {the <paper> date} and/after {the <paper> date} is) "
            "{the due date}?",
            "days_between",
            issued,
            due,
        ),
        ("(How much was the (discount/deposit)/What is the (late fee/warranty period))?", "none"),
    ]
    for template, *program in questions:
        draft.ask(template, *program, **words)


def write_statement(draft: Draft) -> None:
    """Questions that name the statement's own unit, or none, get the figures as they are printed."""
    rng = draft.rng
    scale, year = rng.choice(["thousand", "thousand", "million"]), rng.randint(1995, 2025)
    years = [year, year - 1][:: rng.choice([1, 1, -1])]
    draft.line(
        f"{names.company(rng)}: selected figures (" + draft.word(f"(dollars /amounts /)in {scale}s") + ")"
    )
    as_lines = draft.chance(0.5)
    if as_lines:
        draft.line(f"Item | {years[0]} | {years[1]}")
    figures: dict[tuple[str, int], tuple[str, int]] = {}
    items = rng.sample(ACCOUNT_ITEMS, rng.randint(3, 6))
    for item in items:
        base = round(spread(rng, 2_500, 900_000) if scale == "thousand" else spread(rng, 40, 900))
        values = [base, round(base * (1 + rng.choice([-1, 1]) * rng.uniform(0.03, 0.4)))]
        marks = [draft.mark(f"{value:,}") for value in values]
        figures |= {
            (item, when): (mark, value) for when, mark, value in zip(years, marks, values, strict=True)
        }
        if as_lines:
            draft.line(f"{item.capitalize()} | {marks[0]} | {marks[1]}")
        else:
            draft.say(
                "<i> (came to/totaled/stood at) ($<a> in <x>(, compared with/ and/, against) $<b> in <y>/"
                "$<a> and $<b> in <x> and <y>, respectively).",
                i=item,
                a=marks[0],
                b=marks[1],
                x=years[0],
                y=years[1],
            )
    for item in items * 2:
        (old, before), (new, after) = figures[item, year - 1], figures[item, year]
        other, when = rng.choice([name for name in items if name != item]), rng.choice(years)
        own, others = figures[item, when][0], figures[other, when][0]
        span = "(from {<x>} to {<y>}/between {<x>} and {<y>})"
        move, percent = ("increase", "percent_change") if after > before else ("decrease", "percent_decrease")
        side, word = rng.choice([("larger", "(higher/larger)"), ("smaller", "(lower/smaller)")])
        full = f"*{scale}" if draft.chance(0.35) else ""
        unit = (
            "(, in dollars/ in full/, in actual dollars)"
            if full
            else f"(, in {scale}s/ in {scale}s of dollars/)"
        )
        questions: list[tuple[str, ...]] = [
            (f"What (was/were) {{<i> in <w>}}{unit}?", f"number{full}", own),
            (f"What was the change in <i> {span}{unit}?", f"change{full}", old, new),
            (f"(By how much/How much) did <i> {move} {span}{unit}?", f"difference{full}", old, new),
            (f"What was the percentage change in <i> {span}?", "percent_change", old, new),
            (f"By what (percent/percentage) did <i> {move} {span}?", percent, old, new),
            (
                f"What (was the (sum/total) of/is the combined amount of) {{<i>}} and {{<o>}} in <w>{unit}?",
                f"sum{full}",
                own,
                others,
            ),
            (
                f"What was the average of <i> (over the two years/for <x> and <y>){unit}?",
                f"average{full}",
                f"{old}; {new}",
            ),
            ("What was the ratio of {<i>} to {<o>} in <w>?", "ratio", own, others),
            (f"Which was {word} in <w>, {{<i>}} or {{<o>}}?", side, own, others),
            (f"(In which year was <i>/When was <i>) {word}, {{<x>}} or {{<y>}}?", side, old, new),
        ]
        for template, *program in rng.sample(questions, 3):
            draft.ask(template, *program, i=item, o=other, w=when, x=year - 1, y=year)
