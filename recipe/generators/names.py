"""Invented names, and pools of labels. In a pool, `=` adds another wording that a question may use."""

import random


def pool(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


OPENINGS = pool(
    "Al, Ash, Bal, Bel, Bran, Cal, Car, Cor, Dal, Dor, Dun, El, Es, Fal, Fen, Gar, Glen, Hal, Har, Is, Jor, "
    "Kar, Kel, Kos, Lan, Lor, Mal, Mer, Mon, Nar, Nor, Ol, Or, Pel, Pra, Quin, Ras, Ros, Sal, Sen, Tal, "
    "Tor, Ul, Val, Ver, Wen, Wil, Yar, Zan, Zel"
)
MIDDLES = ("", "", "", "a", "e", "i", "o", "en", "ar", "ing", "is")
PLACE_ENDINGS = pool(
    "ton, ford, burg, ville, field, mouth, wick, dale, stad, grad, pur, via, nia, ra, mont, by, holm, port, "
    "bridge, sk, kov, goza, heim, wood"
)
SURNAME_ENDINGS = pool("son, man, ez, ski, ov, ini, ley, er, sen, escu, ard, ani, ton, berg, ida, oglu")
GIVEN_NAMES = pool(
    "Aaron, Aisha, Alice, Amir, Anders, Anna, Ben, Bianca, Carlos, Chen, Clara, Daniel, Deepa, Diego, Elena, "
    "Emeka, Erik, Fatima, Felix, George, Grace, Hana, Henry, Ines, Ivan, Jamal, James, Julia, Kenji, Kofi, "
    "Laura, Leo, Lucia, Maria, Mateo, Mei, Nadia, Noah, Olga, Omar, Paul, Rachel, Ravi, Rosa, Sam, Sofia, "
    "Tariq, Thomas, Uma, Victor, Wanda, Xavier, Yusuf, Zoe"
)
COUNTRIES = pool(
    "Argentina, Australia, Austria, Bangladesh, Belgium, Brazil, Canada, Chile, China, Colombia, Denmark, "
    "Egypt, Finland, France, Germany, Ghana, Greece, Hungary, India, Indonesia, Iran, Ireland, Italy, Japan, "
    "Kenya, Malaysia, Mexico, Morocco, New Zealand, Nigeria, Norway, Pakistan, Peru, Poland, Portugal, "
    "Romania, Russia, Saudi Arabia, Serbia, Singapore, South Africa, South Korea, Spain, Sweden, "
    "Switzerland, Thailand, Turkey, Ukraine, Vietnam"
)
ANCESTRIES = pool(
    "German, German, Irish, Irish, English, English, American, Italian, Polish, French, Norwegian, Swedish, "
    "Dutch, Scottish, Scotch-Irish, Danish, Czech, Russian, Welsh, Portuguese, French Canadian, Greek, "
    "Finnish, Hungarian, Swiss, Ukrainian, Slovak, West Indian, Arab"
)
PEOPLES = pool(
    "Albanians=Albanian, Armenians=Armenian, Bosniaks=Bosniak, Bulgarians=Bulgarian, Chinese, "
    "Croats=Croatian, "
    "Europeans=European, Filipinos=Filipino, Germans=German, Greeks=Greek, Hungarians=Hungarian, "
    "Indians=Indian, Jews=Jewish, Kazakhs=Kazakh, Koreans=Korean, Kurds=Kurdish, Latvians=Latvian, "
    "Malays=Malay, Poles=Polish, Roma, Romanians=Romanian, Russians=Russian, Serbs=Serbian, Slovaks=Slovak, "
    "Tamils=Tamil, Tatars=Tatar, Turks=Turkish, Ukrainians=Ukrainian, Uzbeks=Uzbek, Vietnamese"
)
LANGUAGES = pool(
    "English, Spanish, French, German, Italian, Portuguese, Russian, Arabic, Mandarin, Cantonese, Hindi, "
    "Punjabi, Urdu, Tagalog, Korean, Vietnamese, Polish, Greek, Turkish, Persian, Swahili, Romansh, "
    "Albanian, "
    "Serbo-Croatian, Dutch, Swedish, Tamil, Navajo, Haitian Creole"
)
RELIGIONS = pool(
    "Roman Catholic=Catholic, Protestant=Protestants, Muslim=Muslims=Islamic, Hindu=Hindus, "
    "Buddhist=Buddhists, "
    "Jewish=Jews, Eastern Orthodox=Orthodox, Lutheran=Lutherans, Baptist=Baptists, Methodist=Methodists, "
    "Anglican=Anglicans, Sikh=Sikhs, atheist=atheists, agnostic=agnostics, Pentecostal, Presbyterian, "
    "Mormon=Mormons, unaffiliated, Evangelical=Evangelicals"
)
SECTORS = pool(
    "agriculture=farming, manufacturing, construction, mining, tourism, retail trade=retail, education, "
    "health care=healthcare, financial services=finance, transport=transportation, public administration, "
    "fishing, forestry, real estate, telecommunications, hospitality, energy, information technology=IT"
)
GOODS = pool(
    "crude oil=oil, natural gas=gas, coffee, cocoa, cotton, textiles, machinery, vehicles, electronics, "
    "chemicals, timber, copper, gold, iron ore, wheat, rice, sugar, fish, pharmaceuticals, footwear, tea, "
    "rubber, steel, wine, dairy products=dairy, fertilizers, coal, tobacco"
)
PRODUCTS = pool(
    "desk lamp, office chair, monitor, keyboard, notebook, toner cartridge, stapler, whiteboard, router, "
    "cable, headset, backpack, kettle, blender, toaster, drill, ladder, hammer, paint tin, door "
    "handle, tyre, "
    "battery, oil filter, blanket, pillow, towel, candle, mug, frying pan, helmet, jacket, scarf, tent, "
    "flashlight, bookshelf, mirror, rug, speaker, charger, tripod"
)
ABSENT_ATTRIBUTES = pool(
    "warranty period, postcode, colour, supplier, fax line, altitude, password, deposit, nickname, insurer, "
    "barcode, voltage, birthplace, shoe size, licence fee, rainfall, sponsor, mileage"
)
MONTHS = pool(
    "January, February, March, April, May, June, July, August, September, October, November, December"
)
WEEKDAYS = pool("Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday")


def place(rng: random.Random) -> str:
    name = rng.choice(OPENINGS) + rng.choice(MIDDLES) + rng.choice(PLACE_ENDINGS)
    return f"{rng.choice(['Port', 'New', 'San', 'East', 'Upper'])} {name}" if rng.random() < 0.12 else name


def surname(rng: random.Random) -> str:
    return rng.choice(OPENINGS) + rng.choice(MIDDLES) + rng.choice(SURNAME_ENDINGS)


def person(rng: random.Random) -> str:
    return f"{rng.choice(GIVEN_NAMES)} {surname(rng)}"


def company(rng: random.Random) -> str:
    trades = pool(
        "Industries, Foods, Systems, Logistics, Motors, Holdings, Labs, Energy, Media, Supply, Group"
    )
    return f"{surname(rng)} {rng.choice(trades)}"


def labels(rng: random.Random, source: str | tuple[str, ...], count: int) -> list[list[str]]:
    """Up to `count` distinct labels, each as its wordings. `source` is a pool, or a kind of invented name."""
    if source in (MONTHS, WEEKDAYS):
        start = rng.randrange(max(1, len(source) - count + 1))
        drawn = list(source[start : start + count])
    elif isinstance(source, tuple):
        drawn = rng.sample(source, min(count, len(source)))
    elif source == "people":
        drawn = [f"{given} {(family := surname(rng))}={family}" for given in rng.sample(GIVEN_NAMES, count)]
    else:
        drawn = [{"places": place, "companies": company}[source](rng) for _ in range(count)]
    return [label.split("=") for label in dict.fromkeys(drawn)]
