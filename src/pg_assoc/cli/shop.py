"""This module generates the tables of a sample shop, which are the same on every run.

No real person or sale is in them.

    sales(order_id, product, store, sold_on, customer_id, quantity)   10,000 orders, 2025 Q1 and Q2
    products(product, category, price)
    categories(item, parent)                  product -> category -> department
    customers(customer_id, age, income, region, bought_pc)

An order starts as a few random products, and cheaper ones are likelier. These patterns are added:
- each rule of PLANTED_RULES, some for just one store or one quarter;
- PLANTED_CATEGORY_RULE, spread over so many products that it is strong only with the taxonomy;
- PLANTED_SUBSTITUTES, of which an order seldom has both;
- PLANTED_SEASON, two products that sell well in one month, independently of each other;
- PLANTED_SEQUELS, which a customer tends to buy in the order after another product;
- three decoys, which make strong rules but are no families: PLANTED_BESTSELLER, which is in many
  orders of any kind; PLANTED_HABIT, which one customer buys again and again; and
  PLANTED_STOCK_UP, whose products meet only because large orders are likely to hold each;
- customers whose age is in PC_AGES and income in PC_INCOMES mostly bought a PC, and few others did.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from psycopg import sql

from pg_assoc.cli.database import Connection

ORDERS, CUSTOMERS = 10_000, 2_000
STORES = ("Airport", "Downtown", "Harbour", "Riverside")
REGIONS = ("east", "north", "south", "west")
FIRST_DAY, DAYS = date(2025, 1, 1), 181

# The catalogue gives each price by department, category and product.
_CATALOGUE: dict[str, dict[str, dict[str, float]]] = {
    "food": {
        "bakery": {"bagels": 3.2, "baguette": 1.8, "rye bread": 2.9, "white bread": 2.1},
        "spreads": {"honey": 5.5, "jam": 3.1, "marmalade": 3.4, "peanut butter": 3.9},
        "dairy": {"butter": 2.8, "eggs": 3.0, "milk": 1.2, "parmesan": 5.9, "yogurt": 1.1},
        "pantry": {"cereal": 3.6, "flour": 1.4, "pasta": 1.5, "rice": 2.0, "tomato sauce": 2.2},
        "produce": {"apples": 2.4, "bananas": 1.3, "carrots": 1.0, "onions": 1.1},
        "meat": {"bacon": 4.2, "chicken": 6.8, "sausages": 4.9},
        "snacks": {"chocolate": 2.3, "ice cream": 4.4, "salsa": 2.7, "tortilla chips": 2.5},
        "drinks": {"beer": 7.5, "coffee": 6.2, "orange juice": 2.9, "tea": 3.3, "wine": 9.9},
    },
    "household": {
        "baby care": {"baby wipes": 2.6, "diapers": 11.9},
        "cleaning": {"dish soap": 2.2, "paper towels": 3.8, "sponges": 1.6},
        "outdoors": {"charcoal": 8.5, "sunscreen": 8.9, "umbrella": 12.0},
    },
    "electronics": {
        "accessories": {"batteries": 4.5, "hdmi cable": 7.9, "mouse pad": 5.0, "usb stick": 9.0},
        "devices": {"headphones": 59, "laptop": 899, "printer": 149, "television": 649},
        "services": {"maintenance agreement": 79},
    },
}
_CATEGORIES = {name: prices for within in _CATALOGUE.values() for name, prices in within.items()}
_PRICES = {name: price for prices in _CATEGORIES.values() for name, price in prices.items()}
_EVERYDAY = [name for name, price in _PRICES.items() if price < 5 and name != "tea"]


@dataclass(frozen=True)
class PlantedRule:
    """A `PlantedRule` is an association that is deliberately put into the sample shop's orders.

    The products `pre` are added to a `share` of the orders. An order that has them also gets the
    products `post`, with a probability of about `confidence`.
    """

    pre: tuple[str, ...]
    post: tuple[str, ...]
    share: float
    confidence: float
    store: str | None = None
    quarter: int | None = None


PLANTED_RULES = (
    PlantedRule(("diapers",), ("beer",), 0.06, 0.75),
    PlantedRule(("pasta", "tomato sauce"), ("parmesan",), 0.05, 0.8),
    PlantedRule(("tortilla chips",), ("salsa",), 0.03, 0.7),
    PlantedRule(("cereal",), ("milk",), 0.04, 0.85),
    PlantedRule(("flour",), ("butter", "eggs"), 0.01, 0.6),
    PlantedRule(("hdmi cable",), ("television",), 0.02, 0.65),
    PlantedRule(("mouse pad", "usb stick"), ("laptop",), 0.025, 0.8),
    PlantedRule(("television",), ("maintenance agreement",), 0.005, 0.7),
    PlantedRule(("laptop",), ("maintenance agreement",), 0.005, 0.6),
    PlantedRule(("sunscreen",), ("ice cream",), 0.03, 0.85, store="Harbour"),
    PlantedRule(("charcoal",), ("sausages",), 0.02, 0.75, quarter=2),
)
PLANTED_CATEGORY_RULE = PlantedRule(("bakery",), ("spreads",), 0, 0.6)
PLANTED_SUBSTITUTES = ("coffee", "tea")
PLANTED_SEASON, SEASON_MONTH = ("chocolate", "wine"), 2
PLANTED_SEQUELS = {"laptop": "printer", "printer": "batteries"}
PLANTED_BESTSELLER = "bananas"
PLANTED_HABIT, HABIT_CUSTOMER = ("headphones", "umbrella"), 7
PLANTED_STOCK_UP = ("paper towels", "rice")
PC_AGES, PC_INCOMES = range(30, 40), range(60_000, 100_000)

_TABLES = """
CREATE TABLE products (product text PRIMARY KEY, category text, price numeric(6, 2));
CREATE TABLE categories (item text PRIMARY KEY, parent text);
CREATE TABLE customers (
    customer_id int PRIMARY KEY, age int, income int, region text, bought_pc boolean
);
CREATE TABLE sales (
    order_id int, product text, store text, sold_on date, customer_id int, quantity int
);
"""

_Row = tuple[object, ...]


def load(connection: Connection) -> None:
    """Create and fill the sample shop's four tables in the current schema."""
    random = Random(1)
    with connection.transaction():
        connection.execute(_TABLES)
        _copy(connection, "products", _products())
        _copy(connection, "categories", _categories())
        _copy(connection, "customers", _customers(random))
        _copy(connection, "sales", _sales(random))
        connection.execute("ANALYZE products, categories, customers, sales")


