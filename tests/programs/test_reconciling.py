import pytest
from mentions import run

PLOTS = "Of 36 plots, a quarter of them are let, two thirds have sheds and 1/8 of them flood. Fees rose 30%."


@pytest.mark.parametrize(
    ("operation", "operands", "answer", "explanation"),
    [
        ("percent_of", ["a quarter", "36"], "9", "0.25 * 36 = 9"),
        ("percent_of", ["36", "two thirds"], "24", "36 * two thirds = 24"),
        ("subtract_percent", ["36", "a quarter"], "27", "36 - 0.25 * 36 = 27"),
        ("add_percent", ["36", "1/8"], "40.5", "36 + 0.125 * 36 = 40.5"),
        ("complement", ["two thirds"], "33.33", "100 - 100 * two thirds ≈ 33.33"),
        ("complement_two", ["a quarter", "1/8"], "62.5", "100 - 100 * (0.25 + 0.125) = 62.5"),
        ("difference", ["30", "a quarter"], "5", "30 - 100 * 0.25 = 5"),
        ("is_more", ["two thirds", "30"], "yes", "is 100 * two thirds > 30? yes"),
        ("percent_of", ["30", "a quarter"], "0.075", "30% of 0.25 = 0.075"),
        ("sum", ["a quarter", "1/8"], "0.375", "0.25 + 0.125 = 0.375"),
    ],
)
def test_a_fraction_is_that_share_of_the_whole(operation, operands, answer, explanation):
    result = run(PLOTS, operation, *operands)
    assert (result.spans, result.explanation) == ((answer,), explanation)


def test_a_bare_decimal_stays_a_percentage():
    assert run("The percentage fee is 0.5 on 200.", "percent_of", "0.5", "200").spans == ("1",)


@pytest.mark.parametrize(
    ("text", "operation", "operands", "display"),
    [
        ("Plan A is $10/month and plan B $100/year.", "is_more", ["10", "100"], "yes"),
        ("Plan A is $10/month and plan B $100/year.", "number", ["largest: 10; 100"], "$10/month"),
        ("Rice is $2/lb or $3/kg.", "is_more", ["2", "3"], "yes"),
        ("It has 456 people per square mile (176/km²).", "difference", ["456", "176"], "280"),
        ("$10 a month for 12, and $5 a year.", "a * b + c", ["10", "12", "5"], "$125"),
        ("A fee of 30 bps on $10,000.", "percent_of", ["30", "10,000"], "$30"),
        ("It pays $500 a week for 12 months.", "product", ["500", "12"], "$26,000"),
        ("A term of 12 months, or 365 days.", "is_equal", ["12", "365"], "yes"),
        ("A shelf of 2 m by 50 cm.", "product", ["2", "50"], "1 m²"),
        ("A tank of 2 m by 50 cm by 3 m.", "a * b * c", ["2", "50", "3"], "3 m³"),
        ("A 1500 W heater ran 4 hours at $0.20/kWh.", "a * b * c", ["1500", "4", "0.20"], "$1.20"),
        ("Use 700 ml for 30 cups. We need 45 cups.", "a * b / c", ["700", "45", "30"], "1,050 ml"),
        ("It is $3 an hour or $20 a day.", "difference", ["3", "20"], "$17"),
        ("We pay $10 a month, $5 a month and $100 a year.", "sum_three", ["10", "5", "100"], "$280"),
        ("At $40 an hour, I work 5 days of 8 hours.", "a * b * c", ["40", "5", "8"], "$1,600"),
        ("A 2 kW pump runs 5 hours a day for 30 days.", "a * b * c", ["2", "30", "5"], "300 kWh"),
        ("The rate rose half a point from 5%.", "sum", ["half", "5"], "5.5%"),
        ("Hourly rate: $40, for 90 minutes.", "a * b / 60", ["40", "90"], "$60"),
        ("Monthly payment: $300, for 5 years.", "a * b * 12", ["300", "5"], "$18,000"),
        ("Monthly payment: $300, for 5 flats.", "a * b * 12", ["300", "5"], "$18,000"),
        ("Lunch is £4 a day, 5 days for 38 weeks.", "a * b * c", ["5", "4", "38"], "£760"),
        ("Shifts are 8 hours, on 3 days.", "product", ["3", "8"], "24 hours"),
        ("480 hours are 12 weeks. Take 3 weeks.", "a * b / c", ["3", "480", "12"], "120 hours"),
        ("It serves 200 requests/sec for 2 minutes.", "product", ["200", "2"], "24,000"),
        ("Tea is £2.50 and a bun 80 pence.", "sum", ["2.50", "80"], "£3.30"),
        ("The rate of 4.5% rose 25 bps.", "sum", ["4.5", "25"], "4.75%"),
        ("Tea is 90 pence and a bun 80 pence.", "sum", ["90", "80"], "£1.70"),
        ("Pay is $500 biweekly, for 8 weeks.", "product", ["500", "8"], "$2,000"),
        ("One tank takes 2 bar and one 20 psi.", "is_more", ["2", "20"], "yes"),
    ],
)
def test_amounts_meet_on_one_footing(text, operation, operands, display):
    assert run(text, operation, *operands).display == display


