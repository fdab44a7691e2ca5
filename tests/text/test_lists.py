import pytest

from modeling_ernie.text_layout import read_layout


def lists_of(text):
    layout, lists = read_layout(text), {}
    for block in layout.blocks:
        if block.list_id is not None:
            lists.setdefault(block.list_id, []).append(layout.plain[block.start : block.end])
    return list(lists.values())


@pytest.mark.parametrize("text", ["☐ Passport\n☑ Tickets", "✅ Venue\n❌ Band\n⚠️ Food", "[x] Mow\n[ ] Rake"])
def test_a_box_opens_an_item_and_stays_in_it(text):
    assert lists_of(text) == [text.split("\n")]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_bullet_may_stand_above_its_text(gap):
    text = gap.join(["•", "Laptop with\ncharger", "•", "Mouse"])
    assert lists_of(text) == [["Laptop with\ncharger", "Mouse"]]


@pytest.mark.parametrize("gap", ["\t", "   "])
def test_words_inner_bullets_nest_without_an_indent(gap):
    text = "• Budget\no Travel\no Food\n§ Lunch\n• Hiring".replace(" ", gap)
    assert lists_of(text) == [["Budget", "Hiring"], ["Travel", "Food"], ["Lunch"]]


@pytest.mark.parametrize("bullet", "◦▪")
def test_an_inner_bullet_may_also_be_the_outer_one(bullet):
    assert lists_of(f"{bullet} Tea\n{bullet} Milk\n- Jam") == [["Tea", "Milk", "Jam"]]


def test_the_letter_o_is_a_bullet_only_within_a_list():
    assert lists_of("• Tea\no Green\n• Jam") == [["Tea", "Jam"], ["Green"]]
    assert lists_of("- Tea\n- Jam\n\nPuede pagar con efectivo\no Visa.") == [["Tea", "Jam"]]


def test_numbers_that_run_on_after_a_note_are_one_list():
    assert lists_of("1. Mix\nDo not overmix.\n2. Rest\n3. Bake") == [["Mix", "Rest", "Bake"]]


def test_items_that_each_have_a_text_keep_their_numbers():
    assert lists_of("1. Rent\nIt is $500.\n\n2. Deposit\nIt is $900.") == [["1. Rent", "2. Deposit"]]


@pytest.mark.parametrize(
    "between",
    ["The following are optional.", "Afternoon:", "Afternoon", "# Later on.", "Mind it.\n\na,b\n1,2\n3,4"],
)
def test_a_subheading_or_a_table_ends_a_list_although_its_numbers_run_on(between):
    text = f"1. Mix\n2. Rest\n\n{between}\n\n3. Bake\n4. Cool"
    assert lists_of(text) == [["Mix", "Rest"], ["Bake", "Cool"]]


@pytest.mark.parametrize(
    "text",
    [
        "[ ] batches were sold.\nThe rest were not.",
        "✅ | Ann | 3\n❌ | Bob | 4",
        "•\n•\nLaptop\nMouse",
        "Home\n•\nAbout",
        "Letter\tCount\nn\t3\no\t4",
        "n   Name   text\no   Output   path",
        "Key   Action\nn     New\no     Open",
        "**✅ Pros**\n\n**❌ Cons**\n\nText.",
        "✅ Pros\n\na,b\n1,2\n3,4\n\n❌ Cons\n\na,b\n5,6\n7,8",
        "Wifi\n●\nParking\n●\nGym\n●",
        "Ann\n•\n2h ago\nGood.\n\nBob\n•\n3h ago\nBad.",
        "§ 5 applies.\n§ 6 does not.",
    ],
)
def test_what_only_looks_like_a_list(text):
    assert lists_of(text) == []
