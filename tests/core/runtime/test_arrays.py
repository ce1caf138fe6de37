"""The array operations that work in steps, with steps so short that every input has several."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
from pg_assoc.core.baskets.timeline import Timeline
from pg_assoc.core.runtime import arrays, budget
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget


def shorten_steps(patch):
    patch.setattr(arrays, "_VALUES_PER_STEP", 3)
    patch.setattr(arrays, "_ENTRIES_PER_BLOCK", 5)
    patch.setattr(budget, "_VALUES_PER_COPY", 2)


@given(st.lists(st.lists(st.integers(0, 9), max_size=8), max_size=12))
def test_blocks_cover_every_list_once(lists):
    with pytest.MonkeyPatch.context() as patch:
        shorten_steps(patch)
        blocks = list(Lists.of(lists).blocks(Budget()))
    assert [each for places, _ in blocks for each in lists[places]] == lists
    assert [some[n].tolist() for _, some in blocks for n in range(len(some))] == lists
    assert all(len(some) == 1 or len(some.entries) <= 5 for _, some in blocks)


@given(st.lists(st.integers(-3, 3) | st.integers(-(2**130), 2**130), max_size=12))
def test_times_of_any_size_are_ranked_and_reached(times):
    with pytest.MonkeyPatch.context() as patch:
        shorten_steps(patch)
        timeline = Timeline.of_ticks(np.array(times, object), Fraction(1), False, Budget())
        reach = timeline.reach("2 s", "within", lambda _: Fraction(2), Budget())
    rising = sorted(set(times))
    assert timeline.rank_of.tolist() == list(map(rising.index, times))
    assert reach.tolist() == [sum(each <= time + 2 for each in rising) - 1 for time in rising]


@pytest.mark.filterwarnings("ignore:the rules were mined from these very baskets")
def test_no_answer_depends_on_the_length_of_a_step(monkeypatch):
    random = Random(1)
    rows = [(n // 90, n // 6, random.randrange(9), random.choice("abcdefg")) for n in range(180)]
    rows += [(tid // 15, tid, None, random.choice("xy")) for tid in range(30)]
    frame = dict(zip(("shop", "tid", "number", "item"), zip(*rows, strict=True), strict=True))

    def answers():
        details = {"time_col": "number", "value_col": "number"}
        baskets = pg_assoc.baskets(frame, "tid", "item", group_cols="shop", **details)
        found = [
            baskets.sequences(0.1),
            baskets.sequences(0.1, max_gap=2),
            baskets.next(0.1, 0.1),
            baskets.next(0.1, 0.1, within=3, include_items=["a"]),
            baskets.bundles(20),
            baskets.related(),
            baskets.rule_list(0.1, 0.5, ["x", "y"]),
            baskets.rules(0.2).backtest(baskets, k=2),
        ]
        return list(map(list, found))

    expected = answers()
    shorten_steps(monkeypatch)
    assert all(expected)
    assert answers() == expected
