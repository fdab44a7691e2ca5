"""A passage with a question of each answer type, and the step from such passages to a training batch."""

import torch
from tiny import make_tokenizer

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.program_operations import DEFAULT_OPERATIONS
from modeling_ernie.training.derivations import Deriver, as_rows


def ask(text, type_, *spans, program=None):
    return Question(text, text, (Answer(spans, type_),), program)


ELECTION = Passage(
    "election",
    "Labor carried 140 seats, Reform 112 and Green 61. The town opened on 20 May 1990.",
    (
        ask("Who won 112 seats?", "span", "Reform"),
        ask("Who won more than Green?", "spans", "Labor", "Reform"),
        ask("Which party won fewer seats, Labor or Green?", "span", "Green"),
        ask("Is it a farm?", "span", "farm"),
        ask("How many more seats did Labor win than Reform?", "number", "28"),
        ask("How many seats were there in total?", "number", "313"),
        ask("How many people won?", "number", "3"),
        ask("When was the town opened?", "date", "20 May 1990"),
        ask("Who kicked the longest field goal?", "none"),
    ),
)
GAME = Passage(
    "game",
    "Ana kicked a 45-yard goal.",
    (ask("Who scored?", "span", "Ana"), ask("How many yards was the first goal of all?", "number", "45")),
)


def labelled_batch(pairs):
    """The model's inputs and labels for (context, question) pairs."""
    processor, labels = ErnieDropProcessor(make_tokenizer()), []
    for number, (context, question) in enumerate(pairs):
        passage = processor.passage(context)
        found = Deriver(passage, DEFAULT_OPERATIONS).derive(
            question, processor.question(question.text, passage)
        )
        assert found, question.text
        labels += [[number, *row] for row in as_rows(found)]
    inputs = processor([question.text for _, question in pairs], [context for context, _ in pairs])
    return inputs | {"labels": torch.tensor(labels)}


def pairs_of(*passages):
    return [(passage.context, question) for passage in passages for question in passage.questions]
