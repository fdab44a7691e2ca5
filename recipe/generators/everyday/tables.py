"""Small invented tables of the kinds that people paste."""

import random

from ..table_spelling import SPELLINGS, spell_table
from ..wording import expand
from .values import Values

# Each column is "header: draw", with the unit of its cells after a further colon. The first names the rows.
_TABLES = (
    "(Item/Product/Article): product | (Qty/Units/In stock): int 1 90 | (Price/Unit cost): price 2 200 | "
    "(Aisle/Shelf/Zone): any North/South/Rear | Weight: decimal 1 30: kg",
    "(Name/Employee/Person): name | (Team/Dept/Unit): any Sales/Support/Design | (Hours/Overtime): int 4 "
    "50 | (Pay/Bonus/Salary): money 300 9000 | (Joined/Start date): date",
    "(City/Town/Branch/Site): place | (Region/Area): any East/West/Central | "
    "(Visitors/Customers/Orders): int 90 90000 | (Revenue/Takings): big 20000 9000000 | Distance: int 3 "
    "400: km",
    "(Ticket/Case/Issue): code @@-999 | (Status/State): any Open/Closed/Blocked | (Owner/Assignee): any "
    "Priya/Tom/Lena | (Time spent/Wait): int 5 300: min | (Opened/Raised): date 2024 2024",
    "(Supplier/Vendor/Client): company | (Amount/Balance/Owed): price 40 9000 | (Due/Due date): date "
    "2025 2025 | (Status/Terms): any Paid/Unpaid/Disputed",
    "(Session/Event/Activity): event | (Start/Time): time 8 19 | (Room/Venue): any Annex/Main "
    "hall/Studio | (Seats/Booked): int 8 200 | (Length/Duration): int 20 150: minutes",
    "(Student/Runner/Player): person | (Score/Points/Marks): int 20 100 | (Age/Attempts): int 9 40 | "
    "(Group/Club/House): any Red/Blue/Green | Height: int 140 200: cm",
    "(Category/Expense/Line): expense | (Budget/Planned): money 200 20000 | (Spent/Actual): money 200 "
    "20000 | (Approver/Lead): any Ng/Okoro/Silva",
    "(Server/Volume/Host): code srv-99 | (Size/Storage): int 20 900: GB | (Load/Usage): percent 5 99 | "
    "(Site/Cluster): any Oslo/Lima/Pune",
    "(Expense/Cost/Item): expense | 2021: int 100 9000 | 2022: int 100 9000 | 2023: int 100 9000 | 2024: "
    "int 100 9000",
)


def write_small_table(rng: random.Random) -> str:
    key, *others = (column.split(": ") for column in rng.choice(_TABLES).split(" | "))
    columns = [key, *(others[index] for index in sorted(rng.sample(range(len(others)), rng.randint(2, 3))))]
    count = rng.randint(3, 8)
    draws = [f"{row},{index}={column[1]}" for row in range(count) for index, column in enumerate(columns)]
    drawn = Values(draws, rng).drawn
    rows = [
        [" ".join([drawn[f"{row},{index}"].words, *column[2:]]) for index, column in enumerate(columns)]
        for row in range(count)
    ]
    return spell_table([[expand(column[0], rng) for column in columns], *rows], rng.choice(SPELLINGS))[0]
