"""Sums of values that have too many decimal places, such as the residue of a float's rounding."""

from decimal import Decimal

import pytest

import pg_assoc
from testbed.sql_calls import call, create, load, notices, refusal

pytestmark = [pytest.mark.both_ways, pytest.mark.filterwarnings("ignore::UserWarning")]

RESIDUE = 0.1 * 3 - 0.3


@pytest.fixture
def heard(db):
    """The notices of our functions, without those of dropping a table that does not exist yet."""
    for table in ("sales", "prices"):
        create(db, table, "unused int", [])
    return notices(db)


def in_sql(db, rows, type="numeric"):
    create(db, "sales", f"tid int, item text, value {type}", rows)
    return call(db, "assoc_bundles", "tid", "item", "sales", "value")


def on_a_frame(rows):
    frame = dict(zip(("tid", "item", "value"), zip(*rows, strict=True), strict=True))
    return list(pg_assoc.baskets(frame, "tid", "item", value_col="value").bundles())


def test_a_residue_does_not_refuse_the_bundles(db, heard):
    rows = [(1, "a", 1500000.0), (1, "b", 25.5), (2, "c", RESIDUE)]
    assert in_sql(db, rows, "float8") == on_a_frame(rows) == [(["a", "b"], 1, Decimal("1500025.5"))]
    assert heard == ["value_col is rounded to 31 decimal places, so that its sums fit in 38 digits"]


@pytest.mark.parametrize(
    ("values", "total", "is_rounded"),
    [
        (["9" * 37, "0.9"], "9" * 37 + ".9", False),
        (["9e37", "-9e37"], "0", False),
        (["1e33", "0.5" + "0" * 40], "1" + "0" * 33 + ".5000", False),
        (["1e-38", "0.5"], "0.5" + "0" * 36 + "1", False),
        (["1e28", "0.1234567895"], "1" + "0" * 28 + ".123456790", True),
        (["-1e28", "-0.1234567895"], "-1" + "0" * 28 + ".123456790", True),
        (["1e28", "0.0000000004" + "9" * 60], "1" + "0" * 28 + ".000000000", True),
        (["1", "1e-300"], "1." + "0" * 37, True),
        # Each fits alone at 11 places, but their sum has a digit more.
        (["6e26", "6e26", "1e-11"], "12" + "0" * 26 + ".0000000000", True),
    ],
)
def test_the_most_places_that_fit(db, heard, values, total, is_rounded):
    rows = [(1, str(place), value) for place, value in enumerate(values)]
    for ordered in (rows, rows[::-1]):
        for found in (in_sql(db, ordered), on_a_frame(ordered)):
            assert f"{max(found, key=lambda row: len(row[0]))[2]:f}" == total
    assert bool(heard) == is_rounded


def test_fewer_than_nine_places_are_refused(db):
    error = refusal("22023", in_sql, db, [(1, "a", "1e29"), (1, "b", "0.1234567895")])
    assert "30 before the point, and 9 after it" in error.message_primary


def test_a_huge_exponent_is_not_spelled_out():
    assert on_a_frame([(1, "a", "1e-999999999"), (1, "b", "2")]) == [(["a", "b"], 1, 2)]
    with pytest.raises(pg_assoc.BadArgument, match="more than 38 digits"):
        on_a_frame([(1, "a", "1e999999999")])


def test_item_values_with_a_residue(db, heard):
    load(db, [{"a", "b", "c"}])

    def left_sides(largest):
        create(db, "prices", "item text, value float8", [("a", largest), ("b", RESIDUE), ("c", 1)])
        options = {"item_values": "prices", "max_lhs_value": 1500000, "rhs_items": ["c"]}
        return [rule[1] for rule in call(db, "assoc_mine", 1, 1, "tid", "item", "sales", **options)]

    assert sorted(left_sides(1500000)) == [["a"], ["b"]]
    assert ["rounded to 29 decimal places" in each for each in heard] == [True]
    assert "more than 36 digits" in refusal("22023", left_sides, 1e30).message_primary


@pytest.mark.sql_only
def test_the_iceberg_sums_a_residue_exactly(db):
    create(db, "facts", "shop int, paid float8", [(1, 1500000), (1, RESIDUE)])
    ((_, total),) = call(db, "assoc_iceberg", "facts", ["shop"], 1, "paid")
    assert f"{total:f}" == "1500000.00000000000000005551115123125783"
