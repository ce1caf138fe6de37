"""Baskets that are read once, with a customer, a time and a value, answer every question."""

import csv
from decimal import Decimal

import pytest

import pg_assoc
from fixtures.exports import BOUGHT
from testbed import client_calls
from testbed.sql_calls import create

pytestmark = pytest.mark.filterwarnings("ignore:left out")

HEADER = ("id", "who", "day", "item", "paid", "shop")
TYPES = "id int, who text, day timestamp, item text, paid numeric, shop int"
ROLES = {"customer_col": "who", "time_col": "day", "value_col": "paid"}
# Each shop numbers its own orders.
ROWS = [
    (line.order // 2, line.customer, line.time, line.sku, line.price, line.order % 2)
    for line in BOUGHT
]


def frame(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


@pytest.fixture(params=["frame", "file", pytest.param("table", marks=pytest.mark.client_only)])
def read(request, tmp_path):
    def read(rows, tid, types=TYPES, **keywords):
        if request.param == "frame":
            return pg_assoc.baskets(frame(rows), tid, "item", **ROLES, **keywords)
        if request.param == "file":
            with open(tmp_path / "sales.csv", "w", newline="") as file:
                csv.writer(file).writerows([HEADER, *rows])
            return pg_assoc.read(file.name, tid, "item", **ROLES, **keywords)
        create(db := request.getfixturevalue("db"), "sales", types, rows)
        return client_calls.client_on(db).baskets("sales", tid, "item", **ROLES, **keywords)

    return read


def with_the_customer_once(rows):
    seen = set()
    for id, who, *rest, shop in rows:
        yield (id, None if (id, shop) in seen else who, *rest, shop)
        seen.add((id, shop))


def test_the_customer_names_the_sequence_and_tid_the_basket(read):
    baskets = read(list(with_the_customer_once(ROWS)), ["id", "shop"])
    orders = pg_assoc.baskets(
        frame(ROWS), ["id", "shop"], "item", value_col="paid", customer_col="who"
    )
    customers = pg_assoc.baskets(frame(ROWS), "who", "item", time_col="day")
    unknown = [(id, shop) for id, who, *_, shop in ROWS if who is None]
    notice = f"sequences: {len(unknown)} rows of {len(set(unknown))} baskets with no customer"
    with pytest.warns(UserWarning, match=notice):
        assert (
            list(baskets.next(0.3, 0.1, within="9 days"))
            == list(customers.next(0.3, 0.1, within="9 days"))
            != []
        )
    assert list(baskets.sequences(0.9)) == list(customers.sequences(0.9)) != []
    for question in ("related", "fit", "bundles"):
        assert list(getattr(baskets, question)()) == list(getattr(orders, question)()) != []
    assert list(baskets.rules(0.1)) == list(orders.rules(0.1)) != []


def test_the_same_id_in_two_groups_is_two_baskets(read):
    found = read(ROWS, "id", group_cols="shop").sequences(0.5)
    customers = pg_assoc.baskets(frame(ROWS), "who", "item", time_col="day", group_cols="shop")
    assert [(int(shop), *rest) for shop, *rest in found] == list(customers.sequences(0.5)) != []


def test_a_basket_with_two_customers_is_refused(read):
    rows = [(4, "a", *ROWS[0][2:]), (5, "b", *ROWS[0][2:]), (5, "a", *ROWS[0][2:])]
    with pytest.raises(pg_assoc.BadArgument, match='basket "5" has two customers, "a", "b"'):
        read(rows, "id").sequences(0.5)


def test_with_no_customer_at_all_there_is_no_sequence(read):
    with pytest.warns(UserWarning, match="no sequences"):
        assert len(read([(1, None, *ROWS[0][2:])], "id").next(0.5)) == 0


@pytest.mark.parametrize(
    ("type", "first", "last"),
    [
        ("timestamp", "1999-12-31 23:59:01", "2025-01-02 03:04:05"),
        ("timestamptz", "1999-12-31 23:59:01+00", "2025-01-02 03:04:05+00"),
        ("date", "1999-12-31", "2025-01-02"),
        ("int", "9", "10"),
        ("text", "week 9", "week 10"),
    ],
)
def test_what_was_read(read, type, first, last):
    rows = [
        (1, "a", last, "tea", Decimal(1), 1),
        (2, "a", first, "tea", None, 1),
        (3, "a", None, "tea", Decimal(1), 1),
        (3, "a", None, None, Decimal(1), 1),
        (None, "a", None, "jam", Decimal(1), 1),
    ]
    reading = read(rows, "id", TYPES.replace("timestamp", type))._reading
    assert (reading.rows, reading.first_time, reading.last_time) == (5, first, last)
    assert (reading.no_id_or_item, reading.no_time, reading.no_value) == (2, 1, 1)
    assert sum(reading.left_out.values()) == 4
