"""Values whose reading depends on the lines, columns and tables around them."""

from decimal import Decimal

import pytest

from modeling_ernie.program_calendar import spell_date
from modeling_ernie.text_passage import Text

DATES = [
    ("December 15, 2006\nYear 2 of the plan", "15 December 2006"),
    ("Founded in 1998\r\nDays open: 5", "1998"),
    ("the 31 March 2021 year end", "31 March 2021"),
    ("They marched 1850\nmiles", ""),
    ("_March 3, 2020_ and **_4 May 2021_**", "3 March 2020; 4 May 2021"),
    ("Released 11/22 and patched 11/29", "22 November; 29 November"),
    ("Agenda\n* 12/13 retro", "13 December"),
    ("Date,Sales\n3/4,20\n3/16,30", "4 March; 16 March"),
    ("She scored 9/14, 7/20 passed, see page 2/14, and 5/31 (16%) left", ""),
    ("We leave at 7.45 and arrive at 9.10", "07:45; 09:10"),
    ("Open 9.00-17.30 on weekdays", "09:00; 17:30"),
    ("Bus,Departs,Fare\nRed,7.45,2.50\nBlue,9.10,3.10", "07:45; 09:10"),
    ("Shares closed at 7.45. The bus left at 9.10 km. Starting from 4.12, it works.", ""),
    ("Pay by midnight on 3 May", "3 May 24:00"),
    ("Ticket: 2019, #2021, issue 2020 and tickets 2011 and 2012 closed on 3 May", "3 May"),
    ("Paid 2000 at 1998 Main Street, and paid 2019 taxes", "2019"),
    ("Town,Units,Year\nEly,1990,2001\nRye,2015,2002", "2001; 2002"),
    ("FY24 sales", "2024"),
]
VALUES = [
    ("It took 1h30, 2hr05 or 1h 15.", "90 minute, 125 minute, 75 minute"),
    ("Stay a fortnight", "1 fortnight"),
    ("_$1.2M_ in snake_case_2", "1200000 USD"),
    ("winds of 20 knots or 25 kt", "20 nautical_mile, 25 nautical_mile"),
    ('a 9" tin, and he said "give me 5"', "9 inch, 5"),
    ("3 × 10^8 and 2x10⁻³", "300000000, 0.002"),
    ("Land,People\nItaly,60,882,896\nNauru,900", "60882896, 900"),
    ("a,b,c\n60,882,896\n12,345,678", "60, 882, 896, 12, 345, 678"),
    ("Item,Price,Stock\nSofa,$1,200,450\nLamp,$45,300", "1200 USD, 450, 45 USD, 300"),
    (
        "Item,Qty,Amount\nLabour (hours),5,240\nPipe (m),6,45",
        "5 hour, 240, 6 metre, 45",
    ),
    (
        "(in thousands)\nSite,Sales,Up\nEly,$12,6%\nRye,9,(8)",
        "12000 USD, 6 percent, 9000 USD, -8 percent",
    ),
    (
        "(in thousands)\nLine,Now\nSales,$12\nMargin,6%\nCosts,9",
        "12000 USD, 6 percent, 9000 USD",
    ),
    ("Line,Now\nState,21%\nOther,2\nTotal,23%", "21 percent, 2 percent, 23 percent"),
    ("Line,Now\nUptime,99%\nFaults,2\nErrors,1%", "99 percent, 2, 1 percent"),
    ("Item,Share (%),Cost\nRent ($000),60,5\nTax %,5,$20", "60 percent, 5000 USD, 5 percent, 20 USD"),
    (
        "(In millions, except shares, which are in thousands)\nLine,Now\nSales,$3\nDiluted shares,15",
        "3000000 USD, 15000",
    ),
    (
        "(in thousands, except share and per share data)\nLine,Now\nSales,$3\nAverage shares,15\n"
        "Income used in computing earnings per share,2\nEarnings per share,0.5",
        "3000 USD, 15, 2000 USD, 0.5 USD",
    ),
    (
        "(in thousands)\nLine,Now\nDebtors net of allowances of $2,$30\nStock at $1 par value,4",
        "2000 USD, 30000 USD, 1 USD, 4000 USD",
    ),
    ("Line,June (in thousands),July\nCash,$3,$4\nDebt,1,2", "3000 USD, 4000 USD, 1000 USD, 2000 USD"),
    (
        "(in thousands)\nLine,June\nCash,$3\nDebt,1\n\nLine,July\nCash,$4\nDebt,2\n\n"
        "Staff:\nSite,July\nEly,7\nRye,8",
        "3000 USD, 1000 USD, 4000 USD, 2000 USD, 7, 8",
    ),
]


@pytest.mark.parametrize(("text", "expected"), DATES)
def test_dates(text, expected):
    assert "; ".join(map(spell_date, Text(text).dates)) == expected


@pytest.mark.parametrize(("text", "expected"), VALUES)
def test_values(text, expected):
    items = [item.partition(" ") for item in expected.split(", ")]
    found = [(number.value, number.unit) for number in Text(text).numbers]
    assert found == [(Decimal(value), unit) for value, _, unit in items]


def test_no_date_runs_from_one_row_into_the_next():
    assert not any(date.day for date in Text("Month,Units\nApril,20\nMay,30").dates)


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_wrap_inside_a_name_is_a_wrap(line_break):
    text = Text(f"Ana Lee scored, Ana Roy scored, then Ana{line_break}Lee scored again.")
    assert len(text.layout.blocks) == 1
