"""The facts of one passage, tied to their places in its text."""

from dataclasses import dataclass, field

from modeling_ernie.data.records import Question
from modeling_ernie.text_passage import Place, Text


@dataclass(frozen=True)
class Event:
    """`place` is the event's date or, where `when` is None, its key word."""

    place: Place
    when: tuple[int | None, int | None, int | None] | None
    noun: str
    clause: str = ""
    clause_after_did: str = ""


@dataclass(frozen=True)
class Period:
    start: Event
    end: Event
    noun: str


@dataclass(frozen=True)
class Quantity:
    """A number and the ways to name it. Members of a group also have a label in the passage."""

    place: Place
    value: float
    names: tuple[str, ...]
    label: Place | None = None


@dataclass
class Group:
    """Comparable quantities. Each tuple holds alternative wordings; `_` in a frame stands for a label."""

    unit: str
    categories: tuple[str, ...]
    measures: tuple[str, ...]
    frames: tuple[str, ...]
    negated_frames: tuple[str, ...]
    members: list[Quantity] = field(default_factory=list)


@dataclass(frozen=True)
class Listing:
    asked: str
    items: tuple[Place, ...]


@dataclass
class Sheet:
    id: str
    text: Text
    events: list[Event] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    amounts: list[Quantity] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def quote(self, mention: Place) -> str:
        return self.text.string[mention.start : mention.end]
