"""Train the second look by one more leg, and score it on held-out passages.

Stage 1 reads outside question sets. Stage 2 reads the model-labelled questions, and replays some of stage 1.
Stage 3 leans to look-ups and their near misses, where a second look gains most.
Stage 4 brings BoolQ back, whose "yes" offsets the labels' leaning to "no".
Stage 5 is the longest. It sets answerable questions on SQuAD's paragraphs beside their unanswerable twins.
Stage 6 adds questions about other passages, and gives more to "the text does not say".
"""

import argparse
import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import torch
from transformers import AutoModel, AutoTokenizer

from modeling_ernie import ErnieDropForQuestionAnswering
from modeling_ernie.evaluation.official import score_answer
from modeling_ernie.net_second_look import Request, reread
from modeling_ernie.program_choices import Program
from modeling_ernie.rereading import Verdict
from modeling_ernie.training.second_look import Example, Leg, Trainer, start_from
from recipe.generators.strays import stray_question
from recipe.label_files import is_held_out, read_json, read_labels

ENCODER, LAYERS = "cross-encoder/ms-marco-MiniLM-L12-v2", 8
LOOK_UPS = ("span", "number", "date", "year", "owner")
VERDICTS = {"none": Verdict.UNANSWERABLE, "yes": Verdict.YES, "no": Verdict.NO}
# Labels on SQuAD's paragraphs are sources of their own, in the stages that name them.
ON_SQUAD = {"none": "near miss", "look-up": "twin"}
SHARES = {
    1: {"squad": 0.84, "boolq": 0.13, "quoref": 0.03},
    2: {"look-up": 0.38, "yes or no": 0.17, "none": 0.17, "computed": 0.15, "squad": 0.09, "boolq": 0.04},
    3: {"look-up": 0.3, "yes or no": 0.08, "none": 0.08, "computed": 0.08, "squad": 0.24, "near miss": 0.22},
    4: {"look-up": 0.22, "yes or no": 0.12, "none": 0.05, "squad": 0.21, "near miss": 0.12, "boolq": 0.28},
    5: {
        "look-up": 0.2, "yes or no": 0.1, "none": 0.04, "computed": 0.03, "squad": 0.15, "twin": 0.22,
        "near miss": 0.21, "boolq": 0.05,
    },
    6: {
        "look-up": 0.2, "yes or no": 0.12, "none": 0.07, "stray": 0.03, "computed": 0.05, "squad": 0.14,
        "twin": 0.18, "near miss": 0.17, "boolq": 0.04,
    },
}  # fmt: skip
# Short excerpts teach more in a minute; the later stages come near the length that answering uses.
BUDGETS = {1: (48, 96), 2: (64, 128), 3: (48, 112), 4: (48, 112), 5: (48, 112), 6: (48, 112)}
SCORED_PER_SOURCE = 100


def squad_examples(path: Path) -> Iterator[Example]:
    """Several answers to a question are the items of a list, as in Quoref."""
    for paragraph in (part for article in read_json(path)["data"] for part in article["paragraphs"]):
        for row in paragraph["qas"]:
            places = tuple(
                (one["answer_start"], one["answer_start"] + len(one["text"])) for one in row["answers"]
            )
            verdict = Verdict.ANSWERABLE if places else Verdict.UNANSWERABLE
            answer = places[0] if len(places) == 1 else None
            yield Example(row["question"], paragraph["context"], verdict, places, answer)


def boolq_examples(path: Path) -> Iterator[Example]:
    for row in read_json(path):
        yield Example(row["question"], row["passage"], Verdict.YES if row["answer"] else Verdict.NO)


def labelled_example(question: str, context: str, program: Program) -> tuple[str, Example]:
    """The source that a labelled question counts towards, and what it teaches."""
    items = [item for operand in program.operands for item in operand.items]
    evidence = tuple(
        (place.start, place.end) for place in (*program.spans, *items) if place.source == "context"
    )
    if program.operation in VERDICTS:
        source = "none" if program.operation == "none" else "yes or no"
        return source, Example(question, context, VERDICTS[program.operation], evidence)
    answers = program.spans or items
    if program.operation in LOOK_UPS and len(answers) == 1 and answers[0].source == "context":
        return "look-up", Example(question, context, Verdict.ANSWERABLE, evidence, evidence[0])
    return "computed", Example(question, context, Verdict.ANSWERABLE, evidence)


