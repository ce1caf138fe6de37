"""The call that mined some rules in this process: its record, and explaining a rule by it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pg_assoc.api import assoc_explain, assoc_rules
from pg_assoc.api.applying import RulesToApply
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.kept import KeptSource
from pg_assoc.api.results import Batch
from pg_assoc.api.reused_baskets import MinedFrom
from pg_assoc.api.source import Options, Source
from pg_assoc.core.errors import BadArgument, NoRecord
from pg_assoc.core.rules.fingerprints import Fingerprinter, Totals
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python.origin import Call, Side
from pg_assoc.python.rules import Rules

if TYPE_CHECKING:
    from pg_assoc.python.baskets import Baskets


class MinedCall(Call):
    """Pickled, it keeps its record but not its baskets."""

    def __init__(
        self,
        baskets: "Baskets",
        options: Options,
        sides: Mapping[str, Side],
        found: FoundRules,
        seen: Fingerprinter,
    ) -> None:
        relations = (*baskets.origin.relations, *(n for side in sides.values() for n in side.oids))
        super().__init__(replace(baskets.origin, relations=relations), options["taxonomy"])
        catalog, self.options, self.mined_on = found.catalog, options, date.today()
        if catalog.categories is not None:
            self.categories = [
                catalog.labels[code] for code in np.flatnonzero(catalog.categories).tolist()
            ]
        self.arguments |= assoc_rules.to_record(
            {**options, **{option: side.name for option, side in sides.items()}}, catalog.aliases
        )
        self.mined_from = [MinedFrom(seen.baskets, seen.of_input(), options["item_values"] or [])]
        self._held: tuple[Baskets, FoundRules, Fingerprinter] | None = baskets, found, seen

    @property
    def basket_count(self) -> int:
        """Without the cost of hashing the rules."""
        return self._held[2].baskets if self._held else super().basket_count

    @cached_property
    def totals(self) -> Totals:
        assert self._held
        _, found, seen = self._held
        return seen.totals(rules for _, rules in found.by_group)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "totals": self.totals, "_held": None}

    def explain(
        self, rules: Rules, baskets: Any, options: Options, budget: Budget
    ) -> Iterable[Batch]:
        if isinstance(baskets, str):
            raise BadArgument("baskets must be Baskets, got text", "Read it with db.baskets first.")
        if self._held is None and len(rules) != self.totals.rules:
            raise NoRecord("only some of the rules were pickled", "Explain on all of them.")
        whole = rules
        if self._held:
            baskets, whole = baskets or self._held[0], Rules(self._held[1], self)
        return assoc_explain.run(_Explained(self, rules, whole, baskets, budget), options, budget)


class _Explained(assoc_explain.EarlierCall):
    counted_empty_baskets = True

    def __init__(
        self, call: MinedCall, shown: Rules, whole: Rules, baskets: "Baskets | None", budget: Budget
    ) -> None:
        self._call, self._shown, self._budget = call, shown, budget
        self._baskets, self.options = baskets, call.options
        group = shown.only_group("explain")
        self.group = whole.given.group_values[group] if call.origin.groups.num_columns else ()
        in_group = np.flatnonzero(whole.given.group_of_rule == group).astype(np.int32)
        self._rules: RulesToApply = whole.given.take(in_group, budget)

    def source(self) -> Source:
        if self._baskets is None:
            raise assoc_explain.InputGone("pickled rules keep no baskets, so pass them")
        is_pooled = self._shown.pools(self._baskets)
        return KeptSource(self._baskets.kept, self.options, self._budget, is_pooled)

    def items(self) -> Iterable[str]:
        return self._rules.rules.labels.each_text(self._budget)

    def aliases(self, names: Iterable[str]) -> Mapping[str, str]:
        return self._call.origin.item_type.aliases(self._rules.rules.labels, names, self._budget)

    def ruleid(self, pre: Sequence[str], post: Sequence[str]) -> int | None:
        rules = self._rules.rules
        left, right = (
            rules.sides_within(names, self._budget) & (rules.sides.lengths == len(set(names)))
            for names in (pre, post)
        )
        found = self._rules.ids[left[rules.pre] & right[rules.post]]
        return int(found[0]) if len(found) else None

    def hidden_in(self, ruleid: int) -> str | None:
        return None if ruleid in self._shown.given.ids else "the whole result"

    def last_counts(self) -> Counts | None:
        if not len(self._rules.ids):
            return None
        last, measures = self._rules.ids.argmax(), self._rules.measures
        return Counts.behind(
            *(measures[n][last] for n in ("count", "support", "confidence", "lift"))
        )

    def has_input_changed(self, seen: Fingerprinter) -> bool:
        return seen.of_input() != self._call.totals.input_fingerprint
