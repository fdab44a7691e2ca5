from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.text_layout import read_layout
from modeling_ernie.text_quantities import read_quantities
from recipe.generators.table_spelling import SPELLINGS, spell_table

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)

SCALES = [
    ("1.2M followers, 300K fans and 5k users", "1200000, 300000, 5000"),
    ("$5MM, £2bn, €3 mil and 4.5B people", "5000000 USD, 2000000000 GBP, 3000000 EUR, 4500000000"),
    ("₹2 crores and Rs. 45 lakhs", "20000000 INR, 4500000 INR"),
    ("8m people climbed 20m on a 5m pole", "8000000, 20 metre, 5 metre"),
    ("CABLE TIE 4.8MM (BLACK), 6MM BOLTS", "4.8 millimetre, 6 millimetre"),
    ("2.5MM subscribers, 3MM SHARES and $1.5MM", "2500000, 3000000, 1500000 USD"),
    ("| Part | Size |\n|---|---|\n| Pin | 2.5MM |", "2.5 millimetre"),
    ("| Shop | Sales ($) |\n|---|---|\n| Ely | 2.5MM |", "2500000 USD"),
    ("Visitors fell from 1.2m to 1.1m. Visitors walk 50m.", "1200000, 1100000, 50 metre"),
    ("raised 12 M€", "12000000 EUR"),
    ("Dress $23.99T\nSubtotal $23.99", "23.99 USD, 23.99 USD"),
    ("Market value $2.95T\n", "2950000000000 USD"),
    ("Qty 2 100.00, FY25 196", "2, 100, 25, 196"),
    ("seat 12B has a 4K screen", "12, 4"),
    ("it grew from 50 to 10 million", "50, 10000000"),
    ("it fell from 50 to 10 million", "50000000, 10000000"),
    ("**$1.2** **million** and **-5** kg", "1200000 USD, -5 kilogram"),
]
SIGNS = [
    ("Income was (1,200), $(60) million or (3.5)%.", "-1200, -60000000 USD, -3.5 percent"),
    ("Smith (42) met the Poles (1,200) and Finns (3.5%).", "42, 1200, 3.5 percent"),
    ("The costs are (1) rent and (2) food.", "1, 2"),
    ("Change: -$4.50\nDiscount 2.00-", "-4.5 USD, -2"),
    ("a mean of 3.5+/-1.1", "3.5, 1.1"),
]
FRACTIONS = [
    ("3/4 cup, 1 1/2 tsp and 2½ lb", "0.75 cup, 1.5 teaspoon, 2.5 pound"),
    ("open 24/7 with 4/6 GB, due 3/4", "24, 7, 4 gigabyte, 6 gigabyte, 3, 4"),
    ("half of them and a quarter of us in the first half of May", "0.5, 0.25"),
    ("half an hour, three quarters of a mile, an hour and a half later", "0.5 hour, 0.75 mile, 1.5 hour"),
    ("Of 80 plots, three quarters are let, a fifth were sold and half have sheds.", "80, 0.75, 0.2, 0.5"),
    (
        "Coats are a quarter off, the hall was three quarters full, and hats are half price.",
        "0.25, 0.75, 0.5",
    ),
    (
        "Of 30 men, two were hurt and a third was lost. They led 21-0 after three quarters.",
        "30, 2, 3, 21, 0, 3",
    ),
    ("Rent is $90 a quarter, and was $80 a quarter earlier.", "90 USD/quarter, 80 USD"),
    ("Sundays pay double, nights triple that, and pupils pay half.", "2, 3, 0.5"),
    ("a double room for 2, double-digit growth and plans to double the fleet", "2"),
    ("three quarters of this year's crop", "0.75"),
    ("Dad ate three eighths and Kit a quarter.", "0.375, 0.25"),
    ("a twentieth of it, one eighth to Ann, a quarter as much, one fifth place", "0.05, 0.125, 0.25, 1, 5"),
    ("two thirds of it", "0." + "6" * 59 + "7"),
    ("12,5 kg, 1 234,56 € and €1.200", "12.5 kilogram, 1234.56 EUR, 1200 EUR"),
    ("CHF 1'200.50", "1200.5 CHF"),
    ("2/5 were men and one fifth stayed", "0.4, 0.2"),
    ("€1.459 per litre", "1.459 EUR/litre"),
]
UNITS = [
    ("within ninety (90) days", "90 day, 90 day"),
    ("5 ft 2 in; 4h12m; 1 hour and 30 minutes; 2 lb 3 oz", "62 inch, 252 minute, 90 minute, 35 ounce"),
    ("She is 5'6\" and he is 6-foot-2.", "66 inch, 74 inch"),
    ("between 1 hour and 30 minutes", "1 hour, 30 minute"),
    ("5 dollars and 20 cents", "5.2 USD"),
    ("250gr of flour, 80 GR BUTTER and a 55gr bullet", "250 gram, 80 gram, 55"),
    ("Raise the 30s timeout to a 300s delay; it took 120s.", "30 second, 300 second, 120 second"),
    ("In her 30s she missed the 80s and the 1990s pause.", "30, 80, 1990"),
    ("RAIN 1.25 IN\nSNOW 2.50 IN AT THE PASS. A BOARD 8 IN WIDE.", "1.25 inch, 2.5 inch, 8 inch"),
    ("PAID 1.50 IN CASH FOR A 3 IN 1 OIL, AND 2.50 IN\nCOINS", "1.5, 3, 1, 2.5"),
    ("Take 6 unpaid weeks and 4 sick days; 5 left days later.", "6 week, 4 day, 5"),
    ("Staff 12\nSick days taken", "12"),
    ("aged 41.5 +/- 6.2 years, at 70 ± 9 kg", "41.5 year, 6.2 year, 70 kilogram, 9 kilogram"),
    ("a load of 200 ± 5% and a yield of 41.5 ± 2.5%", "200, 5 percent, 41.5 percent, 2.5 percent"),
    (
        "Hourly rate: $40. A monthly fee of $10, and bi-weekly pay of $900",
        "40 USD/hour, 10 USD/month, 900 USD",
    ),
    ("£900 pcm, £200 pw or $10/user/month", "900 GBP/month, 200 GBP/week, 10 USD/month"),
    ("Uptime 3d 4h, prep 15m, 50 µL", "76 hour, 15 minute, 50 microlitre"),
    ("Call length 00:45:30, the next 00:12:10. It began at 09:30:00", "2730 second, 730 second, 9, 30, 0"),
    ("Logged 7:30 hrs. It took 3:45 min. Length: 4:15", "7.5 hour, 3.75 minute, 4.25"),
    ("Run\tDuration\nA\t58:30\nB\t1:02:00", "58.5 minute, 3720 second"),
    ("Passengers walked 500m to pay ₹45.75CR on invoice 12 500", "500 metre, 457500000 INR, 12500"),
    ("one seventh-round pick, a third full season and 2 vans and a third smaller van", "1, 7, 3, 2, 3"),
    ("Item\tAmount\nShop\t- $40.00\nRefund\t£15.00CR", "-40 USD, 15 GBP"),
    ("Worked 9:00-17:00", "9, 0, 17, 0"),
    ("| Start | Duration |\n|---|---|\n| 9:15 | 1:02:03 |", "9, 15, 3723 second"),
    ("HAIL <.50IN", "0.5 inch"),
    ("p < 0.01 and 4 ± 2 days", "0.01, 4 day, 2 day"),
    ("It lasted 2.6 (2.1-3.0) h.", "2.6 hour, 2.1 hour, 3 hour"),
    ("a stay of 6 [IQR 4 to 9] days", "6 day, 4 day, 9 day"),
    ("Form 12 (3-4) days; a mean of 5 (4-6) in men", "12, 3, 4, 5, 4, 6"),
    ("PENS 4X2.75 11.00, INK 2 X3.50", "4, 2.75, 11, 2, 3.5"),
    ("MILK 6X200ML, MODEL AB3X10, AN X5", "6, 200 millilitre"),
    ("Terms: net 45", "45 day"),
    ("Reply within a week or pay $5 a day.", "1 week, 5 USD/day"),
    ("It was $5 million a year earlier.", "5000000 USD, 1 year"),
    ("$40/hour, 15 mg/kg, 60 mph", "40 USD/hour, 15 milligram/kilogram, 60 mile/hour"),
    ("a 30-day trial of 10 to 15 minutes", "30 day, 10 minute, 15 minute"),
    ("kicks of 20, 30, and 41 yards", "20 yard, 30 yard, 41 yard"),
    ("In 1990, 5% left; sales rose by 200, or 4%.", "1990, 5 percent, 200, 4 percent"),
    ("$10-15 per hour", "10 USD/hour, 15 USD/hour"),
    ("3 in 1990, two second-half goals, the 3rd quarter, the 1990s, 5G", "3, 1990, 2, 3, 1990, 5"),
    ("It weighs 12 pounds. Much later on, it cost 30 pounds.", "12 pound, 30 GBP"),
    ("All prices are in Canadian dollars. Tea is $4, or US$3.", "4 CAD, 3 USD"),
    ("RM 12.50, 50p and 25 basis points", "12.5 MYR, 50 penny, 25 basis_point"),
    ("Rooms: 5\nDays: 3", "5, 3 day"),
    ("A cut costs R450 and a trim R120, in room R12.", "450 ZAR, 120 ZAR"),
    ("Item,Price\nCut,R450\nTrim,R120", "450 ZAR, 120 ZAR"),
    ("Room,Price\nR101,45\nR102,50", "45, 50"),
    ("Fees: R450/R120", "450 ZAR, 120 ZAR"),
    ("R1,200.50, R 35, R2.5 million, R1 200 or -R80", "1200.5 ZAR, 35 ZAR, 2500000 ZAR, 1200 ZAR, -80 ZAR"),
    ("Take the R44 past R101 with R2-D2. The total is 6.", "6"),
    ("249,50 kr, kr. 12,75, 1.299 kr and 89,90 Kč", "249.5, 12.75, 1299, 89.9"),
    ("It is 12.50 kr.", "12.5"),
    ("He was 14 stone last May and lost half a stone.", "14 stone, 0.5 stone"),
    ("12st 4lb; 11st4lb; 21 st 2 lbs; 12 stone 4.", "172 pound, 158 pound, 296 pound, 172 pound"),
    ("Her weight fell from 12st to 11st by the 21st.", "12 stone, 11 stone, 21"),
    ("14 stone steps, 3 stones, the 1st 5 lb bag and 12 St John Street", "14, 3, 1, 5 pound, 12"),
    ("In 1990 a stone was laid, and in 1991 stone was cut.", "1990, 1991"),
    ("IV 1.2 L. Urine 2 L. The ward is at 10 W Main Street.", "1.2 litre, 2 litre, 10"),
    ("It is £72 a year and a half plot is £40.", "72 GBP/year, 40 GBP"),
    ("It is £72 and a half plot is £40.", "72 GBP, 40 GBP"),
    ("2 years and a half, or $2 and a half million", "2.5 year, 2500000 USD"),
    ("$5 million¹ for 3 km² and 4 kg¹", "5000000 USD, 3 square_kilometre, 4 kilogram"),
]
CAPTIONS = [
    ("| Item | RMB’Million |\n|---|---|\n| Cash | 5 |\n| Debt | (6) |", "5000000 CNY, -6000000 CNY"),
    (
        "| (In millions) | Owed |\n|---|---|\n| 4% Notes due soon | 5 |\n| Loan | 6 |",
        "4 percent, 5000000, 6000000",
    ),
    (
        "All figures are in thousands of dollars. In 2020 our 12 shops took 5,000, up 4%.",
        "2020, 12, 5000000 USD, 4 percent",
    ),
    ("It ended in thousands of deaths. Some 40 fled.", "40"),
    ("At 31 March 2020 £'000\nCash 420\nStock 180", "31, 2020, 420000 GBP, 180000 GBP"),
    ("Sales (in millions) were 5 and 6. We have 7.", "5000000, 6000000, 7"),
    (
        "(in millions, except per share data)\n\n| | 2023 |\n|---|---|\n| Sales (1) | $50 |\n| Tax | (7) |\n"
        "| Margin | 12% |\n| Earnings per share | 1.25 |\n| Shares | 40 |\n| Employees | 90 |",
        "2023, 1, 50000000 USD, -7000000 USD, 12 percent, 1.25 USD, 40000000, 90",
    ),
    (
        "| $m | Sales | Growth % |\n|---|---|---|\n| North | 5 | 3 |\n| South | 2bn | 4 |",
        "5000000 USD, 3 percent, 2000000000 USD, 4 percent",
    ),
    (
        "| Year | Visitors (000s) | Staff |\n|---|---|---|\n| 2020 | 5 | 3 |\n| 2021 | 6 | 4 |",
        "2020, 5000, 3, 2021, 6000, 4",
    ),
    (
        "name,duration_min,Weight (kg),Price ($)\nAnn,5,6,7\nBob,1,2,3",
        "5 minute, 6 kilogram, 7 USD, 1 minute, 2 kilogram, 3 USD",
    ),
    ("| Item | Count |\n|---|---|\n| Pens | 4 |\n| Miles driven | 9 |", "4, 9 mile"),
    ("| Town | Sales |\n|---|---|\n| Ely | 5 |\n| Rye | 6 |\n\nNote: amounts in thousands.", "5000, 6000"),
]

