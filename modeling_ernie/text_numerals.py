"""Scan a text for its numerals, in figures or in words, before signs and units are read."""

import re
from collections.abc import Iterator
from decimal import Decimal

from .text_fraction_words import FRACTION_WORDS, read_fraction_words
from .text_identifiers import find_identifiers
from .text_measures import CURRENCY, Source
from .text_number_figures import FRACTION_SIGNS, read_figures
from .text_number_words import FIRST_WORDS, GAP, MONTH_NAME, Reading, any_of, match_before, read_number_words

_PERIODS = "second|minute|hour|day|week|fortnight|month|year|decade|century"
_MEASURES = (
    "mile|kilomet(?:re|er)|inch|pound|kilo|ounce|cup|pint|quart|gallon|lit(?:re|er)|teaspoon|tablespoon"
)
_CANDIDATE = re.compile(
    rf"(?P<figures>\d+(?:[.,]\d+)*|[{FRACTION_SIGNS}])"
    rf"|\b(?:{any_of(FIRST_WORDS | FRACTION_WORDS)}\b"
    rf"|(?P<article>an?)(?={GAP}(?P<unit>{_PERIODS}|{_MEASURES})\b(?!-)))"
)
_LENGTH_CUE_BEFORE = re.compile(
    r"\b(?:within|for|after|in|than|about|over|under|nearly|almost|around|least|most|to|by|of|only|just|and|is|was"
    rf"|stay(?:s|ed)?|runs?|ran|takes?|took|last(?:s|ed)?|wait(?:s|ed)?|spen[dt]s?|needs?|gives?|given|allow|has|have|had){GAP}\Z"
)
_LENGTH_CUE_AFTER = re.compile(
    rf"{GAP}(?:later|ago|earlier|before|after|prior|late|early|away|long|from|in{GAP}advance|and{GAP}a{GAP}half)\b|['’]s"
)
_OF_AFTER = re.compile(rf"{GAP}of\b")
_PAUSE_AFTER = re.compile(rf"[.,;]|{GAP}(?:later|earlier)\b")
_ONCE_BEFORE = re.compile(rf"\b(?:once|times|per){GAP}(?:in{GAP})?\Z")
_ARTICLE_BEFORE = re.compile(rf"\ba{GAP}\Z")
_VAGUE_BEFORE = re.compile(rf"\b(?:several|few|many|some|multi)(?:{GAP}|-)\Z")
# The scale word of a caption such as "$ million" is no number.
_CAPTION_BEFORE = re.compile(rf"(?:{CURRENCY}|\bin|[(|])[ '’]*\Z")
_PRONOUN_BEFORE = re.compile(
    rf"\b(?:no|the|this|that|which|any|every|each|some|another|the{GAP}(?:only|other|last|first))(?:{GAP}|-)\Z"
)
_PRONOUN_AFTER = re.compile(rf"{GAP}(?:of|another|who|can|could|might|must|should|would)\b|['’]s\b")
_MEASURE_AFTER = re.compile(rf"[-‐‑][a-z]|{GAP}(?:yard|point|percent|year|month|week|day|hour|minute)\b")
_MONTH_AFTER = re.compile(rf"(?:{GAP}day)?{GAP}of{GAP}(?:{MONTH_NAME})\b")
_MONTH_BEFORE = re.compile(rf"\b(?:{MONTH_NAME})\.?(?:{GAP}the)?{GAP}\Z")


def scan_numerals(source: Source) -> Iterator[tuple[int, Reading]]:
    """Yield the start and reading of each numeral outside the text's identifiers."""
    text, lower = source.text, source.lower
    position = 0
    for stop, resume in [*find_identifiers(text), (len(text), len(text))]:
        while match := _CANDIDATE.search(lower, position, stop):
            if match["figures"]:
                found = read_figures(source, match)
            elif match["article"]:
                found = (
                    [(match.start(), Reading(match.end(), Decimal(1)))]
                    if _means_one(text, lower, match)
                    else []
                )
            else:
                found = _read_words(text, lower, match, position)
            yield from found
            position = max(match.end(), found[-1][1].end) if found else match.end()
        position = max(position, resume)


def _means_one(text: str, lower: str, match: re.Match[str]) -> bool:
    """Whether the article counts its unit, as in "within a week" and "a cup of milk"."""
    unit, start, end = match["unit"], match.start(), match.end("unit")
    if match_before(_ONCE_BEFORE, lower, start) or (
        text[match.start("unit")].isupper() and text[start] == "a"
    ):
        return False
    if unit == "fortnight":
        return True
    if unit == "second" and not _PAUSE_AFTER.match(lower, end):
        return False
    if unit not in _PERIODS.split("|"):
        return bool(_OF_AFTER.match(lower, end) or _LENGTH_CUE_AFTER.match(lower, end))
    return bool(_LENGTH_CUE_AFTER.match(lower, end) or match_before(_LENGTH_CUE_BEFORE, lower, start))


def _read_words(text: str, lower: str, match: re.Match[str], floor: int) -> list[tuple[int, Reading]]:
    word, start = match[0], match.start()
    if word not in ("first", "second", "one"):
        article = match_before(_ARTICLE_BEFORE, lower, start)
        if article and article.start() >= floor and (reading := _read_any(lower, article.start())):
            return [(article.start(), reading)]
    reading = _read_any(lower, start)
    if reading is None or (reading.end == match.end() and not _counts_alone(text, lower, match, reading)):
        return []
    return [(start, reading)]


def _read_any(lower: str, start: int) -> Reading | None:
    return read_fraction_words(lower, start) or read_number_words(lower, start)


def _counts_alone(text: str, lower: str, match: re.Match[str], reading: Reading) -> bool:
    """Whether a single number word stands for its number here."""
    word, (start, end) = match[0], match.span()
    if word in ("first", "second"):
        month = match_before(_MONTH_BEFORE, lower, start)
        return bool(_MONTH_AFTER.match(lower, end) or (month and text[month.start()].isupper()))
    if word == "one":
        if _MEASURE_AFTER.match(lower, end):
            return True
        return not (_PRONOUN_AFTER.match(lower, end) or match_before(_PRONOUN_BEFORE, lower, start))
    return reading.scale == 1 or not any(
        match_before(cue, lower, start) for cue in (_VAGUE_BEFORE, _CAPTION_BEFORE)
    )
