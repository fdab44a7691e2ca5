"""Histories, lives and project logs: dated events, not always told in time order."""

import datetime

from . import names
from .draft import Draft, spread

# Each row: the clause as told | a noun phrase | another clause | the clause after "did".
WAR = """
<p> laid siege to <t> | the siege of <t> | <t> was besieged | <p> besiege <t>
<p> was defeated at the Battle of <t> | the Battle of <t> | <p> lost at <t> | <p> lose the battle
<t> surrendered to <p> | the surrender of <t> | <t> fell | <t> surrender
the Treaty of <t> was signed | the Treaty of <t> | the treaty was signed | they sign the Treaty of <t>
a revolt broke out in <t> | the revolt in <t> | <t> rose in rebellion | the revolt in <t> begin
<p> was crowned at <t> | the coronation of <p> | <p> became king | <p> take the throne
<p> died of fever | the death of <p> | <p> died | <p> die
<p> invaded <t> with <n> men | the invasion of <t> | <p> invaded <t> | <p> invade <t>
<n> troops landed at <t> | the landing at <t> | troops came ashore at <t> | the troops land at <t>
<t> was burned by raiders | the burning of <t> | raiders burned <t> | <t> burn
<p> fled to <t> | the flight of <p> | <p> escaped to <t> | <p> flee
<p> was arrested | the arrest of <p> | <p> was taken prisoner | <p> get arrested
a truce was agreed at <t> | the truce of <t> | the two sides agreed a truce | the truce begin
<p> declared war on <t> | the declaration of war | war was declared on <t> | <p> declare war
<p> abdicated | the abdication of <p> | <p> gave up the throne | <p> abdicate
the garrison withdrew from <t> | the withdrawal from <t> | the garrison left <t> | the garrison abandon <t>
<p> married the heiress of <t> | the marriage of <p> | <p> got married | <p> marry
a fleet of <n> men sailed from <t> | the departure of the fleet | the fleet left <t> | the fleet set sail
<p> recaptured <t> | the recapture of <t> | <t> was retaken | <p> take back <t>
<p> was assassinated in <t> | the assassination of <p> | <p> was murdered | <p> get killed
plague killed <n> people in <t> | the plague in <t> | plague struck <t> | the plague reach <t>
<t> was annexed | the annexation of <t> | <t> was annexed | <t> lose its independence
<p> formed an alliance with <t> | the alliance with <t> | <p> allied with <t> | <p> ally with <t>
"""
TOWN = """
a charter was granted by <p> | the granting of the charter | the town got its charter | <p> grant the charter
the railway from <t> opened | the opening of the railway | the railway arrived | the railway open
a fire destroyed <n> homes | the fire | fire swept the town | the fire break out
the church was completed | the church's completion | the church was finished | they finish the church
<p> founded a college | the founding of the college | the college was established | <p> found the college
the river flooded the market | the flood | the market was flooded | the river flood
<p> was elected mayor | the election of <p> | <p> became mayor | <p> become mayor
the mill closed with the loss of <n> jobs | the closure of the mill | the mill shut down | the mill close
a bridge to <t> was built | the building of the bridge | the bridge was built | the bridge go up
the town merged with <t> | the merger with <t> | <t> joined the town | the town merge with <t>
<n> miners went on strike | the miners' strike | the miners stopped work | the miners strike
an earthquake damaged the harbour | the earthquake | the harbour was damaged | the earthquake strike
the hospital took its first patients | the opening of the hospital | the hospital opened | the hospital open
"""
FIRM = """
the company bought a rival in <t> | the acquisition | the rival was acquired | the company buy its rival
<p> became chief executive | the appointment of <p> | <p> was named CEO | <p> take charge
a factory opened in <t> | the opening of the <t> factory | the <t> plant opened | the factory open
the firm went public | the stock market listing | the shares were listed | the firm go public
<n> units were recalled | the recall | the product was recalled | the recall happen
<p> resigned from the board | the resignation of <p> | <p> stepped down | <p> resign
the head office moved to <t> | the move to <t> | the headquarters relocated | the head office move
the prototype was approved | the approval of the prototype | the design passed | the prototype pass review
a contract was signed with <p> | the contract signing | the contract was signed | <p> sign the contract
an outage affected <n> customers | the outage | the service went down | the outage occur
the new model was launched | the launch | the new model came out | the new model launch
an audit was completed by <p> | the audit | the audit was finished | <p> finish the audit
"""
# The events, an opening, what a period is called, and the earliest and latest starting year.
SETTINGS = (
    (WAR, "The <t> (War/Rebellion/campaign/crisis)", 1050, 1930),
    (WAR, "The (reign/rule/regency) of <p>", 1050, 1800),
    (TOWN, "The (growth/boom/expansion) of <t>", 1700, 1950),
    (FIRM, "The <t> (project/venture/programme)", 1950, 2005),
)


