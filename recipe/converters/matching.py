"""What a question's words suggest about its program. The gold answer has the last word."""

import re
from decimal import Decimal

from modeling_ernie.text_passage import Text

_FILLER = re.compile(
    r"the|of|in|a|an|and|to|for|on|at|by|is|are|was|were|what|which|who|how|many|much|did|do|does|as|from"
    r"|with|that|this|has|had|have|s|be|or|between|than|there|it|its|their"
)
_STEM_LENGTH = 5
HIGHEST = re.compile(r"\b(most|more|high|large|great|big|long|tall|top|max|heavi|deep|wide)", re.IGNORECASE)
LOWEST = re.compile(r"\b(least|less|few|low|small|short|minim|light|fast|quick)", re.IGNORECASE)
_RELATIONS = (
    (">=", r"at least|no less than", r" or (?:more|above|higher|greater|later)"),
    ("<=", r"at most|no more than", r" or (?:less|fewer|below|lower|under|earlier)"),
    (
        ">",
        r"(?:more|greater|higher|larger|longer|taller|bigger)(?: \w+)? than|above|over|exceed\w*|after",
        "$^",
    ),
    ("<", r"(?:less|fewer|lower|smaller|shorter)(?: \w+)? than|below|under|before|prior to", "$^"),
)


def stems(words: str) -> frozenset[str]:
    found = re.findall(r"[^\W\d_]+|\d+", words.lower())
    return frozenset(word.removesuffix("s")[:_STEM_LENGTH] for word in found if not _FILLER.fullmatch(word))


def extreme(question: str) -> str:
    """The pick that the question's superlative or comparative names, if any."""
    question = re.sub(r"at (least|most)", "", question)
    return "smallest" if LOWEST.search(question) else "largest" if HIGHEST.search(question) else ""


def threshold(question: str) -> tuple[str, str, Decimal] | None:
    """The question with its one threshold marked, the relation and the limit."""
    found = []
    for number in Text(question).numbers:
        before, words, after = (
            question[: number.start],
            question[number.start : number.end],
            question[number.end :],
        )
        for relation, leading, trailing in _RELATIONS:
            if re.search(rf"\b(?:{leading}) \W?$", before) or re.match(rf"(?: \w+)?{trailing}", after):
                found.append((f"{before}[{relation} {words}]{after}", relation, number.value))
                break
    return found[0] if len(found) == 1 else None
