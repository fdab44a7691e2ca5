import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_ernie.text_layout import read_layout
from recipe.generators.table_spelling import SPELLINGS, spell_table

SEEDED = settings(derandomize=True, max_examples=300, deadline=None, database=None)
PROSE = (
    "The council met on Monday and agreed to spend 1,200 dollars on the roof of the library. Mayor Ortiz "
    "said "
    "that work would start in May, and that it should end by June 30. Two members, both new, voted against."
)


def blocks_of(text):
    layout = read_layout(text)
    return [(block.kind, " ".join(layout.plain[block.start : block.end].split())) for block in layout.blocks]


def kinds_of(text):
    return [kind for kind, _ in blocks_of(text)]


def only_table(text):
    layout = read_layout(text)
    (table,) = layout.tables
    return table, lambda cells: [" ".join(layout.plain[cell.start : cell.end].split()) for cell in cells]


@pytest.mark.parametrize("text", [PROSE, f"Note: {PROSE}", f"1. {PROSE}", f"{PROSE}.... and  so | on"])
def test_a_passage_on_one_line_is_one_untouched_paragraph(text):
    assert read_layout(text).plain == text
    assert kinds_of(text) == ["paragraph"]


@pytest.mark.parametrize("quote", ["", "> ", "> > "])
@pytest.mark.parametrize("width", range(24, 130, 7))
def test_wrapped_prose_is_one_paragraph(width, quote):
    assert blocks_of(textwrap.indent(textwrap.fill(PROSE, width), quote)) == [("paragraph", PROSE)]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\n12 High Street\nLeeds, England",
        "CORNER CAFE\nCoffee 3.50\nBagel 2.25\nThank you",
        "Corner Cafe\nCoffee 3.50\nBagel 2.25",
        "Paid 1,200\nOwed 3,400",
        "1,200\n3,400\n5,600",
        "Red, green, blue\nOne, two, three\nUp, down, left",
        "-5\n-3",
        f"{PROSE}\n{PROSE}",
    ],
)
def test_lines_broken_on_purpose_are_a_block_each(text):
    assert blocks_of(text) == [("paragraph", line) for line in text.split("\n")]


@pytest.mark.parametrize("gap", ["\n\n", "\f", "\r\n\r\n", "\n-----\n"])
def test_what_ends_a_paragraph(gap):
    wrapped = textwrap.fill(PROSE, 60)
    assert blocks_of(wrapped + gap + wrapped) == [("paragraph", PROSE)] * 2


@pytest.mark.parametrize(
    "title",
    ["## Roof work", "# Roof work #", "Roof work\n=====", "**Roof work**", "Roof work\n", "Roof work"],
)
def test_headings(title):
    text = f"{title}\n{PROSE}"
    assert blocks_of(text) == [("heading", "Roof work"), ("paragraph", PROSE)]
    assert [block.heading for block in read_layout(text).blocks] == [None, 0]


def test_items_know_their_list_and_their_lead():
    text = (
        "Buy:\n- fruit\n  (a) 2 apples\n  (b) 3 pears, which\n"
        "      must be ripe\n- bread\n\nThen cook.\n\n* rice"
    )
    blocks = read_layout(text).blocks
    assert blocks_of(text)[2:4] == [("item", "2 apples"), ("item", "3 pears, which must be ripe")]
    assert [block.list_id for block in blocks] == [None, 0, 1, 1, 0, None, 2]
    assert [block.lead for block in blocks[:5]] == [None, 0, 1, 1, 0]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("-5 apples\n-3 pears", " 5 apples\n 3 pears"),
        ("- -5 degrees", "  -5 degrees"),
        ("1.  Apples\n2.  Pears", "    Apples\n    Pears"),
        ("(a)\tApples\n(b)\tPears", "    Apples\n    Pears"),
        ("1. Apples\n2. Pears", "   Apples\n   Pears"),
        ("**$5** or __a b__ or `a**b**`", "  $5   or   a b   or  a**b** "),
        ("Change\nDue......-5", "Change\nDue      -5"),
        ("Change\nDue-----5", "Change\nDue     5"),
    ],
)
def test_markup_is_blanked(text, plain):
    assert read_layout(text).plain == plain