def write_date(draft: Draft, date: datetime.date, parts: str, month_first: bool) -> str:
    """A marked date; `parts` holds d, m and y for the parts to write."""
    day, month, year = date.day, names.MONTHS[date.month - 1], date.year
    layouts = {
        "y": f"{year}",
        "my": f"{month} {year}",
        "dmy": f"{day} {month} {year}",
        "dm": f"{day} {month}",
    }
    if month_first:
        layouts |= {"dmy": f"{month} {day}, {year}", "dm": f"{month} {day}"}
    return draft.mark(layouts[parts])


def write_chronicle(draft: Draft) -> None:
    rng = draft.rng
    rows, title, earliest, latest = rng.choice(SETTINGS)
    events = [row.split(" | ") for row in rng.sample(rows.strip().splitlines(), rng.randint(4, 8))]
    gap = rng.choice([20, 60, 250, 900, 2500] if earliest < 1900 else [15, 50, 250, 600])
    dates = [datetime.date(rng.randint(earliest, latest), rng.randint(1, 12), rng.randint(1, 28))]
    for _ in events[1:]:
        dates.append(dates[-1] + datetime.timedelta(2 + round(gap * rng.expovariate(1))))
    month_first, as_log = draft.chance(0.4), draft.chance(0.15)
    cast = [rng.choice([names.surname, names.person])(rng) for _ in range(4)]

    if not as_log and dates[0].year < dates[-1].year and draft.chance(0.6):
        period = draft.word(title, t=names.place(rng), p=names.surname(rng))
        start, end = draft.mark(dates[0].year), draft.mark(dates[-1].year + rng.randrange(3))
        template = (
            "<w> (lasted from <a> to <b>/began in <a> and ended in <b>/[<a>(-/–)<b>] changed the region)."
        )
        draft.say(template, w=period, a=start, b=end)
        draft.fact("P", start, end, "t" + period[1:])

    order = list(range(len(events)))
    for _ in range(rng.choice([0, 1, 1, 2])):
        order.insert(rng.randrange(len(order)), order.pop(rng.randrange(len(order))))
    previous = None
    for index in order:
        date = dates[index]
        parts = rng.choice(
            ["dmy"] * 4 + ["my"]
            if gap < 100
            else ["dmy", "my", "y"]
            if gap < 500
            else ["y", "y", "my", "dmy"]
        )
        if (
            parts == "dmy"
            and previous
            and previous.year == date.year
            and previous < date
            and draft.chance(0.6)
        ):
            parts = "dm"
        slots = {
            "p": rng.choice(cast),
            "t": names.place(rng),
            "n": f"{round(spread(rng, 100, 9000), -2):,.0f}",
        }
        told, *asked = (draft.word(form, **slots) for form in events[index])
        when = write_date(draft, date, parts, month_first)
        if as_log:
            draft.line(f"{when}: {told}")
        else:
            template = "(<on> <d>(,/) <e>/<e> <on> <d>)"
            if previous and date < previous and draft.chance(0.5):
                template = "(Earlier/Before that/Previously), <on> <d>, <e>"
            tail = "(, to general surprise/, after long delays/, as <o> feared/, according to <o>////////)."
            draft.say(template + tail, on="on" if "d" in parts else "in", d=when, e=told, o=rng.choice(cast))
        draft.fact("E", when, asked[0], rng.choice([told, asked[1]]), asked[2])
        previous = date
