"""A value that is only read keeps what the text says of it."""

import pytest
from mentions import at, program, run

from modeling_ernie.decoding import Candidate
from modeling_ernie.judging import with_whole_figure_first
from modeling_ernie.program_choices import Program
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text


@pytest.mark.parametrize(
    ("text", "operation", "operand", "answer", "display"),
    [
        ("She weighed 7 lb 4 oz.", "number", "7", "116", "7 lb 4 oz"),
        ("Add 1/3 cup of oil.", "number", "1/3", "0.33", "1/3 cup"),
        ("Add 1 1/2 cups of oil.", "number", "1 1/2", "1.5", "1 1/2 cups"),
        ("It covers 12 500 km.", "number", "12 500", "12500", "12,500 km"),
        ("Fewer than 10 cases arose.", "number", "10", "10", "fewer than 10"),
        ("We lend up to $2.5 million.", "number", "2.5", "2500000", "up to $2.5 million"),
        ("The level is <5 mg.", "number", "5", "5", "<5 mg"),
        ("The rent went up to $900.", "number", "900", "900", "$900"),
        ("It takes about 3 hours.", "number", "3", "3", "about 3 hours"),
        ("About 40 came.", "number", "40", "40", "about 40"),
        ("It is a story about 3 bears.", "number", "3", "3", "3"),
        ("The bill came up to $84.", "number", "84", "84", "$84"),
        ("Leeds are up to 3rd.", "number", "3rd", "3", "3"),
        ("Do not take more than 4 tablets.", "number", "4", "4", "4"),
        ("Take no more than 4 tablets.", "number", "4", "4", "no more than 4"),
        ("That is 5 more than 12.", "number", "12", "12", "12"),
        ("Ann wrote:\n> 5 are coming.", "number", "5", "5", "5"),
        ("Open: <b>45</b>", "number", "45", "45", "45"),
        ("Her eGFR is >60.", "number", "60", "60", ">60"),
        ("Stock: 4 -> 9", "number", "9", "9", "9"),
        ("We call at 10:00 GMT on Monday.", "date", "10:00", "10:00", "Monday 10:00 GMT"),
        ("He comes on Friday at 10am.", "date", "10am", "10:00 AM", "Friday 10:00 AM"),
        ("Open Monday to Friday, 9am.", "date", "9am", "9:00 AM", "9:00 AM"),
        ("It came last Friday at 10am.", "date", "10am", "10:00 AM", "10:00 AM"),
        ("Closed Sunday\n9am on other days", "date", "9am", "9:00 AM", "9:00 AM"),
        ("It is due by midnight Friday.", "date", "midnight", "00:00", "00:00"),
        ("She told The Sun at 10am.", "date", "10am", "10:00 AM", "10:00 AM"),
        ("Bus 4, 10:00 est. arrival", "date", "10:00", "10:00", "10:00 est"),
        ("The court sat at 10:00.", "date", "10:00", "10:00", "10:00"),
        ("Sent 2024-03-05 10:11 +0100.", "time", "10:11", "10:11", "10:11 +0100"),
        ("Sent 2024-03-05 10:11 UTC.", "day", "10:11", "5 March 2024", "5 March 2024"),
    ],
)
def test_the_display_keeps_parts_bounds_zones_and_days(text, operation, operand, answer, display):
    result = run(text, operation, operand)
    assert (result.spans, result.display) == ((answer,), display)


def test_a_calculation_keeps_no_bound():
    assert run("Up to 10 of the 14 came.", "difference", "10", "14").display == "4"


@pytest.mark.parametrize(
    ("text", "figure", "answer", "kind"),
    [
        ("See paragraph 8.10 on notice.", "8.10", "8.10", "span"),
        ("Seat: 14C", "14C", "14C", "span"),
        ("Go to platform 9.", "9", "9", "number"),
        ("It costs 8.10 a head.", "8.10", "8.1", "number"),
        ("Price per item: 4.10", "4.10", "4.1", "number"),
        ("Table 120.00", "120.00", "120", "number"),
        ("We pay a flat 250K.", "250K", "250000", "number"),
        ("Room $80.50", "80.50", "80.5", "number"),
    ],
)
def test_a_label_is_quoted_where_its_number_would_be_another(text, figure, answer, kind):
    result = run(text, "number", figure)
    assert (result.spans, result.type) == ((answer,), kind)


@pytest.mark.parametrize(
    ("text", "operation", "part", "whole", "chance", "wins"),
    [
        ("It takes 3 to 5 days.", "number", "3", "3 to 5 days", 0.4, True),
        ("It takes 3 to 5 days.", "number", "3", "3 to 5 days", 0.2, False),
        ("It is between 200 and 300.", "number", "300", "200 and 300", 0.4, True),
        ("It read 128/82 today.", "number", "128", "128/82", 0.4, True),
        ("We open from 9am to 5pm.", "date", "5pm", "9am to 5pm", 0.4, True),
        ("It rose from 22 to 25.", "number", "25", "22 to 25", 0.4, False),
        ("It rose 2 to 25.", "number", "25", "2 to 25", 0.4, False),
        ("Spurs won 102-98.", "number", "102", "102-98", 0.4, False),
        ("Tea: 3 x $4.50", "number", "4.50", "3 x $4.50", 0.4, False),
        ("Pay is $80–$95.", "number", "95", "80–$95", 0.4, True),
        ("It was moved from 2pm to 4pm.", "date", "4pm", "2pm to 4pm", 0.4, False),
        ("They had 76 and 81 marks.", "number", "81", "76 and 81", 0.4, False),
        ("It takes 3 long days.", "number", "3", "3 long days", 0.4, False),
    ],
)
def test_a_part_of_a_figure_must_beat_the_whole_clearly(text, operation, part, whole, chance, wins):
    programs = {0.6: program(text, operation, part), chance: Program("span", spans=(at(text, whole),))}
    ranked = [Candidate(odds, each, execute(each, Text(text), Text("?"))) for odds, each in programs.items()]
    assert with_whole_figure_first(ranked, Text(text)) == (ranked[::-1] if wins else ranked)
