import math
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from scipy.stats import fisher_exact

from testbed.sql_calls import BEER, create, load, refusal, run

ARGUMENTS = "(r.count, r.support, r.confidence, r.lift)"
MEASURES = f"SELECT m.* FROM rules r, assoc_measures{ARGUMENTS} m ORDER BY id"
P_VALUES = f"SELECT assoc_p_value{ARGUMENTS}, assoc_log_p_value{ARGUMENTS} FROM rules r ORDER BY id"
FUNCTIONS = ("assoc_measures", "assoc_p_value", "assoc_log_p_value")
SMALL = list(product(range(1, 4), range(3), range(3), range(3)))


def store(db, tables, type="float8"):
    """Each table is (both, only X, only Y, neither)."""
    rows = (
        (id, a, a / (n := a + b + c + d), a / (a + b), a * n / ((a + b) * (a + c)))
        for id, (a, b, c, d) in enumerate(tables)
    )
    create(db, "rules", f"id int, count int, support {type}, confidence {type}, lift {type}", rows)


def ratio(above, below):
    return float(Fraction(above, below)) if below else math.inf if above else None


def by_definition(a, b, c, d):
    n, x, y = a + b + c + d, a + b, a + c
    s, sx, sy = Fraction(a, n), Fraction(x, n), Fraction(y, n)
    return (
        *(n, x, y, float(s - sx * sy), a / (a + b + c), a / math.sqrt(x * y)),
        *((a / x + a / y) / 2, abs(x - y) / (x + y - a), ratio(a * d, b * c)),
        ratio(s - sx * sy, max(s * (1 - sx), sx * (sy - s))),
        ratio(n * (a * d - b * c) ** 2, x * y * (c + d) * (b + d)),
    )


def test_the_worked_example(db):
    store(db, [(30, 10, 20, 40)])
    expected = (100, 40, 50, 0.1, 0.5, 0.670820, 0.675, 0.166667, 6, 0.555556, 16.666667)
    assert db.execute(MEASURES).fetchone() == pytest.approx(expected, abs=1e-6)


def test_measures_equal_their_definitions_from_empty_cells_to_billions(db):
    random, quarter = Random(1), 2**29 - 2
    tables = [*SMALL, (quarter, quarter + 1, quarter - 1, quarter), (1, 0, 0, 2**31 - 2)]
    tables += [[int(quarter ** random.random()) for _ in "abcd"] for _ in range(500)]
    store(db, tables)
    for table, row in zip(tables, db.execute(MEASURES), strict=True):
        assert row == tuple(m and pytest.approx(m, rel=1e-14, abs=0) for m in by_definition(*table))


def test_p_values_equal_scipys(db):
    tables = [*SMALL, (30, 10, 20, 40), (495, 0, 0, 495), (130, 900, 2000, 3_000_000)]
    store(db, tables)
    for (a, b, c, d), (p, log) in zip(tables, db.execute(P_VALUES), strict=True):
        expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
        assert (p, 10**log) == pytest.approx((expected, expected), rel=1e-9, abs=0)


def test_the_logarithm_ranks_rules_whose_p_is_0(db):
    store(db, [(a, 0, 0, a) for a in (530, 5000)])
    expected = [(0, pytest.approx(-math.log10(math.comb(2 * a, a)))) for a in (530, 5000)]
    assert db.execute(P_VALUES).fetchall() == expected


@pytest.mark.parametrize("type", ["real", "numeric"])
def test_a_copy_in_another_type_gives_the_same(db, type):
    store(db, [(31, 17, 2003, 40_001)], type)
    assert db.execute(MEASURES).fetchone()[:3] == (42_052, 48, 2034)


def test_on_mined_rules_by_a_reader_with_no_search_path(new_database):
    db = new_database(schema="madlib")
    load(db, BEER)
    db.execute("SET search_path = public, madlib")
    run(db)
    db.execute("SET search_path = ''; SET default_transaction_read_only = on")
    found = db.execute(f"""
        SELECT baskets, pre_count, post_count, madlib.assoc_p_value{ARGUMENTS}
        FROM public.assoc_rules r, madlib.assoc_measures{ARGUMENTS}
        WHERE pre = '{{chips}}' AND post = '{{diapers}}'""")
    assert found.fetchall() == [(7, 3, 5, pytest.approx(6 / 7))]


def test_null_and_a_rule_that_no_basket_holds(db):
    def answers(arguments):
        return [db.execute(f"SELECT * FROM {f}({arguments})").fetchall() for f in FUNCTIONS]

    assert answers("1, 0.5, NULL, 1") == [[(None,) * 11], [(None,)], [(None,)]]
    assert answers("0, 0, 0, 0") == [[(None,) * 11], [(1,)], [(0,)]]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_numbers_that_are_no_table_are_refused(db, function):
    for arguments in (
        *("30, 0.75, 0.3, 1.5", "30, 0.3, 0.75, 0.75", "30, 0.3, 0.75, 7.5", "30, 30, 75, 1.5"),
        *("5, 0.7143, 0.7143, 1", "-30, 0.3, 0.75, 1.5", "0, 0.3, 0.75, 1.5", "30, 0, 0, 0"),
        *("30, 'NaN', 0.75, 1.5", "30, 0.3, 0.75, 'Infinity'", "30, 1e-320, 1, 1", "9, 1e-9, 1, 1"),
    ):
        error = refusal("22023", db.execute, f"SELECT * FROM {function}({arguments})")
        assert error.message_primary.startswith(f"count {arguments.split(',')[0]}, support")
        assert "unrounded" in error.message_hint
