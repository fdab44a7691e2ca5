"""What tables of figures are told about: things of one kind, each measured in a few ways."""

from dataclasses import dataclass

from .names import COUNTRIES, GIVEN_NAMES, GOODS, MONTHS, WEEKDAYS, pool
from .share_topics import PARTIES


@dataclass(frozen=True)
class Column:
    """`phrase` follows the label, with `#` for the number; a `$` unit is dollars."""

    unit: str
    measures: str
    phrase: str
    frames: str
    low: float
    high: float
    decimals: int = 0


@dataclass(frozen=True)
class TableTopic:
    """A `yearly` topic can also follow one of its things through the years."""

    categories: str
    labels: str | tuple[str, ...]
    opening: str
    columns: tuple[Column, ...]
    yearly: bool = True


def _topic(
    categories: str, labels: str | tuple[str, ...], opening: str, table: str, yearly: bool = True
) -> TableTopic:
    columns = []
    for row in table.strip().splitlines():
        unit, measures, phrase, frames, limits = (part.strip() for part in row.split(" | "))
        low, high, decimals = limits.split()
        columns.append(Column(unit, measures, phrase, frames, float(low), float(high), int(decimals)))
    return TableTopic(categories, labels, opening, tuple(columns), yearly)


DIVISIONS = pool(
    "Retail, Wholesale, Cloud Services, Hardware, Licensing, Consulting, Aerospace, Consumer "
    "Products, Europe, "
    "North America, Asia Pacific, Insurance, Advertising, Logistics, Packaging, Subscriptions"
)
SAMPLES = tuple(f"Sample {letter}" for letter in "BCDEFGHK")
SERVICES = pool(
    "auth, billing, search, checkout, gateway, scheduler, indexer, mailer, storage, reports, worker"
)

