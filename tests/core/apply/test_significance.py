import math
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.stats import fisher_exact

from pg_assoc.core.apply.significance import log10_p_values
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.budget import Budget


def logs_of(tables, alternative="greater"):
    return log10_p_values(Counts(*np.array(tables).T), Budget(), alternative)


def exact(a, x, y, n):
    ways = sum(math.comb(x, k) * math.comb(n - x, y - k) for k in range(a, min(x, y) + 1))
    return Fraction(ways, math.comb(n, y))


def by_ratios(a, x, y, n):
    """In 28 digits and with no factorial: each term against its neighbour, out from the mode."""
    mode = (x + 1) * (y + 1) // (n + 2)
    terms = {mode: Decimal(1)}
    k = mode
    while terms[k] > terms.get(max(a, mode), 0) * Decimal("1e-25"):
        terms[k + 1] = terms[k] * ((x - k) * (y - k)) / ((k + 1) * (n - x - y + k + 1))
        k += 1
    k = mode
    while terms[k] > Decimal("1e-25"):
        terms[k - 1] = terms[k] * (k * (n - x - y + k)) / ((x - k + 1) * (y - k + 1))
        k -= 1
    return float(sum(term for k, term in terms.items() if k >= a) / sum(terms.values()))


def random_tables(n, how_many):
    """From below independence to far above it."""
    random = np.random.default_rng(n)
    for _ in range(how_many):
        x, y = (int(n ** random.uniform(0.1, 1)) for _ in "xy")
        spread = math.sqrt(x * y / n * (1 - x / n) * (1 - y / n)) + 1
        a = round(x * y / n + spread * random.choice([3, 36]) * random.uniform(-0.3, 1))
        yield min(max(a, x + y - n, 0), x, y), x, y, n


def test_every_small_table_equals_exact_arithmetic():
    tables = [(a, a + b, a + c, a + b + c + d) for a, b, c, d in product(range(7), repeat=4)]
    expected = [float(exact(*table)) for table in tables]
    assert 10 ** logs_of(tables) == pytest.approx(expected, rel=1e-12, abs=0)


def test_both_tails_of_every_small_table():
    tables = [(a, a + b, a + c, a + b + c + d) for a, b, c, d in product(range(8), repeat=4)]
    for (a, x, y, n), log in zip(tables, logs_of(tables, "two-sided"), strict=True):
        ways = [math.comb(x, k) * math.comb(n - x, y - k) for k in range(y + 1)]
        p = sum(each for each in ways if each <= ways[a]) / sum(ways)
        assert 10**log == pytest.approx(p, rel=1e-12)


@pytest.mark.parametrize("n", [50, 1000, 100_000, 2_000_000])
@pytest.mark.parametrize("alternative", ["greater", "less", "two-sided"])
def test_equals_scipy(n, alternative):
    # Where a side is in half of the baskets, the two tails tie.
    tables = [*random_tables(n, 150), *((a, n // 2, 20, n) for a in range(21))]
    for (a, x, y, _), log in zip(tables, logs_of(tables, alternative), strict=True):
        p = fisher_exact([[a, x - a], [y - a, n - x - y + a]], alternative).pvalue
        assert 10**log == pytest.approx(p, rel=1e-9, abs=1e-309)


@pytest.mark.parametrize("n", [30_000_000, 2**31 - 1])
def test_keeps_its_digits_with_very_many_baskets(n):
    tables = [*random_tables(n, 40), (n // 4 + 9000, n // 2, n // 2, n), (n - 3, n - 2, n - 2, n)]
    expected = [by_ratios(*table) for table in tables]
    assert 10 ** logs_of(tables) == pytest.approx(expected, rel=1e-11, abs=1e-309)


def test_the_logarithm_goes_on_where_p_underflows():
    tables = [(a, 3000, 3000, 20_000) for a in (2000, 2990, 3000)]
    chances = [exact(*table) for table in tables]
    expected = [math.log10(p.numerator) - math.log10(p.denominator) for p in chances]
    assert max(expected) < -400
    assert logs_of(tables) == pytest.approx(expected, rel=1e-13)


def test_baskets_may_be_one_number_and_the_rules_many_or_none():
    count = np.arange(200_000, dtype=np.int32) % 5
    sides = np.full(len(count), 4, np.int32)
    expected = np.array([float(exact(a, 4, 4, 9)) for a in range(5)])[count]
    assert np.allclose(10 ** log10_p_values(Counts.of(count, sides, sides, 9), Budget()), expected)
    assert len(log10_p_values(Counts.of(count[:0], sides[:0], sides[:0], 9), Budget())) == 0


@pytest.mark.parametrize(
    "table", [(-1, 2, 2, 9), (3, 2, 4, 9), (1, 6, 6, 9), (1, 2, 10, 9), (1, 2, 2, 2**62)]
)
def test_counts_that_are_no_table_are_refused(table):
    with pytest.raises(BadArgument, match="no 2x2 table"):
        logs_of([table])
