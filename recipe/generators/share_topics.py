"""What percentages are told about."""

from .names import COUNTRIES, GOODS, LANGUAGES, PEOPLES, RELIGIONS, SECTORS, pool
from .shares import ShareTopic

WERE = ("were", "were not; were not; weren't; are not")
PEOPLE = "the population; people; residents"
CAME_FROM = ("came from", "did not come from; didn't come from")
WENT_TO = ("went to", "did not go to; didn't go to")

COMMUTES = pool(
    "car=driving, bus, train=rail, bicycle=bike, carpool=carpooling, ferry, motorcycle, taxi, subway, tram"
)
SCHOOLING = pool(
    "a high school diploma, a bachelor's degree, a master's degree, a doctorate=a PhD, an associate degree, "
    "a trade certificate, primary schooling, a professional degree"
)
DWELLINGS = pool(
    "detached houses, apartments=flats, townhouses, mobile homes, duplexes, farmhouses, condominiums=condos"
)
MARITAL = pool("married, single=unmarried, divorced, widowed, separated, cohabiting")
POWER = pool(
    "coal, natural gas=gas, nuclear power=nuclear, hydropower=hydro, wind, solar, biomass, oil, peat"
)
BUDGET = pool(
    "defence=the military, education, health, pensions, debt interest=interest, roads, housing, policing, "
    "research, salaries=wages, marketing, rent, maintenance, welfare, culture"
)
LAND = pool(
    "forest, farmland, pasture, wetland, desert, urban land, water, grassland, glacier, scrub, orchards"
)
CAUSES = pool(
    "heart disease, cancer, stroke, accidents, diabetes, pneumonia, malaria, tuberculosis, kidney disease"
)
CRIMES = pool(
    "thefts, burglaries, assaults, robberies, frauds, arson cases=arson, drug offences, kidnappings"
)
OPINIONS = pool("in favour=supportive, opposed=against, undecided=unsure, indifferent, unaware of the plan")
PARTIES = pool(
    "Labour, Liberals, Conservatives, Greens, Social Democrats, Nationalists, Republicans, Democrats, "
    "Independents, Socialists, Christian Democrats, Agrarians, Communists, Libertarians, Radicals"
)
ELEMENTS = pool(
    "iron, nickel, silicon, oxygen, carbon, magnesium, sulfur, calcium, aluminium, zinc, chromium"
)

DEMOGRAPHY = (
    ShareTopic("ethnic group; ethnicity", PEOPLE, *WERE, PEOPLES, "ethnic groups", "people"),
    ShareTopic(
        "ethnic group; nationality", "inhabitants; people", *WERE, PEOPLES, "nationalities", "inhabitants"
    ),
    ShareTopic(
        "religious group; religion", PEOPLE, "were; identified as", WERE[1], RELIGIONS, "religions", "people"
    ),
    ShareTopic(
        "language group; language",
        PEOPLE,
        "spoke; speak",
        "did not speak; didn't speak; do not speak",
        LANGUAGES,
        "languages spoken at home",
        "people",
    ),
    ShareTopic(
        "country of birth; birthplace",
        "immigrants; the foreign-born",
        "were born in; came from",
        "were not born in; were not from",
        COUNTRIES,
        "countries of birth",
        "immigrants",
    ),
    ShareTopic(
        "commuter group; way of commuting",
        "workers; commuters",
        "commuted by; traveled by",
        "did not commute by; didn't go by",
        COMMUTES,
        "ways of getting to work",
        "workers",
    ),
    ShareTopic(
        "education group; qualification",
        "adults",
        "had; held",
        "did not have",
        SCHOOLING,
        "qualifications",
        "adults",
    ),
    ShareTopic("type of housing", "dwellings; homes", *WERE, DWELLINGS, "types of housing", "dwellings"),
    ShareTopic("marital group; marital status", "adults", *WERE, MARITAL, "marital statuses", "adults"),
    ShareTopic(
        "sector; industry",
        "the workforce; workers",
        "worked in; were employed in",
        "did not work in; were not employed in",
        SECTORS,
        "fields of employment",
        "workers",
    ),
)
ECONOMY = (
    ShareTopic("export partner; export market", "exports", *WENT_TO, COUNTRIES, "export partners"),
    ShareTopic("import partner; source of imports", "imports", *CAME_FROM, COUNTRIES, "import partners"),
    ShareTopic("export product; commodity", "export earnings", *CAME_FROM, GOODS, "export goods"),
    ShareTopic(
        "sector of the economy", "GDP; the economy's output", *CAME_FROM, SECTORS, "contributors to GDP"
    ),
    ShareTopic(
        "energy source; source of power", "electricity; power", *CAME_FROM, POWER, "sources of electricity"
    ),
    ShareTopic("budget item; area of spending", "the budget; spending", *WENT_TO, BUDGET, "budget items"),
    ShareTopic(
        "company; supplier", "the market; sales", "belonged to", "did not belong to", "companies", "suppliers"
    ),
)
SOCIETY = (
    ShareTopic(
        "type of land", "the land; the area", "was", "was not; is not", LAND, "types of land", "hectares"
    ),
    ShareTopic(
        "cause of death",
        "deaths",
        "were caused by; were due to",
        "were not caused by; weren't from",
        CAUSES,
        "causes of death",
        "deaths",
    ),
    ShareTopic("type of crime; offence", "reported crimes; crimes", *WERE, CRIMES, "offences", "cases"),
    ShareTopic("response group", "respondents; those polled", *WERE, OPINIONS, "responses", "respondents"),
    ShareTopic("party", "the vote; votes", *WENT_TO, PARTIES, "parties", "votes"),
    ShareTopic("candidate", "the ballots; ballots", *WENT_TO, "people", "candidates", "ballots"),
    ShareTopic(
        "element", "the sample; the mass", "was", "was not; is not", ELEMENTS, "elements in the sample"
    ),
    ShareTopic("home town", "students", *CAME_FROM, "places", "home towns of students", "students"),
)