COLUMNS = [
    ("Item,Qty,Unit\nFlour,1.5,kg\nSugar,400,g\nEggs,3,each", "1.5 kilogram, 400 gram, 3"),
    ("Item,UOM,Qty,Price\nFlour,KG,2,$3\nSoap,bar,4,$1", "2 kilogram, 3 USD, 4, 1 USD"),
    ("Job,Qty,Unit,Rate\nPlan,2,days,200\nFit,4,hrs,30", "2 day, 200, 4 hour, 30"),
    ("Item,Price,Unit\nFlour,2,kg\nOil,4,L", "2, 4"),
    ("Plan,Amount,Unit\nBasic,10,month\nPro,99,year", "10, 99"),
    ("Shop,Qty,Amount,Currency\nEly,2,30,EUR\nRye,1,$4,CAD", "2, 30 EUR, 1, 4 CAD"),
    ("Shop,Amount,Currency,Rate,Total\nEly,10,EUR,2,20\nRye,5,GBP,3,15", "10 EUR, 2, 20, 5 GBP, 3, 15"),
    ("4.0K\tdocs\n350M\tsrc\n12G\tdata", "4 kibibyte, 350 mebibyte, 12 gibibyte"),
    ("File,Size\na.log,4.0K\nb.zip,350M", "4 kibibyte, 350 mebibyte"),
    ("File,Views\na.mp4,4.0K\nb.mp4,350M", "4000, 350000000"),
    ("Fund,Size\nAsh,900K\nElm,350M", "900000, 350000000"),
]
RATED_PARTS = [
    ("5 days, 6 hours a day", "5 day, 6 hour/day"),
    ("3 months, 2 days a week", "3 month, 2 day/week"),
    ("1 hour 30 minutes a day", "90 minute/day"),
]