def read_sources(data: Path, stage: int) -> dict[str, list[Example]]:
    other = data / "other"
    sources: dict[str, list[Example]] = defaultdict(list)
    sources["squad"] += squad_examples(other / "squad_train_part.json.gz")
    sources["squad"] += squad_examples(other / "xquad_en.json")
    sources["quoref"] += squad_examples(other / "quoref_dev.json.gz")
    sources["boolq"] += boolq_examples(other / "boolq_train_part.json.gz")
    paragraphs = {example.context for example in sources["squad"]}
    passages, rng = read_labels(data) if stage > 1 else [], random.Random(0)
    for passage in passages:
        if stray := stray_question(passage, rng.choice(passages), rng):
            sources["stray"].append(Example(stray.text, passage.context, Verdict.UNANSWERABLE))
        for question in passage.questions:
            if question.program:
                source, example = labelled_example(question.text, passage.context, question.program)
                apart = ON_SQUAD.get(source, source) if passage.context in paragraphs else source
                sources[apart if apart in SHARES[stage] else source].append(example)
    return sources


def score(trainer: Trainer, examples: Sequence[Example]) -> dict[str, float]:
    """The verdict's accuracy and the best span's F1, in percent, with the gold places in the excerpt."""
    maker = trainer.make_target
    requests = [Request(one.question, maker.cut(one.context), one.evidence) for one in examples]
    rereadings = reread(trainer.second_look, trainer.word_embeddings, maker.backend, requests)
    results = defaultdict(list)
    for example, rereading in zip(examples, rereadings, strict=True):
        results["verdict"].append(float(rereading.verdict[example.verdict] == max(rereading.verdict)))
        if example.answer:
            found = [example.context[start:end] for _, start, end in rereading.best_spans(1)]
            results["F1"].append(score_answer(found, [example.context[slice(*example.answer)]])[1])
    return {name: round(100 * mean(values), 1) for name, values in results.items()}


def make_trainer(output: Path, start: Path | None) -> Trainer:
    torch.manual_seed(0)
    encoder = AutoModel.from_pretrained(ENCODER, num_hidden_layers=LAYERS, add_pooling_layer=False)
    backend = AutoTokenizer.from_pretrained(ENCODER).backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    second_look = (
        ErnieDropForQuestionAnswering.from_pretrained(start).second_look if start else start_from(encoder)
    )
    return Trainer(second_look, encoder.get_input_embeddings().weight, backend, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder with other/, documents/ and drop/"
    )
    parser.add_argument("--output", type=Path, required=True, help="training goes on from the state here")
    parser.add_argument("--start", type=Path, help="without state, go on from this model's second look")
    parser.add_argument("--stage", type=int, choices=SHARES, required=True)
    parser.add_argument("--last-step", type=int, required=True, help="counted from the start of stage 1")
    parser.add_argument(
        "--final-rate", type=float, required=True, help="as a share of the peak learning rate"
    )
    parser.add_argument("--bf16", action="store_true", help="much faster, where the processor has it")
    parser.add_argument("--score", action="store_true", help="score on held-out passages afterwards")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    sources, shares = read_sources(arguments.data, arguments.stage), SHARES[arguments.stage]
    trained = {name: [one for one in sources[name] if not is_held_out(one.context)] for name in shares}
    logging.info("examples: %s", {name: len(examples) for name, examples in trained.items()})
    trainer = make_trainer(arguments.output, arguments.start)
    leg = Leg(arguments.last_step, arguments.final_rate, BUDGETS[arguments.stage], in_bfloat16=arguments.bf16)
    trainer.train([(trained[name], share) for name, share in shares.items()], leg)
    for name in shares if arguments.score else ():
        held_out = [one for one in sources[name] if is_held_out(one.context)]
        sample = random.Random(0).sample(held_out, min(SCORED_PER_SOURCE, len(held_out)))
        logging.info("%s, %d held-out questions: %s", name, len(sample), score(trainer, sample))


if __name__ == "__main__":
    main()
