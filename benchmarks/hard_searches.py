"""Inputs that are hard on the limits: endless patterns, ties, many groups and many pairs."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, islice

import numpy as np
import pyarrow as pa

import pg_assoc
from benchmarks.harness import (
    Connection,
    connect,
    database,
    ms,
    pool,
    print_table,
    require,
    side_by_side,
)
from testbed.backends import peak_growth

_ROWS_PER_GROUP = 100


def _time_of(action: Callable[[], object]) -> float:
    return side_by_side({"only": action})["only"]


def _refusal(ask: Callable[[], object]) -> str:
    try:
        ask()
    except pg_assoc.LimitExceeded as refusal:
        return str(refusal)
    return "an answer"


def _random_events(sequences: int, events: int, items: int) -> pg_assoc.Baskets:
    places = np.arange(sequences * events)
    item = np.random.default_rng(0).integers(items, size=len(places))
    frame = pa.table({"sid": places // events, "time": places % events, "item": item})
    return pg_assoc.baskets(frame, "sid", "item", time_col="time")


def endless_searches() -> Iterator[tuple[str, str, str]]:
    few, many = _random_events(50, 400, 5), _random_events(50, 400, 40)
    for items, call, ask, option in (
        (5, "sequences(0.9)", partial(few.sequences, 0.9), "max_length"),
        (5, "sequences(0.9, max_gap=20)", partial(few.sequences, 0.9, max_gap=20), "max_length"),
        (
            5,
            "sequences(0.9, max_length=11)",
            partial(few.sequences, 0.9, max_length=11),
            "max_length",
        ),
        (40, "next(0.9)", partial(many.next, 0.9), "max_lhs_size"),
        (40, "next(0.9, within=300)", partial(many.next, 0.9, within=300), "max_lhs_size"),
    ):
        require(option in _refusal(ask), True, f"{call} naming {option}")
        yield str(items), f"`{call}`", ms(_time_of(partial(_refusal, ask)))


def equal_prices() -> Iterator[tuple[object, ...]]:
    """The other baskets hold the invoice's items too, but their bundles are worth less."""
    random = np.random.default_rng(0)
    for lines, size in ((300, 4), (300, 30), (3000, 4)):
        labels = [f"{number:04}" for number in range(lines)]
        others = [f"other {number}" for number in range(5000)]
        # Each has one item of the invoice, so that no bundle of the invoice is in another basket.
        rows = [
            (tid, item, int(random.integers(1, 10)))
            for tid in range(1, 5001)
            for item in (
                labels[random.integers(lines)],
                *(others[n] for n in random.integers(5000, size=4)),
            )
        ]
        rows += [(0, label, 1000) for label in labels]
        frame = pa.table(list(zip(*rows, strict=True)), ["tid", "item", "value"])
        baskets = pg_assoc.baskets(frame, "tid", "item", value_col="value")
        ask = partial(baskets.bundles, max_itemset_size=size)
        best = [(list(items), 1, 1000 * size) for items in islice(combinations(labels, size), 10)]
        require(list(ask()), best, f"an invoice of {lines} lines")
        yield lines, size, ms(_time_of(ask))


def _own_groups(groups: int) -> pg_assoc.Baskets:
    """Each group has the same shape, but its own items, times and values."""
    row = np.arange(groups * _ROWS_PER_GROUP)
    shop, own = np.divmod(row, _ROWS_PER_GROUP)
    item = shop * _ROWS_PER_GROUP + np.where(own % 5 < 2, own % 5, own)
    frame = pa.table({"shop": shop, "tid": row // 5, "item": item, "time": row, "value": row + 1})
    details = {"time_col": "time", "value_col": "value"}
    return pg_assoc.baskets(frame, "tid", "item", group_cols="shop", **details)


def _tenfold(
    name: str, small: Callable[[], object], large: Callable[[], object]
) -> tuple[str, ...]:
    times = side_by_side({"small": small, "large": large})
    return name, ms(times["small"]), ms(times["large"]), f"{times['large'] / times['small']:.1f}"


def many_groups() -> Iterator[tuple[str, ...]]:
    sizes = 400, 4000
    inputs = [_own_groups(groups) for groups in sizes]
    for call, ask, rows_per_group in (
        ("bundles()", lambda baskets: baskets.bundles(), 10),
        ("bundles(exclude_items=[2])", lambda baskets: baskets.bundles(exclude_items=[2]), 10),
        ("sequences(0.5, max_gap=3)", lambda baskets: baskets.sequences(0.5, max_gap=3), 3),
        ("next(0.5, within=3)", lambda baskets: baskets.next(0.5, within=3), 1),
    ):
        for groups, baskets in zip(sizes, inputs, strict=True):
            require(len(ask(baskets)), groups * rows_per_group, call)
        yield _tenfold(f"`{call}`", *(partial(ask, baskets) for baskets in inputs))


def many_pairs() -> Iterator[tuple[str, ...]]:
    """Two sequences hold the same items in the same order, so every pair is one rule."""
    asks = []
    for items in (700, 2213):
        place = np.tile(np.arange(items), 2)
        frame = pa.table({"sid": np.repeat([1, 2], items), "time": place, "item": place})
        baskets = pg_assoc.baskets(frame, "sid", "item", time_col="time")
        asks.append(partial(baskets.next, 1, max_lhs_size=1, max_rhs_size=1))
        require(len(asks[-1]()), math.comb(items, 2), f"the pairs of {items} items")
    yield _tenfold("`next(1, max_lhs_size=1, max_rhs_size=1)`", *asks)


def memory_of_pairs(db: Connection) -> Iterator[tuple[object, ...]]:
    db.execute("""CREATE TABLE wide AS SELECT tid, item
        FROM generate_series(1, 250) AS tid, generate_series(1, 20000) AS item
        WHERE hashint4(tid * 100000 + item) % 10 = 0""")
    calls = (
        "assoc_substitutes('tid', 'item', 'wide', min_expected => 1)",
        "assoc_related('tid', 'item', 'wide', k => 5000)",
    )
    for call in calls:
        for limit in (128, 512):
            with connect(db, f"{limit}MB") as miner:
                # The first call of a connection loads NumPy, which the limit leaves out.
                miner.execute("SELECT assoc_related('n', 'n', input_query => 'SELECT 1 AS n')")
                running = pool.submit(miner.execute, f"SELECT count(*) FROM {call}")
                peak = peak_growth(db, miner.info.backend_pid, running)
                require(getattr(running.exception(), "sqlstate", None), "54000", call)
            yield f"`{call}`", limit, f"{peak:.0f}"


def main() -> None:
    header = "items", "call", "to the refusal"
    print_table("Endless searches, on 50 sequences of 400 events", header, endless_searches())
    header = "lines", "max_itemset_size", "the ten best"
    print_table("5,000 baskets and an invoice of equally priced lines", header, equal_prices())
    header = "call", "400 groups", "4,000 groups", "ratio"
    print_table("Ten times the groups, from a frame", header, many_groups())
    header = "call", "244,650 pairs", "2,447,578 pairs", "ratio"
    print_table("Ten times the frequent pairs, from a frame", header, many_pairs())
    with database() as db:
        header = "call", "memory_limit, MB", "peak MB before the refusal"
        print_table("250 baskets of 2,000 items", header, memory_of_pairs(db))