def described(text):
    numbers = read_quantities(read_layout(text))
    return [(number.value, number.unit + f"/{number.per}" * bool(number.per)) for number in numbers]


@pytest.mark.parametrize(
    ("text", "expected"), SCALES + SIGNS + FRACTIONS + UNITS + CAPTIONS + COLUMNS + RATED_PARTS
)
def test_values_and_units(text, expected):
    items = [item.partition(" ") for item in expected.split(", ")]
    assert described(text) == [(Decimal(value), unit) for value, _, unit in items]


@pytest.mark.parametrize(
    "above",
    ["FOUR MILLION, TWO HUNDRED THOUSAND, SIX HUNDRED", "Signed in Leeds, York, and Hull", "Ely,Rye,Bath"],
)
@pytest.mark.parametrize("below", ["DOLLARS ($4,200,600).", "for $4,200,600 in all"])
def test_a_sum_in_wrapped_prose_is_not_cut_into_cells(above, below):
    text = f"{above}\n{below}"
    assert not read_layout(text).tables
    assert described(text)[-1] == (4200600, "USD")


def test_a_label_that_ends_in_a_digit_still_opens_a_csv_row():
    assert [value for value, _ in described("Shop,Jan,Feb\nUnit 4,200,600")] == [4, 200, 600]


