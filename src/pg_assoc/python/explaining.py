"""This module explains why a rule is or is not among rules that were mined in Python.

It counts the rule again on baskets in this process, and compares the counts with the recorded
options of the call that mined the rules.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pg_assoc.core.errors import NoRecord
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python import arguments
from pg_assoc.python.base_baskets import BaseBaskets, require_baskets
from pg_assoc.python.group_table import GroupTable
from pg_assoc.workflows.functions import assoc_explain, assoc_mine
from pg_assoc.workflows.kept import KeptSource
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import COUNTED, RuleSet
from pg_assoc.workflows.source import Options, Source

# explain(shown, groups, baskets, options, budget) explains the rule that the options name.
# `shown` is the rules that the caller holds, and `baskets` is what the caller passed, if anything.
Explain = Callable[[RuleSet, GroupTable, Any, Options, Budget], Iterable[Batch]]


def explainer(whole: RuleSet | None = None, mined_from: BaseBaskets | None = None) -> Explain:
    """Return a function that explains why a rule is or is not in a mining result.

    `whole` is the complete result, of which the caller may hold only a part. `mined_from` is the
    baskets that it was mined from. Pickled or saved rules have neither. They can be explained only
    if they are complete, and counted again only if the caller passes the baskets.
    """

    def explain(
        shown: RuleSet, groups: GroupTable, baskets: Any, options: Options, budget: Budget
    ) -> Iterable[Batch]:
        shown.record.require_mined()
        if not shown.record.is_intact:
            raise NoRecord("there is no record of how these rules were mined", "Mine them again.")
        if whole is None and len(shown) != shown.record.total_rules:
            raise NoRecord(
                "only some of the rules were pickled or saved", "Explain on all of them."
            )
        recounted = mined_from if baskets is None else require_baskets(baskets)
        call = _HeldCall(shown, shown if whole is None else whole, groups, recounted, budget)
        return assoc_explain.run(call, options, budget)

    return explain


class _HeldCall(assoc_explain.EarlierCall):
    """A `_HeldCall` describes an earlier mining call whose rules are all in memory.

    `whole` is the call's complete result, and `shown` is the part of it that the caller holds.
    """

    counted_empty_baskets = True

    def __init__(
        self,
        shown: RuleSet,
        whole: RuleSet,
        groups: GroupTable,
        baskets: BaseBaskets | None,
        budget: Budget,
    ) -> None:
        self._shown = shown
        self._groups = groups
        self._baskets = baskets
        self._budget = budget
        function = arguments.as_a_method(assoc_mine.FUNCTION)
        recorded = shown.record.search_options()
        self.options = function.checked({name: recorded.get(name) for name in function.arguments})
        number = groups.only_group(shown, "explain")
        self.group = whole.group_values[number] if groups.names else ()
        in_group = np.flatnonzero(whole.group_of_rule == number).astype(np.int32)
        self._rules = whole.take(in_group, budget)

    def source(self) -> Source:
        if self._baskets is None:
            raise assoc_explain.InputGone("pickled or saved rules keep no baskets, so pass them")
        is_pooled = self._groups.pools(self._baskets._groups)
        return KeptSource(self._baskets._kept, self.options, self._budget, is_pooled)

    def items(self) -> Iterable[str]:
        return self._rules.labels.each_text(self._budget)

    def aliases(self, names: Iterable[str]) -> Mapping[str, str]:
        type = self._rules.record.item_type
        return type.aliases(self._rules.labels, names, self._budget) if type else {}

    def ruleid(self, pre: Sequence[str], post: Sequence[str]) -> int | None:
        sides = self._rules.sides
        left, right = (
            sides.sides_within(names, self._budget) & (sides.sides.lengths == len(set(names)))
            for names in (pre, post)
        )
        found = self._rules.ids[left[sides.pre] & right[sides.post]]
        return int(found[0]) if len(found) else None

    def hidden_in(self, ruleid: int) -> str | None:
        return None if ruleid in self._shown.ids else "the whole result"

    def last_counts(self) -> Counts | None:
        if not self._rules:
            return None
        last = self._rules.ids.argmax()
        return Counts.behind(*(self._rules.measures[name][last] for name in COUNTED))

    def has_input_changed(self, seen: Fingerprinter) -> bool:
        return seen.of_input() != self._rules.record.input_fingerprint
