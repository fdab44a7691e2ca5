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
