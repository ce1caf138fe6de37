"""A shop's export with one of each thing that the page of answers should find, and some traps."""

import csv
import random
from datetime import date, timedelta

COLUMNS = ("order", "customer", "day", "product", "quantity", "price")
OTHERS = [f"other {n}" for n in range(30)]
PRICES = {"postage": 40, "printer": 25}
CATEGORIES = {"cola": "drinks", "own cola": "drinks", "salsa": "sauces", "petrol": "fuel"}
RETURNS = 7
# Only one customer buys these.
HABIT = ["cat food", "sardines"]


def _visits(chance):
    """Yields each basket's customer, day and products."""
    for customer in range(400):
        first_day, printer_visit = chance.randrange(80), chance.randrange(12)
        for visit in range(6):
            products = chance.sample(OTHERS, chance.randint(2, 5))
            if chance.random() < 0.08:
                products += ["tortillas", "salsa", *["beans"] * (chance.random() < 0.8)]
            if chance.random() < 0.04:
                products += ["shampoo", "conditioner"]
            products += chance.choice([["cola"], ["own cola"], []])
            products += ["postage"] * (chance.random() < 0.2)
            products += {printer_visit: ["printer"], printer_visit + 1: ["ink"]}.get(visit, [])
            yield f"secret-{customer}", first_day + 20 * visit, products
    for day in range(150):
        yield f"secret-{day}", day, ["petrol"]
    for day in range(40):
        yield "secret-cat", day, [*HABIT, chance.choice(OTHERS)]
    for day in range(80):
        # The tree sells later than the advent calendar, whoever buys them.
        yield f"secret-{day}", 160 + day % 10, ["advent calendar"]
        yield f"secret-{day}", 172 + day % 9, ["tree"]
    yield None, 199, OTHERS[:2]


def write_export(path):
    rows = [
        (order, customer, date(2025, 1, 1) + timedelta(day), product, 2, PRICES.get(product, 1.25))
        for order, (customer, day, products) in enumerate(_visits(random.Random(1)))
        for product in products
    ]
    returns = [(f"R{n}", "secret-0", date(2025, 2, 1), "cola", -1, 1.25) for n in range(RETURNS)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *rows, *returns])
    return len(rows)
