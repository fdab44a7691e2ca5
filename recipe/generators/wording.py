"""A small template language, from which lines of the question notation are built.

`(a/b/)` picks one alternative, `<unit>` is a plain slot, and `<A>` or `<A.clause>` names an operand.
"""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from modeling_ernie.text_passage import Place

ALTERNATIVES = re.compile(r"\(([^()]*/[^()]*)\)")
SLOT = re.compile(r"<(\w+)(?:\.(\w+))?>")
TEMPLATE_TRIES = 30
# A reserved slot, which lists slots of which a template must use at least one.
NEEDS_ONE_OF = "needs_one_of"


class CannotAsk(ValueError):
    """The facts at hand do not support the question."""


@dataclass(frozen=True)
class Named:
    """An operand in notation and its wordings by form, each with its cue braces; "" is the plain form."""

    operand: str
    forms: Mapping[str, str] = field(default_factory=dict)


def at(*mentions: Place) -> str:
    return "; ".join(f"@{mention.start}:{mention.end}" for mention in mentions)


def cue(words: str) -> str:
    return f"{{{words}}}" if words else ""


def require(condition: object) -> None:
    if not condition:
        raise CannotAsk


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    if head.endswith("person"):
        head = head.removesuffix("person") + "people"
    elif re.search(r"[^aeiou]y$", head):
        head = head[:-1] + "ies"
    elif re.search(r"(ss|us|x|ch|sh)$", head):
        head += "es"
    elif not head.endswith(("s", "people")):
        head += "s"
    return head + of + rest


def expand(template: str, rng: random.Random) -> str:
    """Choose among the alternatives, innermost first."""
    replaced = 1
    while replaced:
        template, replaced = ALTERNATIVES.subn(lambda match: rng.choice(match[1].split("/")), template)
    return re.sub(r" +(?=[ ,?.:])", "", template).strip()


def compose(
    rng: random.Random,
    templates: Sequence[str],
    operation: str,
    operands: Sequence[Named],
    *,
    answer: str = "",
    roles: bool = False,
    slots: Mapping[str, str] | None = None,
) -> str:
    """One line of notation, from a template whose slots can all be filled.

    Operands are listed as the question mentions them, unless the operation gives them `roles`.
    """
    fillers = {(name, ""): words for name, words in (slots or {}).items()}
    for letter, named in zip("ABC", operands, strict=False):
        fillers.update({(letter, form): words for form, words in named.forms.items() if words})
    needed = fillers.get((NEEDS_ONE_OF, ""), "").split()
    for _ in range(TEMPLATE_TRIES):
        template = expand(rng.choice(templates), rng)
        used = SLOT.findall(template)
        if all(slot in fillers for slot in used) and (not needed or any(name in needed for name, _ in used)):
            break
    else:
        raise CannotAsk

    question = SLOT.sub(lambda match: fillers[match[1], match[2] or ""], template)
    # A frame may end with the article that its label, or the template, brings along.
    question = re.sub(r"\bthe (?=\{?(the|either|neither|all) )", "", question)
    mentioned = ["ABC".index(name) for name, _ in used if name in ("A", "B", "C")]
    if len(mentioned) == len(operands) and not roles:
        operands = [operands[index] for index in mentioned]
    elif mentioned != list(range(len(operands))):
        question = re.sub(r"[{}]", "", question)
    fields = [roughen(question[0].upper() + question[1:], rng), operation]
    fields += [named.operand for named in operands]
    return " | ".join([*fields, f"= {answer}"] if answer else fields)


def roughen(question: str, rng: random.Random) -> str:
    """Now and then, type the question as a hurried person would."""
    if rng.random() < 0.06:
        question = question.rstrip("?")
    if rng.random() < 0.04:
        question = question.lower()
    elif rng.random() < 0.03:
        question = question[0].lower() + question[1:]
    words = list(re.finditer(r"\b(?![a-z]+illion|thousand)[A-Za-z]{6,}\b", question))
    if words and rng.random() < 0.05:
        word = rng.choice(words)
        place = rng.randrange(word.start() + 2, word.end() - 1)
        first, second = question[place], question[place + 1]
        slip = rng.choice([second, second + first, first + first + second])
        question = question[:place] + slip + question[place + 2 :]
    return question
