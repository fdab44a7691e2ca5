"""Questions on the order of events and the time between them."""

import random
import re
from itertools import combinations

from modeling_ernie.data.references import resolve

from .facts import Event, Period, Sheet
from .wording import Named, at, compose, cue, require

ORDER = (
    "(Which/What) (happened/happened/occurred/took place/came) <when>(,/,/:/:/) <A>( or/ or/, or) <B>?",
    "(Which/What) (happened/happened/occurred/took place/came) <when>(,/:) <A>( or/, or) <B>?",
    "(Which/What) event (happened/happened/occurred/took place/came/was) <when>(,/,/:) <A>( or/, or) <B>?",
    "(Which/What) (event /)(happened/occurred) <when>(,/:/:) <A.clause>( or/, or) <B.clause>?",
    "(Which/What) (event /)(happened/occurred/came) <when>(,/:) <A.either>( or/, or) <B.either>?",
    "Which (was/started/began/of these came/of the two happened/one happened) <when>(,/:) <A> or <B>?",
    "(Did <A> or <B> (happen/occur/come/take place)/Was <A> or <B>) <when>?",
    "(Between <A> and/Of <A> and/Out of <A> and/<A> or) <B>(,/:) which (happened/came/was) <when>?",
    "(Which/What) (battle/battle/event) (happened/took place/was fought/was) <when>, <A.battle> or "
    "<B.battle>?",
)
ORDER_OF_THREE = ("(Which/What) (event /)(happened/came/occurred) <when>(:/,) <x>, <y>(,/) or <z>?",)
FIRST = ("first",) * 8 + ("earlier", "earlier", "earliest", "sooner", "before the other")
LAST = ("second", "second", "later", "last") * 4 + (
    "latest",
    "more recently",
    "most recently",
    "after the other",
)

# A is the earlier event.
ELAPSED = (
    "How many <units> after <A> (did <B.did>/did <B.did>/was <B>/did <B> (happen/occur/take place))?",
    "How many <units> after <A.clause> (did <B.did>/did <B.did>/was <B>/did <B> (happen/occur/take place))?",
    "How many <units> after <A.either> (did <B.did>/was <B>/was it (that/when/before/until) <B.clause>)?",
    "How many <units> (passed/passed/were there/elapsed/was it/went by/were/are there) between <A> and <B>?",
    "How many <units> (passed/were there/elapsed/was it/) between <A> and <B>?",
    "How many <units> (passed/were there/was it) between (when <A.clause>/<A>) and (when <B.clause>/<B>)?",
    "How many <units> (passed/was it/were there/did it take/) from <A> (to/to/until/till) <B>?",
    "How many <units> (passed/was it/elapsed) from (when/the time) <A.clause> (to when/until) <B.clause>?",
    "How many <units> (before/before/prior to) <B> (did <A.did>/was <A>/did <A> (happen/occur))?",
    "How many <units> before <B.clause> (did <A.did>/was <A>)?",
    "How many <units> (passed/were there/was it) between <B> and <A>?",
    "(How many <units> (separated/separate) <A> (and/from) <B>/How many <units> apart were <A> and <B>)?",
    "(<B.clause> how many <units> after <A.either>/<B> (came/happened/was) how many <units> after <A>)?",
    "After <A.either>, how many <units> (passed/was it/did it take/went by) (before/until) <B.either>?",
    "(How many <units> later than <A> was <B>/How many <units> earlier (was <A>/did <A.did>) than <B>)?",
    "(How long, in <units>, was it/What is the gap in <units>/How long in <units>) between <A> and <B>?",
    "How many <units> (following <A> did <B.did>/had passed since <A> when <B.clause>)?",
)
LENGTH = (
    "How many <units> did <period> last?",
    "How many <units> did <period> (last/last for/go on/go on for/span/take/continue/run)?",
    "How many <units> (long /)was <period>?",
    "(For/Over/About/Approximately) how many <units> did <period> (last/go on/continue/take place)?",
    "How long (did <period> last/was <period>)(,/) in <units>?",
    "(<period> (lasted/went on for/spanned) how many <units>/What was the length of <period> in <units>)?",
    "How many <units> (passed/were there) (between the start and (the /)end/from the start to the end) of "
    "<period>?",
)
WHEN = (
    "When (did <A.did>/did <A.did>/was <A>/did <A> (happen/occur/take place))?",
    "(On what date/What date/On which day/What day) (did <A.did_on_day>/was <A.on_day>)?",
)
WHAT_YEAR = ("(In what/What/In which/Which) year (did <A.did>/did <A.did>/was <A>/did <A> take place)?",)


def name_event(event: Event, rng: random.Random) -> Named:
    noun = event.noun if rng.random() < 0.85 else re.sub(r"^[Tt]he ", "", event.noun)
    forms = {
        "": noun,
        "clause": event.clause,
        "did": event.clause_after_did,
        "either": rng.choice([noun, event.clause or noun]),
        "battle": noun if "battle of" in noun.lower() else "",
    }
    if event.when and event.when[2]:
        forms |= {"on_day": noun, "did_on_day": event.clause_after_did}
    return Named(at(event.place), {form: cue(words) for form, words in forms.items()})


