"""Reads fact sheets, which state the facts of a passage once (docs/training_data.md describes them)."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from modeling_ernie.data.notation import parse_question
from modeling_ernie.data.references import resolve
from modeling_ernie.text_passage import Place, Text

from .facts import Event, Group, Listing, Period, Quantity, Sheet

logger = logging.getLogger(__name__)

# The fewest and the most fields of each kind of fact line.
FIELD_COUNTS = {"E": (2, 4), "O": (2, 3), "P": (3, 3), "G": (4, 5), "N": (2, 3), "A": (2, 2), "L": (2, 2)}
LONGEST_LIST = 15

NumberedLine = tuple[int, str]


@dataclass
class SheetFile:
    """`problems` gives the reason for each bad line by number; `skipped` names the absent passages."""

    sheets: list[Sheet] = field(default_factory=list)
    problems: dict[int, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def read_sheets(path: str | Path, contexts: Mapping[str, str]) -> list[Sheet]:
    """The sheets of one file. `contexts` holds passages by header, such as "drop history_1583".

    Bad lines and sheets whose passage is absent are left out, and counted in a warning.
    """
    path = Path(path)
    parsed = parse_sheets(path.read_text(encoding="utf-8").split("\n"), contexts, path.stem)
    if parsed.skipped:
        logger.warning("%s: skipped %d sheets whose passage is absent", path, len(parsed.skipped))
    if parsed.problems:
        logger.warning(
            "%s: skipped %d bad lines; recipe/check_sheets.py lists them", path, len(parsed.problems)
        )
    return parsed.sheets


def parse_sheets(lines: Iterable[str], contexts: Mapping[str, str], name: str) -> SheetFile:
    parsed = SheetFile()
    blocks: list[list[NumberedLine]] = []
    for number, line in enumerate(lines, 1):
        if line.startswith("# "):
            blocks.append([(number, line[2:].strip())])
        elif line.strip() and blocks:
            blocks[-1].append((number, line.rstrip()))
        elif line.strip():
            parsed.problems[number] = "the line comes before the first header"

    for (header_number, header), *body in blocks:
        quoted = "\n".join(line[2:] for _, line in body if line.startswith(">"))
        context = quoted if header == "text" else contexts.get(header)
        if context:
            sheet = Sheet(f"{name}:{header_number}" if header == "text" else header, Text(context))
            facts = [(number, line) for number, line in body if not line.startswith(">")]
            parsed.problems |= add_facts(sheet, facts)
            parsed.sheets.append(sheet)
        elif re.fullmatch(r"(drop|xquad) \S+", header):
            parsed.skipped.append(header)
        else:
            for number in [header_number, *(number for number, _ in body)]:
                parsed.problems[number] = f"the header {header!r} gives no passage"
    return parsed


def add_facts(sheet: Sheet, lines: Sequence[NumberedLine]) -> dict[int, str]:
    """Add the good lines to the sheet, and return the reasons for the bad ones."""
    problems: dict[int, str] = {}
    groups: list[list[NumberedLine]] = []
    for number, line in lines:
        if line.startswith("G "):
            groups.append([(number, line)])
        elif line.startswith("N ") and groups:
            groups[-1].append((number, line))
        else:
            try:
                _add_fact(sheet, line)
            except ValueError as error:
                problems[number] = str(error)
    for group in groups:
        problems |= _add_group(sheet, group)
    return problems


def _add_fact(sheet: Sheet, line: str) -> None:
    text = sheet.text
    if line.startswith("Q "):
        sheet.questions.append(parse_question(line[2:], text))
        return
    fields = _fields(line)
    match line[0]:
        case "E":
            sheet.events.append(Event(*_date(fields[0], text), *map(_words, fields[1:])))
        case "O":
            sheet.events.append(Event(resolve(fields[0], text), None, *map(_words, fields[1:])))
        case "P":
            noun = _words(fields[2])
            start, end = (Event(*_date(reference, text), noun) for reference in fields[:2])
            if start.when == end.when:
                raise ValueError("the period starts and ends on the same date")
            sheet.periods.append(Period(start, end, noun))
        case "A":
            place = resolve(fields[0], text)
            sheet.amounts.append(Quantity(place, _value(place, text), _wordings(fields[1])))
        case "L":
            sheet.listings.append(Listing(_words(fields[0]), _items(fields[1].split("; "), text)))
        case _:
            raise ValueError("an N line needs a G line above it")


def _add_group(sheet: Sheet, lines: Sequence[NumberedLine]) -> dict[int, str]:
    """A group stands or falls whole: with a member missing, its rankings and totals would be wrong."""
    problems: dict[int, str] = {}
    group, members = None, []
    for number, line in lines:
        try:
            if line.startswith("G "):
                group = _group(_fields(line))
            else:
                members.append(_member(_fields(line), sheet))
                if members[-1].place in [member.place for member in members[:-1]]:
                    raise ValueError("another member already has this number; quote more words around it")
        except ValueError as error:
            problems[number] = str(error)
    if group and not problems and len(members) >= 2:
        sheet.groups.append(replace(group, members=members))
        return {}
    reason = f"(its group fails on line {min(problems)})" if problems else "a group needs two members"
    return {number: problems.get(number, reason) for number, _ in lines}


def _group(fields: list[str]) -> Group:
    unit, categories, measures, frames, negated = [*fields, ""][:5]
    group = Group(
        _words(unit), _wordings(categories), _wordings(measures), _wordings(frames), _wordings(negated)
    )
    if any(frame.count("_") != 1 for frame in group.frames + group.negated_frames):
        raise ValueError("a frame needs exactly one _")
    return group


def _member(fields: list[str], sheet: Sheet) -> Quantity:
    number, label_reference, other_names = [*fields, ""][:3]
    # A number that occurs twice is the one beside its label.
    place = resolve(number, sheet.text, resolve(label_reference, sheet.text, 0))
    label = resolve(label_reference, sheet.text, place)
    names = (_words(" ".join(sheet.quote(label).split())), *_wordings(other_names))
    return Quantity(place, _value(place, sheet.text), names, label)


def _items(references: list[str], text: Text) -> tuple[Place, ...]:
    if len(references) > LONGEST_LIST:
        raise ValueError(f"a list has at most {LONGEST_LIST} items")
    # The items of a list tend to stand together, so take the tightest choice of occurrences.
    origins = [resolve(reference, text, 0) for reference in references]
    choices = [sorted({resolve(reference, text, origin) for reference in references}) for origin in origins]
    items = min(choices, key=lambda choice: choice[-1].start - choice[0].start)
    if len(items) != len(references):
        raise ValueError("an item is listed twice")
    return tuple(items)


def _fields(line: str) -> list[str]:
    if line[0] not in FIELD_COUNTS or line[1:2] != " ":
        raise ValueError(f"unknown kind of line {line.split()[0]!r}")
    fields = [part.strip() for part in line[2:].removesuffix(" |").split(" | ")]
    fewest, most = FIELD_COUNTS[line[0]]
    if not fewest <= len(fields) <= most or not all(fields[:fewest]):
        raise ValueError(f"{line[0]} takes {fewest} to {most} fields, not {sum(map(bool, fields))}")
    return fields


def _words(wording: str) -> str:
    if re.search(r"[{}|]", wording):
        raise ValueError(f"{wording!r} is wording, which takes no braces or bars")
    return wording


def _wordings(listed: str) -> tuple[str, ...]:
    return tuple(_words(wording) for wording in listed.split("; ") if wording)


def _date(reference: str, text: Text) -> tuple[Place, tuple[int | None, int | None, int | None]]:
    place = resolve(reference, text)
    date = text.date_at(place)
    if date is None:
        raise ValueError(f"{reference!r} is not read as a date")
    return place, (date.year, date.month, date.day)


def _value(place: Place, text: Text) -> float:
    number = text.number_at(place)
    if number is None:
        raise ValueError(f"{text.string[place.start : place.end]!r} is not read as a number")
    return float(number.value)