def test_spans_hold_compounds_and_brackets_and_scales_are_kept():
    text = "It is 5 ft 2 in tall, lost $(60) million and has 1.2M fans."
    found = [(text[number.start : number.end], number.scale) for number in read_quantities(read_layout(text))]
    assert found == [("5 ft 2 in", 1), ("(60) million", 10**6), ("1.2M", 10**6)]


HEADERS = {
    "Sales": (1, ""),
    "Weight (kg)": (1, "kilogram"),
    "Cost (£'000)": (1000, "GBP"),
    "Share %": (1, "percent"),
}
FIGURES = st.tuples(st.integers(-99999, 99999).filter(bool), st.integers(0, 2), st.booleans())


@quick
@given(st.permutations(list(HEADERS)), st.lists(st.tuples(FIGURES, FIGURES), min_size=2, max_size=4))
def test_a_table_gives_the_same_values_in_all_four_spellings(headers, figures):
    rows, expected = [["Town", *headers[:2]]], []
    for town, row in zip(["Ely", "Rye", "Wells", "Bath"], figures, strict=False):
        rows.append([town])
        for header, (digits, places, bracketed) in zip(headers, row, strict=False):
            value = Decimal(digits).scaleb(-places)
            rows[-1].append(f"({-value:,f})" if bracketed and value < 0 else f"{value:,f}")
            expected.append((value * HEADERS[header][0], HEADERS[header][1]))
    for spelling in SPELLINGS:
        assert described(spell_table(rows, spelling)[0]) == expected, spelling


PIECES = (
    "1~20~000~,~.~ ~\n~|~(~)~$~%~-~/~a ~day~ ft ~in ~h~m~half ~and ~thousands~net ~: ~'~\"~per ~½~e9~\t~two "
)


@settings(quick, max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split("~")), max_size=20).map("".join))
def test_any_text_gives_sorted_spans(text):
    position = 0
    for number in read_quantities(read_layout(text)):
        assert position <= number.start < number.end <= len(text)
        position = number.end


@quick
@given(st.integers(0, 99), st.integers(0, 59), st.integers(0, 59))
def test_a_labelled_duration_round_trips(hours, minutes, seconds):
    found = described(f"Duration: {hours}:{minutes:02}:{seconds:02}")
    assert found == [(3600 * hours + 60 * minutes + seconds, "second")]
