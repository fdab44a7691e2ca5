import torch
from tiny import make_tokenizer

from modeling_ernie import ErnieDropProcessor
from modeling_ernie.net_focus import remoteness

FACT, FILLER = "Labor carried 40 seats. ", "The farm opened. " * 60


def measure(question, context, window):
    inputs = ErnieDropProcessor(make_tokenizer())([question], [context])
    return remoteness(inputs["question_tokens"], inputs["passage_tokens"][0], window)


def test_text_far_from_the_questions_words_is_remote():
    [distance] = measure("How many seats did Labor win?", FACT + FILLER, 64)
    assert (distance[2], distance[-1]) == (0, 1)


def test_a_passage_of_one_window_is_left_alone():
    assert measure("How many seats did Labor win?", FACT, 64) is None


def test_a_question_that_shares_no_word_favours_no_part():
    assert torch.count_nonzero(measure("Who kicked?", FACT + FILLER, 64)) == 0
