"""The probes that refuse a hopeless search, and the account of a search's work."""

from random import Random
from statistics import mean

import pytest

import pg_assoc
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import records_for_threads
from pg_assoc.core.sequences import next_rules, patterns, probing

SEARCHES = {
    "patterns": lambda baskets: baskets.sequences(0.3),
    "patterns with a gap": lambda baskets: baskets.sequences(0.1, max_gap=3, include_items=["0"]),
    "rules": lambda baskets: baskets.next(0.2, 0.4),
    "rules within": lambda baskets: baskets.next(0.2, 0, within=5, max_lhs_size=2),
}


def random_events(sequences, events, items):
    random = Random(1)
    rows = [(s, t, str(random.randrange(items))) for s in range(sequences) for t in range(events)]
    frame = dict(zip(("sid", "time", "item"), zip(*rows, strict=True), strict=True))
    return pg_assoc.baskets(frame, "sid", "item", time_col="time")


@pytest.fixture
def searched(monkeypatch):
    """searched(ask, baskets) runs a search, and returns its miner's maker, roots and records."""
    calls = []

    def spy(noun, make_miner, roots, entries, budget):
        calls.append((make_miner, roots))
        return probing.searched(noun, make_miner, roots, entries, budget)

    def search(ask, baskets):
        rows = len(ask(baskets))
        make_miner, roots = calls.pop()
        (out,) = records_for_threads("rows", 1, Budget(), most=rows)
        make_miner(out)(0, roots)
        return make_miner, roots, out

    for module in (patterns, next_rules):
        monkeypatch.setattr(module, "searched", spy)
    return search


@pytest.mark.parametrize("ask", SEARCHES.values(), ids=SEARCHES)
def test_the_mean_estimate_is_the_size_of_the_search(searched, ask):
    make_miner, roots, whole = searched(ask, random_events(30, 16, 7))
    (out,) = records_for_threads("probes", 1, Budget())
    mine, random, estimates = make_miner(out), Random(2), []
    for number in range(1000 * roots):
        out.start_probe(roots, 1e30, random.getrandbits(64))
        mine(number % roots, number % roots + 1)
        estimates.append(out.estimates())
    records, steps = map(mean, zip(*estimates, strict=True))
    assert len(whole) > 300
    assert (records, steps) == pytest.approx((len(whole), whole.effort.used), rel=0.1)


@pytest.mark.parametrize("ask", SEARCHES.values(), ids=SEARCHES)
def test_probes_refuse_a_search_only_above_its_limit(searched, ask):
    make_miner, roots, out = searched(ask, random_events(30, 16, 7))

    def probe():
        probes = probing._Probes(make_miner, roots, out, Budget())
        for _ in range(200):
            probes.run_some()

    probe()
    out.kept.limit //= 50
    with pytest.raises(pg_assoc.LimitExceeded, match="more rows than"):
        probe()


def test_work_is_counted_by_the_entries_that_are_read(searched):
    """It polls by the same count. Here 100 patterns each scan half of 100,000 entries or more."""
    *_, out = searched(lambda b: b.sequences(1, max_length=2), random_events(2, 50_000, 100))
    *_, short = searched(lambda b: b.sequences(1, max_length=2), random_events(2, 5_000, 100))
    assert len(out) == len(short)
    assert out.effort.used - short.effort.used > 100 * 80_000
