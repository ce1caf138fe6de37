"""This module runs a search for sequential patterns or rules, and refuses a hopeless one early.

On long sequences it can take an hour to find `max_rules` patterns. So a search that has run for a
while is probed, by the method of Knuth (1975). A probe follows one random path down the search
tree. It weights each node by one over the probability of reaching that node. The expected value of
this estimate is the size of the whole tree, whatever the tree's shape.

A single estimate may be far too high, so the probes are treated as bets. A capital starts at 1.
Each probe stakes half of the capital, and the stake is multiplied by the estimate divided by the
limit. If the search is within the limit, no bet gains on average. By Ville's inequality, the
probability that the capital ever reaches c is then at most 1 / c.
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

# A MakeMiner takes the place to put records, and returns a function that mines a range of roots.
MakeMiner = Callable[[Records], Callable[[int, int], None]]

# A search may visit this many nodes for each result that is allowed, and for each entry of input.
_NODES_PER_RESULT = 10
_NODES_PER_ENTRY = 10
_SECONDS_BEFORE_PROBES = (0.25, 1, 4, 16, 64, 256)
# Probes may use 1 / _SHARE of the steps that the search has taken, and of the free memory.
_SHARE = 4
# The search is refused once a capital reaches this value.
_CERTAIN = 1e15
# Probing stops once both capitals have fallen to this value.
_NOT_WORTH_PROBING = 1e-6
_MOST_PROBES = 2000


def searched(noun: str, make_miner: MakeMiner, roots: int, entries: int, budget: Budget) -> Lists:
    """Search for sequential patterns or rules within the budget, and return the records unsorted.

    `roots` is the number of starting points, which the threads share out. `entries` is the size of
    the input, and `noun` names the results in error messages. The records count against the
    budget's `rules`, which all the groups of a call share.
    """
    results = max(budget.rules.limit, DEFAULT_MAX_RULES)
    steps = STEPS_PER_NODE * (_NODES_PER_RESULT * results + _NODES_PER_ENTRY * entries)
    threads = budget.threads_for(4 * entries)
    outs = records_for_threads(noun, threads, budget, budget.rules_left, steps)
    miners = [make_miner(out) for out in outs]
    probes = _Probes(make_miner, roots, outs[0], budget)
    with ExitStack() as timers:
        for seconds in _SECONDS_BEFORE_PROBES:
            # The budget tells its timers apart by their actions, so each needs its own `partial`.
            timers.enter_context(budget.after(seconds, partial(probes.run_some)))
        budget.share(miners, range(roots))
    found = gathered(outs, budget)
    budget.rules.spend(len(found))
    return found


class _Probes:
    """This class samples random paths of a running search, to tell if it will exceed a limit.

    Each path gives an estimate of the search's size. The evidence from those estimates is kept as
    two betting capitals: one for the limit on results, and one for the limit on steps.
    """

    def __init__(self, make_miner: MakeMiner, roots: int, out: Records, budget: Budget) -> None:
        self._make_miner, self._roots, self._budget = make_miner, roots, budget
        self._quotas = out.kept, out.effort
        self._capitals = [1.0, 1.0]
        self._random = Random(0)
        self._count = 0

    def run_some(self) -> None:
        """Sample more paths of the search, and refuse it if they show it will exceed a limit."""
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
        """Return whether to sample another random path of the search.

        That is so while it is unclear whether the search will exceed a limit, up to a fixed number
        of paths.
        """
        is_unsettled = _NOT_WORTH_PROBING < max(self._capitals) < _CERTAIN
        return is_unsettled and self._count < _MOST_PROBES and self._roots > 0

    def _probe_within(self, lent: Budget) -> None:
        """Sample random paths of the search, and update the evidence that it will exceed a limit.

        Sampling goes on until the evidence is clear either way, or the budget `lent` runs out.
        """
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
                # A probe that was cut short must bet too. That is safe, as it only underestimates.
                estimates = out.estimates()
                for which, quota in enumerate(self._quotas):
                    self._capitals[which] *= (1 + estimates[which] / max(quota.limit, 1)) / 2
