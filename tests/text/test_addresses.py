import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mentions import run

from modeling_ernie.text_addresses import whole_addresses
from modeling_ernie.text_passage import Place


@pytest.mark.parametrize(
    ("text", "part", "whole"),
    [
        ("Write to accounts.payable@harbour.co.uk.", "accounts", "accounts.payable@harbour.co.uk"),
        ("Ask Mo <mo@acme.io> first.", "acme", "mo@acme.io"),
        ("Write to mo@acme.io today.", "to mo", "to mo@acme.io"),
        ("Join (https://meet.example/j/8?pwd=abc).", "meet", "https://meet.example/j/8?pwd=abc"),
        ("Enter at cityrun.org/signup, by May.", "cityrun.org", "cityrun.org/signup"),
        ("Edit config/settings.yaml first.", "yaml", "config/settings.yaml"),
        ("file,size\nQ3-budget.xlsx,40\nnotes.txt,2", "budget", "Q3-budget.xlsx"),
        ("Write to mo@acme.io today.", "acme.io", "acme.io"),
        ("Open http://localhost:8080/api now.", "8080", "8080"),
        ("See www.acme.com—Priya runs it.", "Priya", "Priya"),
        ("The pod worker-7 failed.", "7", "worker-7"),
        ("Set max_retries first.", "retries", "max_retries"),
        ("Its MAC is 3C:22:FB:01:9A:7E.", "3C", "3C:22:FB:01:9A:7E"),
        ("Pay is $80–$95.", "80–$95", "$80–$95"),
        ("It fell in the mid-1990s.", "1990s", "1990s"),
        ("Meet the then-19-year-old.", "19-year-old", "19-year-old"),
        ("See the london-2024 trip.", "london", "london"),
        ("See inv-2024-001 now.", "001", "inv-2024-001"),
        ("Print name____Maria Lopez", "Maria Lopez", "Maria Lopez"),
        ("Fitch rated it BBB- in May.", "BBB", "BBB-"),
        ("Maya got an A+.", "A", "A+"),
        ("Plan B- take the bus.", "B", "B"),
        ("It holds AA- and BBB-rated bonds.", "AA", "AA"),
        ("Pay GB29 NWBK 6016 1331 9268 19 BIC NWBKGB2L.", "GB29", "GB29 NWBK 6016 1331 9268 19"),
        ("Pay GB29 NWBK 6016 1331 9268 19 now.", "NWBK", "NWBK"),
        ("It uses React/Node.js.", "React", "React"),
        ("They left Seattle.Love stayed.", "Seattle", "Seattle"),
        ("Take 3@4.50 each, and/or more.", "and", "and"),
    ],
)
def test_an_answer_never_cuts_an_address(text, part, whole):
    start = text.index(part)
    result = run(text, "span", spans=(Place("context", start, start + len(part)),))
    assert result.spans == (whole,)
    assert text[result.place.start : result.place.end] == whole


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["mo", "@", ".", "io", "/", " ", "www", "\n", "-"])).map("".join), st.data())
def test_widening_keeps_the_range_and_takes_in_no_space(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in "ab")
    first, stop = whole_addresses(text, start, end)
    assert first <= start <= end <= stop
    assert not any(map(str.isspace, text[first:start] + text[end:stop]))
