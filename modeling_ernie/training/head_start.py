"""Keeps the judge from overruling what a fine-tuning taught.

Only the first look is fine-tuned, and the second may still doubt a house term or contradict a house rule.
So the first look's best answer gets the smallest head start that does best on the user's questions.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from ..answering import Answerer
from ..evaluation.scores import score_questions
from ..judging import family, ranking
from ..net_judge import CLUES, clue_table
from .sources import Split

_HEAD_STARTS = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # In logits.
_MOST_QUESTIONS = 500


class Contest(NamedTuple):
    """One question's contenders, with the first look's best first."""

    families: list[str]
    logits: list[float]
    f1: list[float]

    def f1_with(self, head_start: float) -> float:
        logits = torch.tensor(self.logits, dtype=torch.float64)
        logits[1:] -= head_start
        return self.f1[ranking(self.families, logits.sigmoid().tolist())[0]]


@torch.no_grad()
def give_head_start(
    accelerator: Accelerator, model: Any, tokenizer: Any, split: Split, batch_size: int
) -> float:
    """Changes the judge, and returns the head start. It is taken from the rivals, so that no score rises."""
    own = split.first(_MOST_QUESTIONS).share(accelerator.process_index, accelerator.num_processes)
    contests = gather_object(list(_contests(model.eval(), tokenizer, own, batch_size)))
    head_start = max(_HEAD_STARTS, key=lambda size: sum(contest.f1_with(size) for contest in contests))
    model.judge.clues.weight[CLUES.index("is_best"), 0] += head_start
    model.judge.output.bias -= head_start
    return head_start


def _contests(model: Any, tokenizer: Any, split: Split, batch_size: int) -> Iterator[Contest]:
    questions = split.questions
    pairs = [(each.text, passage.context) for passage in split.passages for each in passage.questions]
    for index, _, rivals in Answerer(model, tokenizer).contests(pairs, batch_size):
        logits = model.judge(clue_table([rival.clues for rival in rivals]).to(model.device)).tolist()
        answers = [{"spans": rival.candidate.result.spans} for rival in rivals]
        scores = score_questions([questions[index]] * len(rivals), answers, split.metric)
        yield Contest([family(rival.candidate) for rival in rivals], logits, [each.f1 for each in scores])
