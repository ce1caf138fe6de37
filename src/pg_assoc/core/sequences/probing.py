"""The limits of a search for patterns or rules, and an early refusal of one that must pass them.

On long sequences it can take an hour to find `max_rules` patterns. So a search that has run for a
while is probed, by the method of Knuth (1975). A probe follows one random path down the search
tree, and counts each node as many times as one over the chance of reaching it. The mean of that
estimate is the size of the whole tree, whatever its shape.

One estimate may be far too high, so the probes are treated as bets. Each stakes half of a capital
on the estimate over the limit. If the search is within the limit no bet gains on average, and by
Ville's inequality the chance that the capital ever reaches c is at most 1 / c.
"""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from random import Random

from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime._records import STEPS_PER_NODE, Records
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import DEFAULT_MAX_RULES, Budget
from pg_assoc.core.runtime.records import gathered, records_for_threads

# Given where to put its records, it returns a function that mines a range of the tree's roots.
MakeMiner = Callable[[Records], Callable[[int, int], None]]

# A search may visit this many nodes for each result that is allowed, and for each entry of input.
_NODES_PER_RESULT, _NODES_PER_ENTRY = 10, 10
_SECONDS_BEFORE_PROBES = (0.25, 1, 4, 16, 64, 256)
# Probes take at most this share of the steps that the search has taken, and of the free memory.
_SHARE = 4
_CERTAIN, _NOT_WORTH_PROBING = 1e15, 1e-6
_MOST_PROBES = 2000


def searched(noun: str, make_miner: MakeMiner, roots: int, entries: int, budget: Budget) -> Lists:
    """Run a search on an input of so many `entries`, and return its records in no order.

    They count against the budget's `rules`, which all the groups of a call share.
    """
    results = max(budget.rules.limit, DEFAULT_MAX_RULES)
    steps = STEPS_PER_NODE * (_NODES_PER_RESULT * results + _NODES_PER_ENTRY * entries)
    threads = budget.threads_for(4 * entries)
    outs = records_for_threads(noun, threads, budget, budget.rules_left, steps)
    miners = [make_miner(out) for out in outs]
    probes = _Probes(make_miner, roots, outs[0], budget)
    with ExitStack() as timers:
        for seconds in _SECONDS_BEFORE_PROBES:
            # The budget tells its timers apart by their actions.
            timers.enter_context(budget.after(seconds, partial(probes.run_some)))
        budget.share(miners, range(roots))
    found = gathered(outs, budget)
    budget.rules.spend(len(found))
    return found


class _Probes:
    """The probes of one search. There is a capital for each of its two limits."""

    def __init__(self, make_miner: MakeMiner, roots: int, out: Records, budget: Budget) -> None:
        self._make_miner, self._roots, self._budget = make_miner, roots, budget
        self._quotas = out.kept, out.effort
        self._capitals, self._random, self._count = [1.0, 1.0], Random(0), 0

    def run_some(self) -> None:
        """Refuse the search if some more probes show that it passes a limit."""
        if self._is_open():
            # A probe that runs out of its own steps or memory says nothing about the search.
            with suppress(LimitExceeded), self._budget.lending(self._memory()) as lent:
                self._probe_within(lent)
        for quota, capital in zip(self._quotas, self._capitals, strict=True):
            if capital >= _CERTAIN:
                quota.spend(quota.limit + 1)

    def _memory(self) -> int:
        return self._budget.free_memory // _SHARE

    def _is_open(self) -> bool:
        is_unsettled = _NOT_WORTH_PROBING < max(self._capitals) < _CERTAIN
        return is_unsettled and self._count < _MOST_PROBES and self._roots > 0

    def _probe_within(self, lent: Budget) -> None:
        kept, effort = self._quotas
        (out,) = records_for_threads("probes", 1, lent, steps=effort.used // _SHARE)
        mine = self._make_miner(out)
        while self._is_open():
            self._count += 1
            enough = 2 * _CERTAIN * max(kept.limit, effort.limit)
            out.start_probe(self._roots, enough, self._random.getrandbits(64))
            root = self._random.randrange(self._roots)
            try:
                mine(root, root + 1)
            finally:
                # A probe that was cut short must bet too. Its estimates are only lower.
                estimates = out.estimates()
                for which, quota in enumerate(self._quotas):
                    self._capitals[which] *= (1 + estimates[which] / max(quota.limit, 1)) / 2
