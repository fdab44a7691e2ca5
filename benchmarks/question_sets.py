"""The sets that accuracy is measured on, each as passages whose questions have every acceptable answer."""

import json
import re
import zlib
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from modeling_ernie.data.readers import read_passages
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.evaluation.by_value import score_by_value
from modeling_ernie.evaluation.official import score_answer
from modeling_ernie.program_primitives import SCALE_SIZES
from modeling_ernie.program_quantities import spell_number
from recipe.generators.table_spelling import spell_table
from recipe.label_files import read_json

_FIGURE = re.compile(r"[$€£]?\s*(\(|-)?[$€£]?\s*([\d,]*\.?\d+)\s*%?\)?\s*(%|thousand|million|billion)?")
FAULTS = Path(__file__).parents[1] / "tests/cases/faults.jsonl"


def is_for_calibration(context: str) -> bool:
    """The score may be fitted on these passages, so its error is measured on the others."""
    return zlib.crc32(context.encode()) % 2 == 0


def metric_of(name: str) -> Callable[..., tuple[float, float]]:
    return score_answer if name == "drop" else score_by_value


def _question(text: str, kind: str, *answers: Any) -> Question:
    """The kind takes the place of an answer's type, so that scores are grouped by it."""
    return Question("", text, tuple(Answer(tuple(spans), kind) for spans in answers))


def _documents(data: Path) -> list[Passage]:
    def spans(answer: dict[str, Any]) -> list[str]:
        return [answer["number"]] if answer.get("number") else answer.get("spans", [])

    def question(pair: dict[str, Any]) -> Question:
        answers = [pair["answer"], *pair.get("validated_answers", [])]
        return _question(pair["question"], pair["kind"], *map(spans, answers))

    return [
        Passage(name, entry["passage"], tuple(map(question, entry["qa_pairs"])))
        for name, entry in read_json(data / "score/documents_dev.json").items()
    ]


def _faults(_: Path) -> list[Passage]:
    cases = map(json.loads, FAULTS.read_text(encoding="utf-8").splitlines())
    return [
        Passage("", case["context"], (_question(case["question"], case["kind"], *case["answers"]),))
        for case in cases
    ]


def _squad(data: Path) -> list[Passage]:
    def question(row: dict[str, Any]) -> Question:
        answers = [[answer["text"]] for answer in row["answers"]]
        return _question(row["question"], "answerable" if answers else "unanswerable", *(answers or [[]]))

    paragraphs = (
        each
        for article in read_json(data / "score/squad2_dev.json.gz")["data"]
        for each in article["paragraphs"]
    )
    return [Passage("", each["context"], tuple(map(question, each["qas"]))) for each in paragraphs]


def _figures(printed: str, scale: str) -> tuple[str, str]:
    """A figure in plain digits as printed, and at its full value. Other text is left as it is."""
    if not (figure := _FIGURE.fullmatch(printed.strip())):
        return printed, printed
    value = Decimal(figure[2].replace(",", "")) * (-1 if figure[1] else 1)
    return spell_number(value), spell_number(value * SCALE_SIZES.get(figure[3] or scale, 1))


def _markdown(rows: list[list[str]]) -> str:
    return spell_table(
        [[" ".join(cell.replace("|", "/").split()) for cell in row] for row in rows], "markdown"
    )[0]


def _tatqa(data: Path) -> list[Passage]:
    def question(row: dict[str, Any]) -> Question:
        printed = [
            str(each) for each in (row["answer"] if isinstance(row["answer"], list) else [row["answer"]])
        ]
        values = zip(*(_figures(each, row["scale"]) for each in printed), strict=True)
        return _question(row["question"], row["answer_type"], printed, *values)

    return [
        Passage(
            "",
            "\n\n".join(
                [_markdown(entry["table"]["table"]), *(each["text"] for each in entry["paragraphs"])]
            ),
            tuple(map(question, entry["questions"])),
        )
        for entry in read_json(data / "score/tatqa_test_half.json.gz")
    ]


def _wtq(data: Path) -> list[Passage]:
    return [
        Passage(
            entry["id"],
            _markdown(entry["table"]),
            tuple(_question(row["question"], "all", row["answer"]) for row in entry["questions"]),
        )
        for entry in read_json(data / "score/wtq_dev.json.gz")
    ]


def _boolq(data: Path) -> list[Passage]:
    def question(row: dict[str, Any]) -> Question:
        answer = "yes" if str(row["answer"]) == "True" else "no"
        return _question(row["question"], answer, [answer])

    return [
        Passage("", row["passage"], (question(row),)) for row in read_json(data / "score/boolq_dev.json.gz")
    ]


SETS: dict[str, Callable[[Path], list[Passage]]] = {
    "documents": _documents,
    "faults": _faults,
    "drop": lambda data: read_passages(data / "drop/dev_half.json"),
    "squad2": _squad,
    "tatqa": _tatqa,
    "wtq": _wtq,
    "boolq": _boolq,
}
