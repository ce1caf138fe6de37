"""This module mines the frequent itemsets of some baskets, and splits them into rules.

Each rule goes through a chain of filters into a sink. The sink keeps every rule, keeps the best
rules, or only counts them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets._subsets import Subsets
from pg_assoc.core.itemsets.subsets import subset_table, with_all_subsets, with_room_for_subsets
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.miners.algorithms import frequent_itemsets
from pg_assoc.core.miners.hopeless import Chain
from pg_assoc.core.miners.trial import with_trial
from pg_assoc.core.rules import _filters, _measures
from pg_assoc.core.rules._generation import Splitter
from pg_assoc.core.rules._sinks import Count, Keep, Sink
from pg_assoc.core.rules.lower_bound import rules_at_least
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists
from pg_assoc.core.runtime.budget import UNLIMITED, Budget

SinkType = TypeVar("SinkType", bound=Sink)
_STEP_DOWN = 0.85
_WORTH_PACKING = 10_000


@dataclass(frozen=True, eq=False)
class RuleNodes:
    """This class holds mined rules as nodes of their itemset tree.

    `nodes` has a row for each rule X => Y, in order of id. A row holds the nodes of the whole
    itemset, of X and of Y. `code_of` gives the item code for each rank in the tree.
    """

    itemsets: Itemsets
    code_of: Ints
    nodes: Ints

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def baskets(self) -> int:
        """Return the number of baskets that the rules were mined from."""
        return int(self.itemsets.count[0])

    def counts(self, rules: slice = slice(None)) -> Counts:
        both, pre, post = (self.itemsets.count[nodes] for nodes in self.nodes[rules].T)
        return Counts.of(both, pre, post, self.baskets)

    def fill_measures(self, both: Ints, measures: Floats, budget: Budget) -> None:
        """Write each rule's count to `both`, and its measures to `measures`.

        `measures` has a row for each of STORED_MEASURES, and a column for each rule.
        """
        fill = partial(_measures.fill_stored, self.nodes, self.itemsets.count, both, measures)
        budget.share([fill] * budget.threads_for(len(self) // 4), range(len(self)))

    def sides(self, nodes: Ints, budget: Budget) -> Lists:
        """Return the items of the rule sides at `nodes`, each as a list of rising codes."""
        return self.itemsets.lists(np.ascontiguousarray(nodes), self.code_of, budget)


class RuleSpace:
    """A rule space mines and holds the itemsets at one minimum count, ready to split into rules."""

    def __init__(
        self, baskets: CodedBaskets, question: Question, min_count: int, budget: Budget
    ) -> None:
        self._question, self._budget = question, budget
        self._levels = question.rule_levels(baskets)
        with budget.step("mining itemsets"):
            search, self._shape = question.for_rules(baskets, min_count)
            self.search = with_room_for_subsets(search)
            keeps_all = not (question.top_k or question.non_redundant or question.filters())
            proofs = [self._too_many_rules] if keeps_all else []
            with with_trial(question.algorithm, baskets, self._count_commoner_rules, budget):
                found = frequent_itemsets(question.algorithm, baskets, self.search, budget, proofs)
            self.itemsets = with_all_subsets(found, baskets, self.search, budget)

    def all_rules(self) -> RuleNodes:
        _, pieces = self.split(partial(Keep, self._budget.rules, self._budget))
        return self.rules(self._budget.joined(pieces, np.int32))

    def count_rules(self, quota: Quota) -> int:
        """Return the number of rules without keeping them, and charge that number to `quota`."""
        before = quota.used
        self.split(partial(Count, quota, self._budget))
        return int(quota.used - before)

    def rules(self, nodes: Ints) -> RuleNodes:
        """Return the rules in the flat array `nodes`, together with their itemset tree.

        Each rule has three nodes: those of its whole itemset, its left side and its right side.
        """
        itemsets = self.itemsets
        if len(itemsets) + len(nodes) < _WORTH_PACKING:
            tree = itemsets.parent, itemsets.item, itemsets.count, itemsets.first_child
            nodes, *arrays = _packed([nodes.reshape(-1), *tree], self._budget)
            itemsets = Itemsets(*arrays)
        return RuleNodes(itemsets, self.search.code_of, nodes.reshape(-1, 3))

    def split(
        self, make_sink: Callable[[], SinkType], effort: Quota | None = None
    ) -> tuple[list[SinkType], list[Any]]:
        """Split the itemsets into rules, and keep or count the rules that pass the filters.

        Each thread sends its rules to its own sink from `make_sink`. Return those sinks, and the
        results of their `flush` calls in the order of the itemsets. `effort` limits the number of
        rules that may be tried.
        """
        budget = self._budget
        with budget.step("making rules"):
            subsets = subset_table(self.itemsets, budget)
            if effort is None:
                effort = Quota(UNLIMITED, OverflowError)
            sinks = [make_sink() for _ in range(budget.threads_for(8 * len(self.itemsets)))]
            splitters = [
                Splitter(subsets, self._shape, self._filtered(sink, subsets), effort)
                for sink in sinks
            ]

            def split_slice(thread: int, first: int, end: int) -> Any:
                splitters[thread].split(first, end)
                return sinks[thread].flush()  # type: ignore[attr-defined]

            workers = [partial(split_slice, thread) for thread in range(len(sinks))]
            nodes = range(self.search.ranks + 1, len(self.itemsets))
            return sinks, budget.share(workers, nodes)

    def _too_many_rules(self, chain: Chain) -> LimitExceeded | None:
        """Return an error if the nested itemsets of `chain` alone give over max_rules rules.

        Otherwise, return None.
        """
        least = rules_at_least(chain, self._shape, self.search.max_size)
        return self._budget.too_many_rules() if least > self._budget.rules.limit else None

    def _count_commoner_rules(self, baskets: CodedBaskets, lent: Budget) -> None:
        """Count the rules at ever lower supports, and refuse the search if they exceed max_rules.

        The rules at a higher support are part of the answer, and are quick to count.
        """
        budget = self._budget
        question = replace(self._question, algorithm="auto")
        least = baskets.highest_pair_count
        while not question.top_k and (least := int(least * _STEP_DOWN)) > self.search.min_count:
            quota = Quota(budget.rules.limit, lambda: budget.too_many_rules().as_certain())
            RuleSpace(baskets, question, least, lent).count_rules(quota)

    def _filtered(self, sink: Sink, subsets: Subsets) -> Sink:
        """Return the rule receiver `sink`, wrapped in the filters that the caller asked for.

        The filter that is added last runs first, so the most expensive one is added first.
        """
        question = self._question
        if question.non_redundant:
            sink = _filters.NonRedundant(subsets, sink)
        if self._levels is not None:
            sink = _filters.Significant(subsets, sink, self._levels)
        if question.sums:
            for values, on_right in question.sums.tables(self.search.code_of):
                sink = _filters.SumAtMost(subsets, sink, values, on_right)
        if question.min_lift:
            sink = _filters.MinLift(subsets, sink, question.min_lift)
        return sink


def _packed(arrays: list[Ints], budget: Budget) -> list[Ints]:
    """Copy the arrays into one allocation, and return a view of each copy.

    A call holds on to the rules of every group. Python's garbage collector visits each allocation,
    and cannot be cancelled while it does.
    """
    whole = np.concatenate(arrays, out=budget.array(sum(map(len, arrays)), np.int32))
    return [whole[first:end] for first, end in pairwise([0, *accumulate(map(len, arrays))])]