@pytest.mark.parametrize(
    "text",
    [
        "-5 apples",
        "snake_case, __init__, C#, #12, 2*3*4, 2 * 3 * 4 and 2**3 + 4**5",
        "12.3 Fees\n12.4 Term",
        "3.  Fees. The buyer pays.\n\n4.  Term. One year.",
        "3.1\tFees\n3.2\tTerm",
        "J. Smith\nT. Jones",
        "Age\n> 60",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert read_layout(text).plain == text


def test_fields_have_keys():
    text = "Invoice no: 17\n**Due**: 5 May\n- Start: 10:30\nOpen at 10:30\nhttps://example.com"
    layout = read_layout(text)
    assert kinds_of(text) == ["field", "field", "item", "paragraph", "paragraph"]
    assert [text[block.start : block.key_end] for block in layout.blocks] == [
        "Invoice no",
        "Due",
        "Start",
        "",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| Site | Jan | Feb |\n|---|--:|--:|\n| **East** | 210 | 305 |\n| West | 95 | 180 |",
        "Site | Jan | Feb\nEast | 210 | 305\nWest | 95 | 180",
        '"Site",Jan,Feb\r\n"East",210,305\r\nWest,95,"180"',
        "Site, Jan, Feb\nEast, 210, 305\nWest, 95, 180",
        "Site;Jan;Feb\nEast;210;305\nWest;95;180",
        "Site\tJan\tFeb\nEast\t\t210\t305\nWest\t95\t180",
        "> Site   Jan   Feb\n> East   210   305\n> West    95   180",
        "Site Jan Feb\nEast 210 305\nWest 95 180",
        "====  ===  ===\nSite  Jan  Feb\n====  ===  ===\nEast  210  305\nWest  95   180\n====  ===  ===",
        "+----+---+---+\n|Site|Jan|Feb|\n+====+===+===+\n|East|210|305|\n+----+---+---+\n"
        "|West|95 |180|\n+----+---+---+",
    ],
)
def test_spellings_of_a_table(text):
    table, words = only_table(text)
    assert list(map(words, table.rows)) == [
        ["Site", "Jan", "Feb"],
        ["East", "210", "305"],
        ["West", "95", "180"],
    ]
    assert table.header_rows == 1
    assert "".join(read_layout(text).plain.split()) == "Site|Jan|FebEast|210|305West|95|180"


def test_a_quoted_field_may_hold_commas_quotes_and_line_breaks():
    table, words = only_table('name,note\n"Lee, Ann","a ""big""\norder"\nBob,none')
    assert [words(row)[0] for row in table.rows] == ["name", "Lee, Ann", "Bob"]
    assert words(table.rows[1])[1] == 'a "big " order'


@pytest.mark.parametrize(
    "text",
    [
        "\tQuarter\tYear\n\t2024\t2023\t2024\t2023\nCosts:\nRent\t$5\t$4\t$20\t$16\n"
        "Fuel\t1\t2\t3\t4\nTotal costs\t6\t6\t23\t20",
        "||Quarter||Year||\n|-|-|-|-|-|\n||2024|2023|2024|2023|\n|Costs:|\n"
        "|Rent|5|4|20|16|\n|Fuel|1|2|3|4|\n|Total costs|6|6|23|20|",
        "                 Quarter          Year\n"
        "              2024    2023    2024    2023\n"
        "Costs:\n"
        "  Rent       $   5   $   4   $  20   $  16\n"
        "  Fuel           1       2       3       4\n"
        "             -----   -----   -----   -----\n"
        "Total costs      6       6      23      20",
    ],
)
def test_a_statement_has_spanning_headers_sections_and_totals(text):
    table, words = only_table(text)
    assert [words(table.headers(column)) for column in range(5)] == [
        [], ["2024", "Quarter"], ["2023", "Quarter"], ["2024", "Year"], ["2023", "Year"],
    ]  # fmt: skip
    assert words(table.rows[2]) == ["Costs:", "", "", "", ""]
    assert (table.header_rows, table.total_rows) == (2, {5})


def test_symbols_in_cells_of_their_own_join_their_figures():
    table, words = only_table(
        "| | 2024 | | | 2023 | |\n|-|-|-|-|-|-|\n| Loss | $ | (12 | ) | 9 | % |\n| Tax | | 3 | | 4 | |"
    )
    assert list(map(words, table.rows)) == [
        ["", "2024", "2023"],
        ["Loss", "$ (12 )", "9 %"],
        ["Tax", "3", "4"],
    ]


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("Item,Total\nTea,2\nJam,3\nSubtotal,5\nTax,1\nGrand total,6", {3, 5}),
        ("Item,Cost\nTea,2\nJam,3\n,5", {3}),
        ("Film,Sales\nAlien,20\nJaws,31\nTotal Recall,12\nSummer,63", set()),
    ],
)
def test_total_rows(text, totals):
    assert only_table(text)[0].total_rows == totals