def precedes(first: Event, second: Event) -> bool | None:
    """Whether the first date is the earlier; None where the dates as written do not settle it."""
    if first.when is None or second.when is None:
        return None
    for part, (ours, theirs) in enumerate(zip(first.when, second.when, strict=True)):
        if part == 0 and ours is None and theirs is None:
            continue
        if ours is None or theirs is None:
            return None
        if ours != theirs:
            return ours < theirs
    return None


def choose_unit(start: Event, end: Event, rng: random.Random) -> str:
    """A unit that suits both the gap and the precision of the dates."""
    assert start.when and end.when
    (start_year, start_month, start_day), (end_year, end_month, end_day) = start.when, end.when
    years = (end_year or 0) - (start_year or 0)
    if not (start_month and end_month):
        return "years"
    months = 12 * years + end_month - start_month
    has_days = bool(start_day and end_day)
    weights = {
        "years": 3.0 * (months >= 12),
        "months": 4.0 * (2 - (not has_days) <= months <= 30),
        "weeks": 0.6 * (has_days and 2 <= months <= 5),
        "days": has_days * (8.0 if months <= 2 else 2.0 if months <= 12 else 0.0),
    }
    return rng.choices(list(weights), list(weights.values()))[0]


def are_close(one: Event, other: Event, months: int) -> bool:
    """Whether both dates name a month, and lie at most `months` apart."""
    if not (one.when and other.when and one.when[1] and other.when[1]) or precedes(one, other) is None:
        return False
    return abs(12 * ((one.when[0] or 0) - (other.when[0] or 0)) + one.when[1] - other.when[1]) <= months


def ask_order(sheet: Sheet, rng: random.Random) -> str:
    require(len(sheet.events) >= 2)
    one, other = rng.sample(sheet.events, 2)
    wants_first = rng.random() < 0.48
    if one.when and other.when:
        require(precedes(one, other) is not None)
        operation = "earlier" if wants_first else "later"
    else:
        require(one.place != other.place)
        operation = "told_first" if wants_first else "told_last"
    operands = [name_event(one, rng), name_event(other, rng)]
    return compose(
        rng, ORDER, operation, operands, slots={"when": rng.choice(FIRST if wants_first else LAST)}
    )


def ask_elapsed(sheet: Sheet, rng: random.Random) -> str:
    dated = [event for event in sheet.events if event.when]
    if sheet.periods and rng.random() < 0.15:
        dated += period_ends(rng.choice(sheet.periods), rng)
    require(len(dated) >= 2)
    # Most pairs are years apart, so gaps of days and months have to be sought out.
    reach = rng.choice([2, 2, 24])
    close = [pair for pair in combinations(dated, 2) if are_close(*pair, reach)]
    start, end = rng.choice(close) if close and rng.random() < 0.65 else rng.sample(dated, 2)
    if not precedes(start, end):
        start, end = end, start
    require(precedes(start, end))
    unit = choose_unit(start, end, rng)
    operands = [name_event(start, rng), name_event(end, rng)]
    return compose(rng, ELAPSED, f"{unit}_between", operands, slots={"units": unit})


def period_ends(period: Period, rng: random.Random) -> list[Event]:
    opening, began, begin = rng.choice([("start", "started", "start"), ("beginning", "began", "begin")])
    noun, start, end = period.noun, period.start, period.end
    return [
        Event(start.place, start.when, f"the {opening} of {noun}", f"{noun} {began}", f"{noun} {begin}"),
        Event(end.place, end.when, f"the end of {noun}", f"{noun} ended", f"{noun} end"),
    ]


def ask_length(sheet: Sheet, rng: random.Random) -> str:
    require(sheet.periods)
    period = rng.choice(sheet.periods)
    require(precedes(period.start, period.end))
    unit = choose_unit(period.start, period.end, rng)
    operands = [Named(at(period.start.place)), Named(at(period.end.place))]
    return compose(rng, LENGTH, f"{unit}_between", operands, slots={"units": unit, "period": period.noun})


def ask_when(sheet: Sheet, rng: random.Random) -> str:
    dated = [event for event in sheet.events if event.when]
    dated += [end for period in sheet.periods for end in period_ends(period, rng)]
    require(dated)
    event = rng.choice(dated)
    if event.when and event.when[0] and rng.random() < 0.5:
        return compose(rng, WHAT_YEAR, "year", [name_event(event, rng)])
    return compose(rng, WHEN, "date", [name_event(event, rng)])


def ask_first_of_three(sheet: Sheet, rng: random.Random) -> str:
    """The answer is quoted from the passage, so the winning event must be named there word for word."""
    dated = [event for event in sheet.events if event.when]
    require(len(dated) >= 3)
    events = rng.sample(dated, 3)
    wants_first = rng.random() < 0.55
    winner = rng.choice(events)
    require(all(precedes(winner, other) == wants_first for other in events if other is not winner))
    name = resolve(re.sub(r"^[Tt]he ", "", winner.noun), sheet.text, winner.place)
    slots = {letter: event.noun for letter, event in zip("xyz", events, strict=True)}
    slots["when"] = rng.choice(["first", "first", "earliest"] if wants_first else ["last", "last", "latest"])
    dates = at(*sorted(event.place for event in events))
    operands = [Named(f"{'earliest' if wants_first else 'latest'}: {dates}")]
    return compose(rng, ORDER_OF_THREE, "owner", operands, answer=at(name), slots=slots)
