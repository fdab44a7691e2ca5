"""SQuAD, XQuAD and Quoref, whose answers are quotes, and BoolQ."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Any

from modeling_ernie.data.records import Passage, Question
from modeling_ernie.text_passage import Place, Text
from recipe.generators.lines import first_verified, unmarked
from recipe.generators.wording import at
from recipe.label_files import read_json, text_id


def read_plain(path: Path, rng: random.Random) -> list[Passage]:
    """Reads any of the four. Only Quoref's several answers are parts of one; others' are alternatives."""
    content = read_json(Path(path))
    if isinstance(content, list):
        return _boolq(content, rng)
    passages = []
    for paragraph in (paragraph for article in content["data"] for paragraph in article["paragraphs"]):
        context = Text(paragraph["context"])
        found = (_quoted(row, context, "context_id" in paragraph) for row in paragraph["qas"])
        if questions := tuple(filter(None, found)):
            passages.append(Passage(f"plain-{text_id(context.string)}", context.string, questions))
    return passages


def _quoted(row: dict[str, Any], context: Text, needs_all: bool) -> Question | None:
    places = []
    for answer in row["answers"] if needs_all else row["answers"][:1]:
        start, words = answer["answer_start"], answer["text"]
        if not context.string.startswith(words, start):
            return None
        places.append(Place("context", start + len(words) - len(words.lstrip()), start + len(words.rstrip())))
    program = f"{'spans' if places[1:] else 'span'} | = {at(*sorted(places))}" if places else "none"
    question = first_verified([f"{unmarked(row['question'])} | {program}"], context)
    return question and replace(question, id=row["id"])


def _boolq(rows: list[dict[str, Any]], rng: random.Random) -> list[Passage]:
    asked: dict[str, list[Question]] = {}
    for row in rows:
        # BoolQ's questions are all bare and in lower case, which must not become the sign of a yes or no.
        text = unmarked(row["question"])
        text = rng.choice([text, f"{text}?", f"{text.capitalize()}?"])
        if question := first_verified([f"{text} | {'yes' if row['answer'] else 'no'}"], Text(row["passage"])):
            asked.setdefault(row["passage"], []).append(question)
    return [Passage(f"plain-{text_id(context)}", context, tuple(each)) for context, each in asked.items()]
