from decimal import Decimal
from random import Random

import pytest
from hypothesis import given

import strategies
from fixtures.long_runs import examples
from testbed import brute_sequences
from testbed.sql_calls import call, create, refusal

pytestmark = [pytest.mark.both_ways, pytest.mark.filterwarnings("ignore::UserWarning")]


def load(db, rows, type="numeric"):
    create(db, "sales", f"tid int, value {type}, item text", rows)


def bundles(db, **options):
    return call(db, "assoc_bundles", "tid", "item", "sales", "value", **options)


@examples(60)
@given(strategies.valued_rows, strategies.bundle_options)
def test_it_equals_brute_force(db, rows, options):
    load(db, [*((tid, value or None, item) for tid, value, item in rows), (1, 5, None)])
    assert bundles(db, **options) == brute_sequences.bundles(rows, **options)


@pytest.mark.parametrize(
    ("type", "values", "total"),
    [
        ("bigint", [2**63 - 1, 2**63 - 1], str(2**64 - 2)),
        ("float8", [0.1, 0.2], "0.3"),
        ("float8", [1e15, -1e-15], "999999999999999.999999999999999"),
        ("real", [0.1, -0.3], "-0.2"),
        ("money", ["1000.10", "-0.05"], "1000.05"),
        ("numeric", ["1.500", "2"], "3.500"),
    ],
)
def test_sums_are_exact(db, type, values, total):
    load(db, [(1, values[0], "a"), (1, values[1], "b")], type)
    ((items, count, value),) = bundles(db)
    assert (items, count, str(value)) == (["a", "b"], 1, total)
    assert len(bundles(db, min_value=Decimal(total))) == 1
    assert bundles(db, min_value=Decimal(total + ("1" if "." in total else ".1")).copy_abs()) == []


@pytest.mark.parametrize(
    ("type", "values", "cause"),
    [
        ("text", ["1"], "which is no number"),
        ("float8", ["NaN"], '"NaN", which is no finite number'),
        ("float8", [1e30, 1e-10], "more than 38 digits"),
        ("numeric", ["9e37", "9e37"], "the sum of value_col needs"),
    ],
)
def test_bad_values(db, type, values, cause):
    load(db, [(1, value, "a") for value in values], type)
    assert cause in refusal("22023", bundles, db).message_primary


def test_bad_options(db):
    create(db, "sales", "tid int, value int, item text[]", [])
    assert "a row for each item" in refusal("22023", bundles, db).message_primary
    load(db, [])
    assert "is above" in refusal("22023", bundles, db, min_itemset_size=5).message_primary
    assert bundles(db) == []


def test_two_huge_equal_invoices(db):
    load(db, [(tid, 1000 + n, f"{n:03}") for tid in (1, 2) for n in range(1000)])
    assert bundles(db, top_k=1) == [(["996", "997", "998", "999"], 2, 15980)]
    db.execute("SET pg_assoc.max_rules = 1000")
    hint = refusal("54000", bundles, db, min_value=0).message_hint
    assert ("min_count" in hint, "max_itemset_size" in hint) == (True, True)
    assert bundles(db, min_value=0, min_count=3, max_itemset_size=1000) == []


def test_an_invoice_of_equally_priced_lines(db):
    random = Random(1)
    rows = [
        (t, random.randint(1, 9), f"{random.randrange(9000):04}") for t in range(5000) for _ in "ab"
    ]
    lines = [f"{n:04}" for n in range(0, 9000, 30)]
    load(db, [*rows, *((-1, 100, item) for item in lines)])
    assert bundles(db) == [([*lines[:3], last], 1, 400) for last in lines[3:13]]


def test_an_endless_search_is_refused(db):
    """With so much room, the bounds count every line as the dearest."""
    load(db, [(1, 1000 + n, f"{n:03}") for n in range(300)])
    db.execute("SET pg_assoc.max_rules = 1000")
    assert "max_itemset_size" in refusal("54000", bundles, db, max_itemset_size=30).message_hint


def test_threads_and_row_order_change_nothing(db):
    random = Random(1)
    rows = [
        (t, random.randint(-2, 4), str(random.randrange(40))) for t in range(3500) for _ in range(6)
    ]
    expected = brute_sequences.bundles(rows, top_k=200, min_itemset_size=3)
    for threads in (1, 2):
        random.shuffle(rows)
        load(db, rows)
        db.execute(f"SET pg_assoc.threads = {threads}")
        assert bundles(db, top_k=200, min_itemset_size=3) == expected
