"""TAT-QA: financial tables with their paragraphs. Programs follow a derivation, or are searched for."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from modeling_ernie.data.records import Passage, Question
from modeling_ernie.data.references import most_relevant, occurrences, resolve_several
from modeling_ernie.text_passage import Place
from recipe.generators.lines import braced, find_words, first_verified, look_up, unmarked
from recipe.generators.wording import at
from recipe.label_files import read_json

from .matching import extreme, stems, threshold
from .report_arithmetic import follow_derivation, search_arithmetic
from .reports import Figure, Report, spell_report

Entry = dict[str, Any]
_LONGEST_SPAN_WORDS = 40
_COMPARING = re.compile(
    r"\b(larg|small|high|low|great)(er|est)\b|\b(more|less|most|least|exceed\w*|above|below)\b"
)


def _paragraphs(entry: Entry) -> list[str]:
    return [paragraph["text"] for paragraph in sorted(entry["paragraphs"], key=lambda each: each["order"])]


def tatqa_context(entry: Entry, spelling: str) -> str:
    """The entry's table among its paragraphs."""
    return Report(entry["table"]["table"], _paragraphs(entry), spelling).text.string


def read_tatqa(path: Path, rng: random.Random) -> list[Passage]:
    passages = []
    for entry in read_json(Path(path)):
        report = spell_report(entry["table"]["table"], _paragraphs(entry), rng)
        figures = report.figures()
        found = ((row, _question(row, report, figures)) for row in entry["questions"])
        if questions := tuple(replace(question, id=row["uid"]) for row, question in found if question):
            passages.append(Passage(f"tatqa-{entry['table']['uid']}", report.text.string, questions))
    return passages


def _question(row: Entry, report: Report, figures: list[Figure]) -> Question | None:
    question, answer = unmarked(row["question"]), row["answer"]
    if row["answer_type"] == "arithmetic":
        if not re.fullmatch(r"-?\d+(\.\d+)?", str(answer)):
            return None
        if derivation := re.sub(r"[\s$%,]|[mb]illion|thousand", "", row.get("derivation", "")):
            derivation = derivation.translate(str.maketrans("[]", "()"))
            return follow_derivation(question, float(answer), derivation, figures, report.text)
        return search_arithmetic(question, float(answer), figures, report.text)
    if row["answer_type"] == "count":
        return first_verified(
            _counts(question, str(answer), row.get("derivation", ""), report, figures), report.text
        )
    answers = [unmarked(str(each)) for each in answer]
    if not all(0 < len(each.split()) <= _LONGEST_SPAN_WORDS for each in answers):
        return None
    is_heading = all(_heading_places(each, report) for each in answers)
    if is_heading and _COMPARING.search(question):
        return first_verified(_owners(question, answers, report, figures), report.text)
    places = _quoted(question, answers, report, figures)
    if not places:
        return None
    program = f"spans | = {at(*places)}" if places[1:] else look_up(report.text, places[0])
    return first_verified([f"{question} | {program}"], report.text)


def _heading_places(words: str, report: Report) -> list[Place]:
    headings = [place for row in report.places[: report.depth] for place in row] + [
        row[0] for row in report.places
    ]
    found = occurrences(words, report.text)
    return [place for place in found if any(cell.start <= place.start < cell.end for cell in headings)]


def _named_lines(question: str, figures: Sequence[Figure]) -> Iterator[list[Figure]]:
    """The row, and then the column, that the question names better than any other."""
    asked, cells = stems(question), [figure for figure in figures if figure.row is not None]
    for part, fit in (("row", Figure.label_fit), ("column", Figure.header_fit)):
        best = max((fit(cell, asked) for cell in cells), default=0)
        line = [cell for cell in cells if best and fit(cell, asked) == best]
        if len({getattr(cell, part) for cell in line}) == 1 and len(line) > 1:
            parts = [cell for cell in line if part == "row" or not cell.label.lower().startswith("total")]
            dated = [cell for cell in parts if cell.year] if part == "row" else []
            yield dated if dated[1:] else parts


def _counts(
    question: str, answer: str, derivation: str, report: Report, figures: list[Figure]
) -> Iterator[str]:
    if limit := threshold(question):
        for line in _named_lines(question, figures):
            yield f"{limit[0]} | count | {at(*(cell.place for cell in line))} | -> {answer}"
    elif derivation and not _COMPARING.search(question):
        items = [unmarked(item) for item in derivation.split("##")]
        if all(items) and (places := _quoted(question, items, report, figures)):
            yield f"{question} | count | {at(*places)} | -> {answer}"


def _owner(cell: Figure, is_row: bool, report: Report) -> Place:
    """What tells a cell from the others of its row or column: its year or header, or its label."""
    assert cell.row is not None and cell.column is not None
    if not is_row:
        return report.places[cell.row][0]
    headers = [
        row[cell.column]
        for row in report.places[: report.depth]
        if row[cell.column].start < row[cell.column].end
    ]
    years = occurrences(cell.year, report.text) if cell.year else []
    within = (year for year in years if any(header.start <= year.start < header.end for header in headers))
    return next(within, headers[-1] if headers else report.places[0][cell.column])


def _owners(question: str, answers: list[str], report: Report, figures: list[Figure]) -> Iterator[str]:
    expected, pick = f"-> {'; '.join(answers)}", extreme(question)
    for line in filter(None, _named_lines(question, figures)):
        owners = {cell: _owner(cell, line[0].row == line[-1].row, report) for cell in line}
        cells = at(*(cell.place for cell in line))
        if limit := threshold(question):
            yield f"{limit[0]} | owners | {cells} | = {at(*owners.values())} | {expected}"
        elif pick and not re.search(r"change|increase|decrease|difference", question):
            options = {
                cue: cell for cell in line if (cue := find_words(report.text.quote(owners[cell]), question))
            }
            if len(options) == 2 and " or " in question:
                operands = " | ".join(at(options[cue].place) for cue in sorted(options))
                yield f"{braced(question, options)} | {pick.replace('est', 'er')} | {operands} | {expected}"
            winner = (max if pick == "largest" else min)(line, key=lambda cell: cell.printed)
            yield f"{question} | owner | {pick}: {cells} | = {at(owners[winner])} | {expected}"


def _digits(words: str) -> str:
    return re.sub(r"[\s$£€%,()-]|[mb]illion|thousand", "", words)


def _quoted(question: str, answers: list[str], report: Report, figures: list[Figure]) -> list[Place]:
    """The answers' places: figures by the words that name them, and text by what stands near it."""
    asked, text = stems(question), report.text
    places: list[Place] = []
    for answer in answers:
        equal = [
            each
            for each in figures
            if _digits(text.quote(each.place)) == _digits(answer) and each.place not in places
        ]
        if equal:
            places.append(max(equal, key=lambda each: each.fit(asked)).place)
    if len(places) == len(answers):
        return places
    quotes = [answer.rstrip(".,;") or answer for answer in answers]
    if not all(occurrences(quote, text) for quote in quotes):
        return []
    if quotes[1:]:
        return list(resolve_several(quotes, text))
    return [most_relevant(occurrences(quotes[0], text), text, question)]
