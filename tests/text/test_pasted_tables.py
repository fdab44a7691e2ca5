import time

import pytest

from modeling_ernie.data.notation import parse_question
from modeling_ernie.text_layout import read_layout
from modeling_ernie.text_passage import Text

TRIP = (
    "Item            Qty  Cost\nTaxi            1    20\n{}\nBus             3    5\nTea             1    2"
)
COSTS = "Item            Cost\nTaxi            20\nBus             5\n"
SITES = "Site Jan Feb\nEast 210 305\nWest 100 120\n{}\nSouth 50 60"
CARD = "Date Description Amount\n03/02 WHOLE FOODS 40.12\n03/05 SHELL OIL 5744 35.00\n{}03/07 NETFLIX 15.49"
INVOICE = "Description Qty Unit Price Amount\nWeb design 2 100.00 200.00\n{}Office 365 3 50.00 150.00"
BANK = (
    "Date Details Amount Balance\n1 Mar Opening balance 90.00\n3 Mar Shop -40.00 50.00\n5 Mar Pay 9.00 59.00"
)
REGIONS = "Region\tRep\tSales\nEast\tAnn\t100\n\tBob\t150\nWest\tCy\t300\n\tDi\t120"
PAID = "Name\tPaid\nAnn\t80\nBob\t-\nCy\t60\nDi\tn/a"
LEDGER = "Item\tAmount\nOpening balance\t500\nGrocer\t-40\nFuel\t-60"
OWNERS = "Owner\tTask\tHours\nAnn\tPlan\t5\nBob\tBuild\t8\n\tTest\t3\n{}\tDocs\t2"
RENT = "Item Amount\nRent 900\nFood 300\n"
RECEIPT = "Item        Cost\nTea         2.50\nBun         1.00\n"
BILL = "Item\tQty\tPrice\tAmount\nTea\t2\t10\t20\nBun\t1\t10\t10\n\t\tSubtotal\t30\n\t\tVAT 20%\t6"
PARTY = "Item\tCost\nVenue\t500\nBand\t{}\nFood\t200"


