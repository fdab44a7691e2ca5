import itertools
import random
from types import SimpleNamespace

import pytest
from accelerate.state import AcceleratorState
from worked_examples import ELECTION

from benchmarks import training
from benchmarks.flipping import flip, option_named
from benchmarks.samples import (
    batches_of_like_length,
    distinct_stream,
    examples_of,
    sample_passages,
    window_starts,
)
from benchmarks.tables import format_table
from benchmarks.unrelated import Subjects, pad_around, pad_between, split_sentences
from modeling_ernie.data.program_json import write_passages

GAME = "Ortiz kicked a field goal. Then J. Webb of St. Louis scored a touchdown. The game ended."
SIEGE = "The army besieged the castle until winter. Its garrison surrendered."
OTHER_SIEGE = "The garrison left the castle before the army came."
CENSUS = "The county had 900 households. Most residents rented."


def make_passages(count):
    rng = random.Random(1)
    return [
        SimpleNamespace(
            context=f"{number} " + "word " * rng.randint(50, 300),
            questions=[SimpleNamespace(text=f"Q{index}?") for index in range(rng.randint(1, 33))],
        )
        for number in range(count)
    ]


def test_a_sample_is_seeded_and_has_the_files_questions_per_passage():
    passages = make_passages(200)
    sample = sample_passages(passages, 300, seed=0)
    assert sample == sample_passages(passages, 300, seed=0) != sample_passages(passages, 300, seed=1)
    assert len({passage.context for passage in sample}) == len(sample)
    assert len(examples_of(sample)) == pytest.approx(300, rel=0.06)
    assert len(examples_of(sample)) / len(sample) == pytest.approx(len(examples_of(passages)) / 200, rel=0.03)


@pytest.mark.parametrize(("questions", "expected"), [(1, 1), (10_000, 5)])
def test_a_sample_has_from_one_passage_to_all(questions, expected):
    assert len(sample_passages(make_passages(5), questions, seed=0)) == expected


def test_a_batch_ends_when_full_or_before_much_padding():
    batches = batches_of_like_length(["x" * length for length in (200, 100, 102, 101, 103, 110)], 3)
    assert [list(map(len, batch)) for batch in batches] == [[100, 101, 102], [103], [110], [200]]


@pytest.mark.parametrize("length", range(1, 40))
def test_windows_cover_a_passage_with_none_to_spare(length):
    starts = window_starts(length, 10, 3)
    assert {token for start in starts for token in range(start, start + 10)} >= set(range(length))
    assert all(start + 10 < length for start in starts[:-1])


def test_a_stream_never_repeats_a_passage():
    passages = make_passages(3)
    rows = itertools.islice(distinct_stream(passages), 4 * len(examples_of(passages)))
    assert len({row["context"] for row in rows}) == 12


def test_a_stream_can_be_shuffled_or_thinned():
    passages = make_passages(3)
    count = len(examples_of(passages))
    plain, mixed = (
        list(itertools.islice(distinct_stream(passages, None, seed), count)) for seed in (None, 0)
    )
    assert plain != mixed and sorted(plain, key=str) == sorted(mixed, key=str)
    assert len({row["context"] for row in itertools.islice(distinct_stream(passages, most=1), 7)}) == 7


def test_subjects():
    subjects = Subjects([GAME, SIEGE, OTHER_SIEGE, CENSUS])
    assert subjects.across_football(GAME) == [SIEGE, OTHER_SIEGE, CENSUS]
    assert subjects.across_football(SIEGE) == [GAME]
    assert subjects.few_shared_words(SIEGE) == [CENSUS]
    assert subjects.few_shared_words(GAME) == []


def test_filler_is_enough_unrelated_sentences():
    subjects = Subjects([GAME, SIEGE, OTHER_SIEGE, CENSUS])
    filler = subjects.filler(SIEGE, 20, random.Random(0))
    assert len(" ".join(filler[:-1]).split()) < 20 <= len(" ".join(filler).split())
    assert all(sentence in GAME or sentence in CENSUS for sentence in filler)
    with pytest.raises(ValueError, match="padding needs 1000"):
        subjects.filler(SIEGE, 1000, random.Random(0))


def test_padding_keeps_every_sentence_in_order():
    first, second, third = split_sentences(GAME)
    assert pad_around(GAME, ["a", "b", "c"]) == f"a {GAME} b c"
    assert pad_between(GAME, ["a", "b", "c"]) == f"{first} a {second} b c {third}"
    assert pad_between(first, ["a", "b"]) == f"a {first} b"


@pytest.mark.parametrize(
    ("question", "opposite"),
    [
        ("Who ate more of the pie, Al or Bo?", "Who ate less of the pie, Al or Bo?"),
        ("Were there more cats or dogs?", "Were there fewer cats or dogs?"),
        ("Which came first, the first raid or the truce?", "Which came last, the first raid or the truce?"),
        (
            "Who had the first half's longest run, Al or Bo?",
            "Who had the first half's shortest run, Al or Bo?",
        ),
        ("Did the raid or the truce come later?", "Did the raid or the truce come earlier?"),
        ("Which half had a safety, the first or the second?", None),
        ("Was the toll higher or lower in May?", None),
        ("Who had at least two runs, Al or Bo?", None),
        ("Who ran more than 5 yards, Al or Bo?", None),
        ("Which is larger: two or more pets or none?", None),
        ("How many more cats were there?", None),
    ],
)
def test_flip(question, opposite):
    assert flip(question) == opposite


@pytest.mark.parametrize(
    ("answer", "side"),
    [("the Siege of Arn", 0), ("Siege of Bel", 1), ("Bel", 1), ("Siege", None), ("event", None), ("", None)],
)
def test_option_named(answer, side):
    assert option_named(answer, "Which event came first, the Siege of Arn or the Siege of Bel?") == side


def test_the_training_benchmark_times_the_same_questions_in_both_modes(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path)
    monkeypatch.setenv("ACCELERATE_USE_CPU", "true")
    write_passages([ELECTION], path := tmp_path / "drop.json")
    settings = {"questions": 5, "batch_size": 2, "seconds": 0, "mixed_precision": "no", "seed": 0}
    try:
        modes = training.measure(SimpleNamespace(model=str(tiny_model), drop_file=path, **settings))["modes"]
    finally:
        AcceleratorState._reset_state(reset_partial_state=True)
    assert modes["read once"]["questions"] == modes["joint"]["questions"] == len(ELECTION.questions)
    repeated, remainder = divmod(
        modes["joint"]["tokens"] - modes["read once"]["tokens"], len(ELECTION.questions) - 1
    )
    assert remainder == 0 and repeated >= len(ELECTION.context.split())


def test_table():
    assert format_table(["name", "F1"], [["a", 1234.56], ["b", None]]).splitlines() == [
        "name       F1",
        "a     1,234.6",
        "b           -",
    ]
