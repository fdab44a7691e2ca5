"""Short invented passages on everyday matters, from the scenes in this folder's text files.

A scene has a `# name`, `V` lines that draw values, `>` lines of text (`>?` ones are optional), and `Q` lines
in the label notation. `(a/b)` is one of several wordings. `<x>` is a value's words in a text or question and
its place in a program, and `<x:words>` names a quote. In a `Q` line, every `one~other` in backticks takes the
same side. `owner` lists an owner for each item, and `refused` marks a program that the executor must refuse.
In a text, `\\n` is a line break, and square brackets stand for round ones.
"""

import random
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.records import Answer, Passage, Question
from modeling_ernie.data.references import resolve
from modeling_ernie.program_choices import Operand, Program
from modeling_ernie.program_errors import Refusal
from modeling_ernie.program_executor import chosen_places, execute
from modeling_ernie.text_passage import Place, Text

from ..layout import ask_about_layout
from ..wording import CannotAsk, at, expand, require, roughen
from .tables import write_small_table
from .values import Value, Values

__all__ = ["generate_everyday"]
_SLOT = re.compile(r"<(\w+)(?::([^<>]+))?>")
_SIDES = re.compile(r"`([^`]*)`")
_TABLE_SHARE = 0.14
_FEWEST_QUESTIONS, _MOST_QUESTIONS = 3, 8


@dataclass
class Scene:
    name: str
    draws: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)


@cache
def read_scenes() -> list[Scene]:
    scenes: list[Scene] = []
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# "):
                scenes.append(Scene(line[2:]))
            elif line.startswith("V "):
                scenes[-1].draws += line[2:].split("; ")
            elif line:
                (scenes[-1].questions if line.startswith("Q ") else scenes[-1].lines).append(line)
    return scenes


class Telling:
    """One scene, with its values drawn and its text written."""

    def __init__(self, scene: Scene, rng: random.Random) -> None:
        self.rng, self.values = rng, Values(scene.draws, rng).drawn
        self.places: dict[str, list[Place]] = {}
        kept = (line.partition(" ")[2] for line in scene.lines if line[1] != "?" or rng.random() < 0.5)
        template = expand(" ".join(kept), rng).replace("\\n ", "\n").replace("\\n", "\n").rstrip()
        template = template.replace("[", "(").replace("]", ")")
        string, copied = "", 0
        for slot in _SLOT.finditer(template):
            string, copied = string + template[copied : slot.start()], slot.end()
            value = Value(slot[2]) if slot[2] else self.values[slot[1]]
            ranges = (
                Place("context", len(string) + start, len(string) + end) for start, end in value.ranges()
            )
            self.places.setdefault(slot[1], list(ranges))
            string += value.words
        string += template[copied:]
        self.text = Text(
            re.sub(r"(^|\n|(?<!\.m)\. )([a-z])(?=[a-z ])", lambda found: found[1] + found[2].upper(), string)
        )

    def ask(self, line: str) -> Question:
        """Raises `ValueError` if the text that was drawn does not support the question."""
        side = self.rng.randrange(6)
        line = _SIDES.sub(lambda found: (sides := found[1].split("~"))[side % len(sides)], line[2:])
        wording, *fields = line.split(" | ")
        wording = expand(wording, self.rng)
        question = _SLOT.sub(lambda slot: self.values[slot[1]].words, wording)
        fields = [_SLOT.sub(lambda slot: self._reference(slot[1], wording), each) for each in fields]
        # A slip of the finger would break a quote from the question, or the name of a unit.
        if "?" not in "".join(fields) and " in " not in fields[0]:
            question = roughen(question, self.rng)
        if fields[0].startswith("refused "):
            return self._refused(question, fields)
        if fields[0] == "owner" and "; " in fields[-1]:
            fields[-1] = f"= {self._winner(fields[1], fields[-1][2:])}"
        return parse_question(" | ".join([question, *fields]), self.text)

    def _reference(self, name: str, wording: str) -> str:
        if name in self.places:
            return at(*self.places[name])
        require(f"<{name}>" in wording)
        return f"?{self.values[name].words}"

    def _winner(self, operand: str, owners: str) -> str:
        pick, _, listed = operand.partition(": ")
        items = tuple(resolve(each, self.text) for each in listed.split("; "))
        (picked,) = chosen_places(Program("owner", (Operand(items, pick),)), 0, self.text, Text(""))
        return owners.split("; ")[items.index(picked)]

    def _refused(self, question: str, fields: list[str]) -> Question:
        operands = tuple(Operand((resolve(each, self.text),)) for each in fields[1:])
        program = Program(fields[0].removeprefix("refused "), operands)
        try:
            execute(program, self.text, Text(question))
        except Refusal:
            return Question("", question, (Answer((), "none"),), program)
        raise CannotAsk("the executor does not refuse it")


def generate_everyday(rng: random.Random) -> Passage:
    """A few sentences or lines, or a small table, with three to eight questions."""
    while True:
        count, questions = rng.randint(_FEWEST_QUESTIONS + 2, _MOST_QUESTIONS), []
        if rng.random() < _TABLE_SHARE:
            name, text = "table", Text(write_small_table(rng))
            questions = ask_about_layout(text, rng, count)
        else:
            scene = rng.choice(read_scenes())
            telling = Telling(scene, rng)
            name, text = scene.name, telling.text
            for line in rng.sample(scene.questions, min(count, len(scene.questions))):
                try:
                    questions.append(telling.ask(line))
                except ValueError:
                    continue
        if len(questions) >= _FEWEST_QUESTIONS:
            return Passage(f"everyday-{name}-{rng.getrandbits(32):08x}", text.string, tuple(questions))