def test_a_receipt_has_tables_where_its_rows_agree():
    text = (
        "CORNER CAFE\nITEM  QTY  AMOUNT\nTEA  2  4.00\nCHEESE ROLL  1  3.50\n"
        "NO ONION\nSUBTOTAL  7.50\nCASH  10.00"
    )
    assert kinds_of(text) == ["heading", "row", "row", "row", "paragraph", "row", "row"]
    assert [table.header_rows for table in read_layout(text).tables] == [1, 0]


def test_a_long_table_is_read_whole():
    table, _ = only_table("name,size\n" + "bolt,12\n" * 5000 + "Total parts,60000")
    assert (len(table.rows), table.total_rows) == (5002, {5001})


FRAGMENTS = [
    *'\n\n\n\t|,;"\f\r$):`',
    " ",
    "  ",
    "    ",
    "\n\n",
    "- ",
    "> ",
    "# ",
    "**",
    "---",
    "....",
    "1. ",
    "(a) ",
    "12",
    "2024",
    "Total",
    "word",
]
LINES = st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join)
ROWS = st.builds(
    str.join,
    st.sampled_from(["\t", "|", ",", " ", "  ", "    "]),
    st.lists(st.sampled_from(["", "$", ")", "**", "12", "2024", "Total", "a b"]), max_size=5),
)


@SEEDED
@given(st.text() | st.lists(LINES | ROWS, max_size=12).map("\n".join))
def test_any_text_has_a_sound_layout(text):
    layout = read_layout(text)
    assert len(layout.plain) == len(text)
    assert all(new in (old, " ", "|") for old, new in zip(text, layout.plain, strict=True))
    assert all(above.end <= below.start for above, below in pairwise(layout.blocks))
    for index, block in enumerate(layout.blocks):
        assert block.index == index and block.start <= block.key_end <= block.end
        assert layout.block_at(block.start) is layout.block_at(block.end - 1) is block
    assert all(
        layout.block_at(offset) for offset, character in enumerate(layout.plain) if character.isalnum()
    )
    for table in layout.tables:
        assert len({len(row) for row in table.rows}) == 1
        for row in table.rows:
            filled = [cell for cell in row if cell.start < cell.end]
            assert all(left.end <= right.start for left, right in pairwise(row))
            assert all(layout.cell_at(cell.start) == layout.cell_at(cell.end - 1) == cell for cell in filled)
            assert all("|" in layout.plain[left.end : right.start] for left, right in pairwise(filled))


NAMES = st.sampled_from(["East", "New York", "Lee, Ann", "part_no", "C#", "Acme Inc.", "Units sold"])
VALUES = st.sampled_from(["450", "170", "1,200", "-5", "(30)", "$4.50", "12%", "2024-03-05", "5 kg"]) | NAMES


@st.composite
def tables(draw):
    width = draw(st.integers(2, 5))
    header = draw(st.lists(NAMES, min_size=width, max_size=width))
    return [header, *draw(st.lists(st.lists(VALUES, min_size=width, max_size=width), min_size=1, max_size=6))]


@SEEDED
@given(tables())
def test_a_table_has_the_same_cells_in_every_spelling(rows):
    for spelling in SPELLINGS:
        text, offsets = spell_table(rows, spelling)
        table, words = only_table(text)
        assert [[(cell.start, cell.end) for cell in row] for row in table.rows] == offsets
        assert list(map(words, table.rows)) == rows
        assert table.header_rows >= 1
        assert read_layout(text).plain.count("|") == len(rows) * (len(rows[0]) - 1)


@pytest.mark.parametrize(
    ("rows", "spelling", "cause"),
    [
        ([["a"]], "html", "not one of"),
        ([["a"], []], "csv", "same number"),
        ([["a\tb"]], "tsv", "cannot be written"),
    ],
)
def test_a_table_that_cannot_be_spelled_is_an_error(rows, spelling, cause):
    with pytest.raises(ValueError, match=cause):
        spell_table(rows, spelling)


def test_a_footnote_mark_leaves_its_word_and_a_power_stays():
    layout = read_layout("Ann Lee¹ and Bo Wu²,³ met Cy Ray² on 5 km² to discuss mc², 10³ and Ca²⁺.")
    assert layout.plain == "Ann Lee  and Bo Wu    met Cy Ray  on 5 km² to discuss mc², 10³ and Ca²⁺."


def test_a_title_with_as_many_commas_as_the_header_hides_no_table():
    text = "loaded 64,000 rows, 9,000 held out\nepoch,loss,accuracy,minutes\n1,2.10,61.5,14\n2,1.45,72.0,13\n"
    [table] = read_layout(text).tables
    assert (len(table.rows), table.start) == (3, text.index("epoch"))