@pytest.mark.parametrize(
    ("text", "program", "answer"),
    [
        (TRIP.format("Hotel and meals 2    150"), "total | [Cost]", "177"),
        (TRIP.format("Hotel and two meals 2    150"), "total | [Qty]", "7"),
        (TRIP.format("Hotel 2 150"), "total | [Cost]", "177"),
        (TRIP.format("Room 12              150"), "total | [Qty]", "5"),
        (COSTS + "Hotel and meals 150", "total | [Cost]", "175"),
        ("Item  Qty  Cost\nTaxi  1  20\nBus  3  5\nHotel 2 150\nTea  1  2", "total | [Cost]", "177"),
        (COSTS + "2 @ 2.50\nTea             2", "total | [Cost]", "27"),
        ("Item Price\nTea 1.50\n2 @ 0.75\nBun 2.00", "total | [Price]", "3.5"),
        (COSTS + "Day 2\nTea             2", "total | [Cost]", "27"),
        (COSTS + "Prices rise in June by $1.50", "total | [Cost]", "25"),
        (SITES.format("North - 90"), "total | [Feb]", "575"),
        (SITES.format("North 90"), "total | [Jan]", "360"),
        (SITES.format("Pier 39 1 2"), "total | [Jan]", "361"),
        (CARD.format(""), "total | [Amount]", "90.61"),
        (CARD.format("Ref 88231\n"), "total | [Amount]", "90.61"),
        (CARD.format("HOUSTON TX\n"), "count | [Description]", "3"),
        (CARD.format("PARKING 2.00\n"), "total | [Amount where Date = 03/05]", "37"),
        (CARD.format("") + "\nHow to pay\nMinimum payment 25.00", "total | [Amount]", "90.61"),
        (CARD.format("") + "\nPage 1 of 2", "total | [Amount]", "90.61"),
        (INVOICE.format(""), "total | [Qty]", "5"),
        (INVOICE.format(""), "total | [Unit Price]", "150"),
        (INVOICE.format("Setup 10.00\n") + "\nTax 36.00\nTotal 396.00", "total | [Amount]", "360"),
        ("Qty Item Price\n2 Tea 3.00\n1 Bun 2.50", "total | [Qty]", "3"),
        ("Item Amount\nRent 8.00\nFood 3.00\nBills\nPower 2.00\nGas 1.00", "total | [Amount]", "14"),
        ("Item Cost\nFood 300\nGas 20\nRent 2000\nTea 3", "total | [Cost]", "2323"),
        ("Item Jan Feb\nFood 3 4\nGas 2 1\nRent 2000 2000\nTea 3 1", "total | [Jan]", "2008"),
        ("Sales Rep Jan Feb\nAnn 2 3\nBob 1 1\nCy - 9\nDi 5 6", "total | [Feb]", "19"),
        (CARD.format("03/06 HOTEL\nLEEDS 9.00\n"), "total | [Amount]", "99.61"),
        (CARD.format("") + "\nTotal 90.61\nMinimum payment 25.00", "total | [Amount]", "90.61"),
        (BANK, "total | [Amount]", "-31"),
        (BANK, "count | [Details]", "2"),
        (BANK, "number | largest: [Balance]", "90"),
        (REGIONS, "total | [Sales where Region = East]", "250"),
        (REGIONS, "total | [Sales where Region != East]", "420"),
        (
            REGIONS.replace("\n\tDi", "\nRegion\tRep\tSales\n\tDi"),
            "total | [Sales where Region = West]",
            "420",
        ),
        (
            "Owner,Task,Hours\nAnn,Plan,5\n,Test,3\nBob,Build,8\n,Docs,2",
            "total | [Hours where Owner = Ann]",
            "5",
        ),
        (OWNERS.format("Cy"), "total | [Hours where Owner = Bob]", "8"),
        (OWNERS.format("Ann") + "\n\tShip\t1", "total | [Hours where Owner = Bob]", "8"),
        ("Rank\tName\nA\tAnn\n-\tBob\nB\tCy", "count | [Rank]", "3"),
        (PARTY.format("per page 2"), "total | [Cost]", "702"),
        (RENT + "Updated March 2024", "total | [Amount]", "1200"),
        (RENT + "Rent March 2000", "total | [Amount]", "3200"),
        (RENT + "Page 1 of 2", "total | [Amount]", "1200"),
        (RENT + "Questions? Call 555 0100", "total | [Amount]", "1200"),
        (RENT + "Payment is due within 30\ndays.", "total | [Amount]", "1200"),
        (RENT + "Balance due 1,200", "total | [Amount]", "1200"),
        (RENT + "Total 1,200\nSort code 20 41 12", "total | [Amount]", "1200"),
        ("Sales By Region\nRegion 2015 2020\nEast 100 120\nWest 200 210", "total | [2015]", "300"),
        ("Sales By Region\n2019 2020\nEast 100 120\nWest 200 210", "total | [2019]", "300"),
        ("Item Jan Feb\nFood 3 4\nGas 2 1\nRent 2000 2001\nTea 3 1", "total | [Jan]", "2008"),
        ("Gold Silver Bronze\nAyr 6 8 3\nRye 2 1 5\nEly 9 4\nDiss 2 7", "total | [Gold]", "8"),
        (
            "Item       Qty   Cost\nTaxi       1     20.00\nBus        3     5.00\nSales tax 8%     2.00",
            "total | [Qty]",
            "4",
        ),
        (RECEIPT + "Auth code 482913", "total | [Cost]", "3.5"),
        (RECEIPT + "  was price 3.00\nApple pie   1.00", "total | [Cost]", "4.5"),
        (BILL, "total | [Amount]", "30"),
        (BILL, "total | [Price]", "20"),
        (REGIONS + "\nEast\tEd\t1\nEast\tFay\t2", "total | [Sales where Region = West]", "300"),
        (
            "SKU\tItem\tQty\tCost\nA1\tTea\t1\t2\nB2\tBun\t2\t3\n\tPost\t\t5",
            "total | [Cost where SKU = B2]",
            "3",
        ),
        (PAID, "count | [Paid]", "2"),
        (PAID, "count | [Paid where Paid = n/a]", "1"),
        ("Name\tRegion\nAnn\tNA\nBob\tEU", "count | [Region]", "2"),
        ("Item\tCost\nHome\t\nRent\t8\nPower\t1\nTravel\t\nFuel\t6\nBus\t4", "count | [Item]", "4"),
        ("Name\tScore\nAnn\t\nBob\t8\nCy\t\nDi\t6", "count | [Name]", "4"),
        ("Item\tCost\nTaxi\t20\nItem\tCost\nLunch\t15", "count | [Item]", "2"),
        (LEDGER + "\nClosing balance\t400", "total | [Amount]", "-100"),
        (LEDGER, "total | [Amount]", "400"),
        (PARTY.format("see note 2"), "total | [Cost]", "700"),
        (PARTY.format("TBC by 3 May"), "total | [Cost]", "700"),
        (PARTY.format("about 50"), "total | [Cost]", "750"),
        (PARTY.format("50 (see note 2)"), "total | [Cost]", "750"),
        ("Task\tTook\nBuild\t1h 30m\nTest\t45m\nShip\t2h", "total in minute | [Took]", "255"),
        ("Task\tDuration\nTest\t45m\nShip\t2h", "total in minute | [Duration]", "165"),
    ],
)
def test_a_column_holds_all_its_entries_and_nothing_else(text, program, answer):
    assert parse_question(f"In minutes? | {program}", Text(text)).answers[0].spans == (answer,)


@pytest.mark.parametrize(
    "text",
    [
        "Weekly Sales Report\nEast - 20\nWest - 30\nNorth - 15",
        "Product Launch Notes\nWe shipped version 2\nThe team grew to 14",
        "Item Price\nCoffee 2.50\nTea 2.00\nTable 12\nServer 4",
        "Service Desk\nCall us on 555 0100\nOpen until 5",
        "Item Details\nWeight 20\nHeight 30 40",
        "Payment Details Below\nSort code 20 41 12\nAccount 12345678",
        "Applicant: Ms H. Szabo\nAgent: Lintel, 01632 960518\nOfficer: Quill, 01632 960774",
        "the service was slow\nand we waited 20\nor maybe 30",
        "Details Debit Credit Balance\nShop 40.00 460.00\nPay 900.00 1360.00\nFuel 60.00 1300.00",
    ],
)
def test_a_line_that_does_not_name_the_figures_is_no_header(text):
    assert not any(table.header_rows for table in read_layout(text).tables)


@pytest.mark.parametrize(
    "text", ["Spec\tValue\nRange\t45m\nBattery\t2h", "Pipe\tLength\nMain\t45m\nSpur\t2km"]
)
def test_m_is_metres_outside_a_column_of_times(text):
    assert Text(text).numbers[0].unit == "metre"


@pytest.mark.parametrize("gap", ["\t", "   "])
def test_boxes_before_a_gap_open_a_list_unless_they_have_a_header(gap):
    items = f"☐{gap}Passport\n☑{gap}Tickets"
    assert [block.kind for block in read_layout(items).blocks] == ["item", "item"]
    assert read_layout(f"Done\tTask\n{items}".replace(gap, "\t")).tables


def test_lines_that_could_each_be_a_header_are_read_once():
    start = time.process_time()
    read_layout("Annual Report 2019\n" * 3000)
    assert time.process_time() - start < 5