TABLE_TOPICS = (
    _topic("country; nation", COUNTRIES, "(Trade/Growth) (slowed/recovered) after <year>.", """
        $ | exports; export value | (exported/had exports of) # | of goods did _ export | 2e9 9e11 1
        $ | imports; value of imports | (imported/bought goods worth) # | of goods did _ import | 2e9 9e11 1
        $ | GDP per capita | had a GDP per capita of # | was the GDP per capita of _ | 900 7e4 0
        percent | unemployment rate | (had/recorded) unemployment of # | was unemployment in _ | 2 25 1
        percent | inflation rate | saw inflation of # | was inflation in _ | 1 18 1
        tourists | number of tourists | (received/welcomed/drew) # | visited _; did _ receive | 2e5 6e7 1
    """),
    _topic("commodity; product", GOODS, "The port of <place> (was surveyed/was enlarged) in <year>.", """
        tonnes | volume; tonnage | (accounted for/came to/reached) # | of _ were shipped | 900 8e6 0
        $ | value; earnings | (earned/brought in/was worth) # | did _ earn; came from _ | 2e6 9e8 1
        workers | workforce; number of workers | (employed/gave work to) # | worked in _ | 90 4e4 0
    """),
    _topic("party", PARTIES, "(<place> voted/An election was held) in <month> <year>.", """
        seats | number of seats; seat count | (won/took/secured) # | did _ win; went to _ | 3 240 0
        votes | number of votes; vote total | (received/polled) # | did _ receive; were cast for _ | 4e3 9e6 0
        candidates | number of candidates | (fielded/put up) # | did _ field; stood for _ | 20 600 0
    """),
    _topic("candidate", "people", "The (race for mayor/primary) in <place> was (close/held in <month>).", """
        votes | number of votes; vote count | (received/got/ended with) # | did _ get; went to _ | 300 9e5 0
        delegates | number of delegates | (won/picked up) # | did _ win; backed _ | 4 900 0
        $ | campaign spending | spent # | did _ spend | 9e3 8e6 0
    """),
    _topic("division; segment", DIVISIONS, "<company> (reported its results/closed its year) in <month>.", """
        $ | revenue; sales | (had revenue of/posted sales of/generated) # | of revenue did _ have | 3e6 9e9 1
        $ | operating profit; profit | (made a profit of/earned) # | of profit did _ make | 2e5 9e7 1
        $ | costs; expenses | (spent/had expenses of) # | did _ spend | 1e6 8e8 1
        employees | headcount; number of employees | (had/ended with) # | worked in _; did _ have | 40 3e4 0
    """),
    _topic("company; firm", "companies", "(Analysts/Regulators) reviewed the market in <month> <year>.", """
        $ | revenue; turnover | (reported revenue of/took in) # | of revenue did _ report | 5e6 4e10 1
        $ | net income | (had net income of/cleared) # | of net income did _ have | 3e5 9e8 1
        stores | number of stores | (ran/operated) # | did _ operate; belonged to _ | 5 3e3 0
        units | unit sales | (sold/shipped) # | did _ sell; were sold by _ | 2e3 9e6 0
    """),
    _topic("city; town", "places", "The province was (surveyed/reorganised) in <year>.", """
        people | population | (had/was home to/counted) # | lived in _; did _ have | 900 4e6 0
        square kilometres | area | covered # | does _ cover | 8 3e3 1
        schools | number of schools | (had/maintained) # | were in _; did _ have | 3 300 0
        millimetres | rainfall; precipitation | (received/got) # of rain | of rain fell in _ | 200 2600 0
        burglaries | number of burglaries | (recorded/reported) # | were reported in _ | 20 9e3 0
    """),
    _topic("commander; general", "people", "The armies (met/gathered) near <place> in <month>.", """
        infantry | number of infantry | (led/commanded/brought) # | did _ lead; served under _ | 800 9e4 -2
        cavalry | number of cavalry | (had/fielded) # | did _ have; rode with _ | 200 2e4 -2
        guns | number of guns | (deployed/brought up) # | did _ deploy | 6 300 0
        men | losses; number of casualties | lost # | did _ lose | 60 9e3 -1
    """, yearly=False),
    _topic("sample; specimen", SAMPLES, "The (tests/measurements) were (made/repeated) at <place>.", """
        grams | mass; weight | (weighed/had a mass of) # | did _ weigh | 2 900 1
        degrees | melting point | melted at # | was the melting point of _ | 40 1500 0
        millilitres | volume | (displaced/had a volume of) # | did _ displace | 3 400 1
        seconds | reaction time | (reacted in/dissolved in) # | did _ take to react | 4 300 1
    """, yearly=False),
    _topic("river", "places", "Hydrologists (mapped/studied) the rivers of the basin in <year>.", """
        kilometres | length | (runs for/flows) # | does _ run; long is _ | 30 3e3 0
        metres | depth; maximum depth | reaches a depth of # | deep is _ | 2 90 1
        species | number of species | (supports/holds) # | live in _; does _ support | 12 400 0
    """, yearly=False),
    _topic("student; pupil", GIVEN_NAMES, "(Results for <month> are in/The term ended last week).", """
        points | score; test score | (scored/got/earned) # | did _ score; did _ get | 35 100 0
        books | number of books | (read/finished) # | did _ read; were read by _ | 2 40 0
        days | number of absences | (missed/was absent for) # | did _ miss | 2 25 0
    """, yearly=False),
    _topic("employee; person", "people", "(Staff list/Team summary/Roster) for the <place> office.", """
        years | age | is # old | old is _ | 21 66 0
        hours | number of hours | (worked/logged) # | did _ work; did _ log | 8 190 0
        $ | salary; pay | (earns/is paid) # | does _ earn; is _ paid | 28e3 16e4 -2
        orders | number of orders | (handled/processed) # | did _ handle; were handled by _ | 5 400 0
    """, yearly=False),
    _topic("player", "people", "The (season/tournament) ended in <month>.", """
        goals | goal tally; number of goals | (scored/netted) # | did _ score | 2 45 0
        matches | number of matches | (played/appeared in) # | did _ play | 6 60 0
        assists | number of assists | (made/added) # | did _ have | 2 30 0
    """),
    _topic("month", MONTHS, "(Monthly figures/Here are the numbers) for <company>.", """
        visitors | attendance; number of visitors | (drew/saw/had) # | came in _; were there in _ | 300 9e4 0
        $ | sales; takings | (brought in/had sales of) # | were taken in _ | 2e3 4e5 0
        complaints | number of complaints | (had/produced) # | were made in _; came in _ | 3 300 0
        kWh | electricity use; usage | (used/needed) # | were used in _ | 120 9e3 0
    """, yearly=False),
    _topic("day", WEEKDAYS, "(Weekly log/Notes for the week), kept by <person>.", """
        miles | distance; mileage | (added/came to) # | were covered on _ | 2 300 1
        calls | number of calls | (had/brought) # | came in on _; were there on _ | 8 500 0
        deliveries | number of deliveries | (saw/had) # | were made on _ | 4 200 0
    """, yearly=False),
    _topic("service; component", SERVICES, "(Nightly report/Status summary) from the <place> cluster.", """
        requests | number of requests; traffic | (served/handled) # | did _ serve; went to _ | 900 4e6 0
        errors | error count; number of errors | (logged/threw/raised) # | did _ log; came from _ | 2 900 0
        ms | average latency | (responded in/averaged) # | did _ take to respond | 8 2e3 0
        MB | memory use | (used/held) # | of memory did _ use | 60 8e3 0
    """, yearly=False),
)  # fmt: skip