def _copy(connection: Connection, table: str, rows: Iterable[_Row]) -> None:
    statement = sql.SQL("COPY {} FROM STDIN").format(sql.Identifier(table))
    with connection.cursor().copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def _products() -> Iterator[_Row]:
    for category, prices in _CATEGORIES.items():
        yield from ((product, category, Decimal(str(price))) for product, price in prices.items())


def _categories() -> Iterator[_Row]:
    for parent, children in (_CATALOGUE | _CATEGORIES).items():
        yield from ((child, parent) for child in children)


def _customers(random: Random) -> Iterator[_Row]:
    for customer in range(1, CUSTOMERS + 1):
        age, income = random.randrange(20, 60), random.randrange(20_000, 100_000, 500)
        chance = 0.85 if age in PC_AGES and income in PC_INCOMES else 0.12
        yield customer, age, income, random.choice(REGIONS), random.random() < chance


def _sales(random: Random) -> Iterator[_Row]:
    last_order: dict[int, list[str]] = {}
    for order in range(ORDERS):
        day = FIRST_DAY + timedelta(order * DAYS // ORDERS)
        store, customer = random.choice(STORES), random.randint(1, CUSTOMERS)
        basket: set[str] = set()
        if random.random() < 0.012:
            customer = HABIT_CUSTOMER
            basket.update(product for product in PLANTED_HABIT if random.random() < 0.9)
        sequels = (PLANTED_SEQUELS[p] for p in last_order.get(customer, ()) if p in PLANTED_SEQUELS)
        basket.update(product for product in sequels if random.random() < 0.7)
        last_order[customer] = sorted(basket | _basket(random, store, day.month))
        for product in last_order[customer]:
            quantity = random.choice((1, 1, 1, 2, 3)) if _PRICES[product] < 20 else 1
            yield order + 1, product, store, day, customer, quantity


def _basket(random: Random, store: str, month: int) -> set[str]:
    weights = [1 / (price + 5) for price in _PRICES.values()]
    quarter = (month + 2) // 3
    basket = set(random.choices(list(_PRICES), weights, k=random.randint(1, 4)))
    if random.random() < 0.3:
        basket.add(PLANTED_BESTSELLER)
    if random.random() < 0.03:
        basket.update(random.sample(_EVERYDAY, k=10))
        basket.update(product for product in PLANTED_STOCK_UP if random.random() < 0.7)
    if random.random() < 0.2 and basket.isdisjoint(PLANTED_SUBSTITUTES):
        basket.add(random.choice(PLANTED_SUBSTITUTES))
    if month == SEASON_MONTH:
        basket.update(product for product in PLANTED_SEASON if random.random() < 0.35)
    for rule in PLANTED_RULES:
        if rule.store in (None, store) and rule.quarter in (None, quarter):
            if random.random() < rule.share:
                basket.update(rule.pre)
            if basket.issuperset(rule.pre) and random.random() < rule.confidence:
                basket.update(rule.post)
    rule = PLANTED_CATEGORY_RULE
    if not basket.isdisjoint(_CATEGORIES[rule.pre[0]]) and random.random() < rule.confidence:
        basket.add(random.choice(list(_CATEGORIES[rule.post[0]])))
    return basket
