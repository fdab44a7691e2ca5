"""Measures what is lost when the right passage must first be found.

documents: the document set's answerable questions of nine words or more, each on its own document and on all.
drop: DROP's passages alone, and each among 100 pages on other subjects, as one context and as many documents.
"""

import argparse
import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from modeling_ernie import Collection
from modeling_ernie.data.records import Passage
from modeling_ernie.evaluation.by_value import score_by_value
from modeling_ernie.evaluation.official import score_answer
from modeling_ernie.evaluation.scores import score_questions
from modeling_ernie.limits import MAX_CONTEXT_CHARACTERS
from modeling_ernie.retrieval_search import Search

from .harness import ask, load_ernie, make_parser, positive, run, timed
from .question_sets import SETS
from .samples import Example, examples_of, sample_passages, shuffled
from .tables import print_table
from .unrelated import Subjects

LEAST_WORDS = 9
PAGE_CHARACTERS, PAGES = 2500, 100


def is_cited_truly(answer: dict[str, Any], texts: dict[Any, str]) -> bool:
    """Whether every piece of evidence is at its offsets, and a quoted answer at its own."""
    cited = [item for item in answer["evidence"] if item["source"] == "context"]
    if any(texts[item.get("document")][item["start"] : item["end"]] != item["text"] for item in cited):
        return False
    if answer["start"] is None or answer["type"] != "span":
        return True
    quoted = texts[answer.get("document")][answer["start"] : answer["end"]]
    return list(filter(str.isalnum, quoted)) == list(filter(str.isalnum, answer["answer"]))


def is_found(collection: Collection, question: str, passage: str) -> bool:
    """Whether the best place takes in part of the passage. This needs no network."""
    wordings = (collection.text_of(number).strip() for number in Search(collection, question).hits[0].pieces)
    return any(len(words) > min(40, len(passage) // 20) and words in passage for words in wordings)


def among_other_pages(passage: Passage, subjects: Subjects, spare: Sequence[str], seed: int) -> list[str]:
    """The passage at a random place among others. `spare` ones follow where the unrelated are too few."""
    context, rng = passage.context, random.Random(f"{seed} {passage.context}")
    unrelated = subjects.across_football(context) + subjects.few_shared_words(context)
    room, others = min(PAGES * PAGE_CHARACTERS, MAX_CONTEXT_CHARACTERS) - len(context), []
    for other in shuffled(unrelated, rng.getrandbits(32)) + list(spare):
        if len(other) + 2 <= room:
            others.append(other)
            room -= len(other) + 2
    others.insert(rng.randrange(len(others) + 1), context)
    return others


class Trial:
    """One way of asking the questions, and how it went."""

    def __init__(self, metric: Any) -> None:
        self.metric, self.seconds = metric, 0.0
        self.f1, self.cited, self.found = list[float](), list[bool](), list[bool]()

    def ask(self, qa: Any, examples: Sequence[Example], texts: dict[Any, str], **where: Any) -> None:
        questions = [question for question, _ in examples]
        seconds, answers = timed(lambda: qa(question=[each.text for each in questions], **where))
        self.seconds += seconds
        self.f1 += [score.f1 for score in score_questions(questions, answers, self.metric)]
        self.cited += [is_cited_truly(answer, texts) for answer in answers]
        collection = qa.collections.get(where.get("documents") or [where["context"]])
        self.found += [is_found(collection, question.text, context) for question, context in examples]

    def figures(self, alone: float) -> dict[str, float]:
        f1 = 100 * fmean(self.f1)
        return {
            "questions": len(self.f1),
            "f1_alone": alone,
            "f1": f1,
            "percent_kept": 100 * f1 / alone if alone else 0,
            "percent_found": 100 * fmean(self.found),
            "false_citations": self.cited.count(False),
            "seconds_a_question": self.seconds / len(self.f1),
        }


def f1_alone(qa: Any, examples: Sequence[Example], metric: Any) -> float:
    scores = score_questions([question for question, _ in examples], ask(qa, examples), metric)
    return 100 * fmean(score.f1 for score in scores)


def measure_documents(qa: Any, arguments: argparse.Namespace) -> dict[str, Any]:
    passages = SETS["documents"](arguments.data)
    examples = [
        (question, context)
        for question, context in examples_of(passages)
        if question.answers[0].spans and len(question.text.split()) >= LEAST_WORDS
    ]
    examples = shuffled(examples, arguments.seed)[: arguments.questions]
    # Known by their indices, since the set's ids name each document's genre.
    texts, trial = [passage.context for passage in passages], Trial(score_by_value)
    trial.ask(qa, examples, dict(enumerate(texts)), documents=texts)
    return {"documents": trial.figures(f1_alone(qa, examples, score_by_value))}


def measure_drop(qa: Any, arguments: argparse.Namespace) -> dict[str, Any]:
    passages = SETS["drop"](arguments.data)
    subjects = Subjects([passage.context for passage in passages])
    spare = [passage.context for passage in SETS["squad2"](arguments.data)]
    if arguments.questions:
        passages = sample_passages(passages, arguments.questions, arguments.seed)
    as_context, as_documents = Trial(score_answer), Trial(score_answer)
    for passage in passages:
        texts, examples = among_other_pages(passage, subjects, spare, arguments.seed), examples_of([passage])
        context = "\n\n".join(texts)
        as_context.ask(qa, examples, {None: context}, context=context)
        as_documents.ask(qa, examples, dict(enumerate(texts)), documents=texts)
    alone = f1_alone(qa, examples_of(passages), score_answer)
    return {"drop, one context": as_context.figures(alone), "drop, documents": as_documents.figures(alone)}


PARTS = {"documents": measure_documents, "drop": measure_drop}


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    qa, results = load_ernie(arguments), dict[str, Any]()
    for name in arguments.only:
        results |= PARTS[name](qa, arguments)
    print_table(
        [
            "set",
            "questions",
            "F1 alone",
            "F1 among others",
            "% kept",
            "% found first",
            "false citations",
            "s a question",
        ],
        [[name, *row.values()] for name, row in results.items()],
    )
    return results


def main() -> None:
    parser = make_parser(__doc__, takes="data")
    add = parser.add_argument
    add(
        "--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="SET", help=f"of: {', '.join(PARTS)}"
    )
    add("--questions", type=positive, help="use a sample of about this many from each set (default: all)")
    run(parser, measure)


if __name__ == "__main__":
    main()
