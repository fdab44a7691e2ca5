from functools import cache
from random import Random

import pytest

from modeling_ernie.text_passage import Text
from recipe.generators.layout import ask_about_layout
from recipe.generators.table_spelling import SPELLINGS, spell_table

BOATS = [
    ["Boat", "Port", "Crew"],
    ["Heron", "Leith", "12"],
    ["Puffin", "Oban", "30"],
    ["Gannet", "Leith", "7"],
]


@cache
def asked(context):
    return ask_about_layout(Text(context), Random(0), 300)


def answers(context, operation):
    questions = asked(context)
    return {"; ".join(each.answers[0].spans) for each in questions if each.program.operation == operation}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_gives_the_answers_that_its_cells_imply(spelling):
    table, _ = spell_table(BOATS, spelling)
    assert answers(table, "difference") == {"18", "5", "23"}
    assert answers(table, "commonest") == {"Leith"}
    assert {"49", "19"} <= answers(table, "total")


def test_columns_of_years_are_compared_forwards():
    table, _ = spell_table([["Cost", "2024", "2023"], ["Rent", "50", "40"], ["Fuel", "30", "60"]], "markdown")
    assert answers(table, "percent_change") == {"25", "-50"}


def test_labelled_times_give_the_time_between_them():
    assert answers("Opened: 09:10\nClosed: 10:25\nDesk: North", "minutes_between") == {"75"}


@pytest.mark.parametrize("context", ["", "Nothing here has a layout."])
def test_plain_prose_has_nothing_to_ask(context):
    assert ask_about_layout(Text(context), Random(0), 5) == []


def test_lines_are_counted_by_a_shared_word_and_by_their_month():
    log = "- 3 May: Refund\n- 9 May: Sale\n" + "".join(f"- {day} June: Refund\n" for day in (2, 7, 8, 9))
    counts = {
        (each.answers[0].spans[0], "efund" in each.text)
        for each in asked(log)
        if "count" in each.program.operation
    }
    assert counts == {("5", True), ("4", False), ("2", False)}