def test_a_change_of_footing_is_a_step_of_the_working():
    plans = run("Plan A is $10/month and plan B $100/year.", "difference", "10", "100")
    assert plans.explanation == "10 per month = 120 per year; 120 - 100 = 20"
    assert [place.start for place in plans.evidence] == [11, 32]
    fee = run("A fee of 30 bps on $10,000.", "percent_of", "30", "10,000")
    assert fee.explanation == "30 basis points = 0.3%; 0.3% of $10,000 = $30"


@pytest.mark.parametrize(
    ("text", "operation", "operands", "display"),
    [
        ("Brie is £1.20/100 g. We want 250 g.", "product", ["1.20", "250"], "£3"),
        ("Brie is £1.20 per 100 g. We want 2 kg.", "product", ["2", "1.20"], "£24"),
        ("Brie is £1.20 per 100 g. We want 100 g.", "product", ["1.20", "100#2"], "£1.20"),
        ("It has 8 g of fat per 100 ml, and holds 330 ml.", "product", ["8", "330"], "26.4 g"),
        ("Parking is $2 every 30 minutes. We stay 4 hours.", "product", ["2", "4"], "$16"),
        ("Calls cost $5 per 1,000. We made 20,000.", "product", ["5", "20,000"], "$100"),
        ("Eggs are $3 a dozen. We need 24.", "product", ["3", "24"], "$6"),
        # The formula divides by the basis itself.
        ("Brie is £1.20 per 100 g. We want 250 g.", "a * b / c", ["1.20", "250", "100"], "£3"),
        ("Calls cost $5 per 100. We made 300.", "a * b / 100", ["5", "300"], "$15"),
        ("Parking is $3 per 30 minutes. We stay 4 hours.", "a * b * 2", ["3", "4"], "$24"),
        # Only a price is "for" its basis.
        ("Rooms are $120 for 2 nights. We stay 4 nights.", "product", ["120", "4"], "$240"),
        ("It drew 2 kW for 3 hours, and then for 5 hours.", "product", ["2", "5"], "10 kWh"),
        ("Pizza is $12 / 16 for a large. We want 20.", "product", ["12", "20"], "$240"),
        # These count packs, which is not what the basis measures.
        ("Brie is £1.20 per 100 g. We want 3 packs.", "product", ["1.20", "3"], "£3.60"),
        ("Flyers are £5 per 100. We want 3 boxes.", "product", ["5", "3"], "£15"),
        ("It is £5 for 2 adults, in 4 rooms.", "product", ["5", "4"], "£20"),
    ],
)
def test_a_price_per_many_is_multiplied_per_one(text, operation, operands, display):
    assert run(text, operation, *operands).display == display


PLANS = "Basic is $10 a month, Pro $15 a month and Team $600 a year. Help is $40 an hour, and setup $90."


@pytest.mark.parametrize(
    ("question", "operation", "operands", "answer"),
    [
        ("What is Team per month?", "number", ["600"], "50"),
        ("Basic's annual cost?", "number", ["10"], "120"),
        ("How much more does Pro cost a year?", "difference", ["15", "10"], "60"),
        ("What is Basic per year?", "a * 12", ["10"], "120"),
        ("What is Basic per month?", "number", ["10"], "10"),
        ("What is Basic?", "number", ["10"], "10"),
        ("What was Basic a year ago?", "number", ["10"], "10"),
        ("Is Basic monthly or yearly, and how much?", "number", ["10"], "10"),
        ("What is Basic on the annual plan?", "number", ["10"], "10"),
        ("What is Basic, billed annually?", "number", ["10"], "10"),
        ("What is the Annual price?", "number", ["10"], "10"),
        ("What is Basic if I sign for a year?", "number", ["10"], "10"),
        ("I earn $70,000 per year. What is Basic?", "number", ["10"], "10"),
        ("What is Basic, used once per week?", "number", ["10"], "10"),
        ("What is help per week?", "number", ["40"], "40"),
        ("What is setup per year?", "number", ["90"], "90"),
    ],
)
def test_a_rate_is_given_per_the_period_that_is_asked_for(question, operation, operands, answer):
    assert run(PLANS, operation, *operands, question=question).spans == (answer,)


def test_a_restated_sum_is_bracketed():
    result = run(PLANS, "difference", "15", "10", question="How much more is Pro per year?")
    assert result.explanation == "(15 - 10) per month = 60 per year"


def test_the_asked_period_is_shown_and_leaves_no_place_in_the_text():
    result = run(PLANS, "number", "600", question="What is Team per month?")
    assert (result.explanation, result.display, result.place) == (
        "600 per year = 50 per month",
        "$50/month",
        None,
    )
