from collections import defaultdict
from decimal import Decimal, localcontext
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixtures.long_runs import examples
from pg_assoc.core.cube.buc import DecimalColumn, find_cells
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget

VALUES = 3
# Some sit on the edge of a group of nine digits, and some cancel.
EDGES = ["999999999", "1000000000", "0.999999999", "0.0000000001", "1" + "0" * 45, "0.50", "0", "3"]
decimals = st.builds(
    lambda sign, digits: sign + digits,
    st.sampled_from(["", "-"]),
    st.sampled_from(EDGES) | st.from_regex(r"[1-9][0-9]{0,20}(\.[0-9]{1,20})?", fullmatch=True),
)
measures = decimals | decimals | st.sampled_from(["", "", "NaN", "Infinity", "-Infinity"])
rows = st.lists(st.tuples(st.tuples(*[st.integers(0, VALUES - 1)] * 3), measures), max_size=12)


def cells(keys, texts, threshold, budget=None, dimensions=3):
    budget = budget or Budget()
    codes = np.array(keys, np.int32).reshape(-1, dimensions)
    columns = [codes[:, d] + np.int32(VALUES * d) for d in range(dimensions)]
    summed = None
    if texts is not None:
        summed = DecimalColumn(budget)
        for first in range(0, len(texts), 5):
            summed.add(Strings.of(texts[first : first + 5]))
    return sorted(
        (tuple(lists[n].tolist()), str(Decimal(totals[n])))
        for lists, totals in find_cells(columns, summed, Decimal(threshold), budget).batches()
        for n in range(len(lists))
    )


def brute_force(keys, texts, threshold):
    sums = defaultdict(Decimal)
    with localcontext(prec=200, traps=[]):
        for key, text in zip(keys, texts, strict=True):
            codes = [value + VALUES * d for d, value in enumerate(key)]
            for size in range(1, len(key) + 1) if text else ():
                for cell in combinations(codes, size):
                    sums[cell] += Decimal(text)
    kept = ((c, s) for c, s in sums.items() if s.is_nan() or s >= Decimal(threshold))
    return sorted((cell, str(total)) for cell, total in kept)


@examples(400)
@given(rows, decimals)
def test_sums_equal_brute_force(rows, threshold):
    keys, texts = [key for key, _ in rows], [text for _, text in rows]
    assert cells(keys, texts, threshold) == brute_force(keys, texts, threshold)


@given(rows, st.sampled_from(["-1", "0", "1", "1.5", "2", "4", "1e40"]))
def test_counts_equal_brute_force(rows, threshold):
    keys = [key for key, _ in rows]
    assert cells(keys, None, threshold) == brute_force(keys, ["1"] * len(keys), threshold)


def test_many_cells_come_in_batches():
    found = cells([(0,) * 16], None, 1, dimensions=16)
    assert len(set(found)) == len(found) == 2**16 - 1


@pytest.mark.parametrize(
    ("text", "threshold"), [("1", 3), ("-1", 0), ("-5", -4), ("", -1), ("-Infinity", -1)]
)
def test_cells_that_cannot_pass_are_not_split(text, threshold):
    assert cells([(0,) * 60] * 2, [text] * 2, threshold, dimensions=60) == []


@pytest.mark.parametrize("limit", [{"max_rules": 1000}, {"memory_limit": 2**20}])
def test_too_many_cells_are_refused(limit):
    with pytest.raises(LimitExceeded, match=next(iter(limit))):
        cells([(0,) * 1600], None, 1, Budget(**limit), dimensions=1600)
