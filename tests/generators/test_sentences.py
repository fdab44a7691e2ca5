from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Passage
from modeling_ernie.program_executor import execute
from modeling_ernie.text_passage import Text
from recipe.generators.sentences import lone_sentences


def test_a_look_up_follows_its_sentence():
    context = "The farm is 90 years old. It keeps 14 goats and 6 geese. Nothing else is known."
    lines = ("How many geese? | number | 6 | -> 6", "How old? | number | 90 | -> 90")
    [cut] = lone_sentences(Passage("", context, tuple(parse_question(line, Text(context)) for line in lines)))
    [question] = cut.questions
    assert cut.context == "It keeps 14 goats and 6 geese."
    assert execute(question.program, Text(cut.context), Text(question.text)).spans == ("6",)
