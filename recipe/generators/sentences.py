"""Look-ups asked of their own sentence alone.

Most other short passages are word problems, which would teach that two numbers are there to be combined.
"""

import re
from collections.abc import Iterator

from modeling_ernie.data.records import Passage
from modeling_ernie.text_passage import Text

from .editing import Revision, follow

_SENTENCE = re.compile(r"(?:^|(?<=[.!?] ))[A-Z](?:[^.!?\n|\t]|\.(?=\d)){15,150}\.(?= |$)", re.MULTILINE)


def lone_sentences(passage: Passage) -> Iterator[Passage]:
    """Each sentence that has a rival number beside one that a question reads."""
    look_ups = [
        (question, program.operands[0].items[0])
        for question in passage.questions
        if (program := question.program)
        and program.operation == "number"
        and program.operands[0].pick == "direct"
    ]
    for sentence in _SENTENCE.finditer(passage.context) if look_ups else ():
        start, end = sentence.span()
        asked = [each for each, place in look_ups if place.source == "context" and start <= place.start < end]
        if asked and len(Text(sentence[0]).numbers) > 1:
            cut = Revision(passage.context, [(0, start, ""), (end, len(passage.context), "")])
            yield Passage(passage.id, sentence[0], tuple(follow(each, "context", cut) for each in asked))
