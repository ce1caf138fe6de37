"""Baskets that were read once, and the questions that they answer."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from pg_assoc.api import (
    assoc_bundles,
    assoc_itemsets,
    assoc_mine,
    assoc_next,
    assoc_preview,
    assoc_related,
    assoc_rule_list,
    assoc_sequences,
    assoc_substitutes,
)
from pg_assoc.api.applying import RulesToApply
from pg_assoc.api.declaration import Function
from pg_assoc.api.group_names import require_own_names
from pg_assoc.api.kept import KeptInput, KeptSource, OneGroup
from pg_assoc.api.results import Batch
from pg_assoc.api.source import Input, Options, Source
from pg_assoc.core.baskets.details import DETAIL_OPTIONS
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import results
from pg_assoc.python import arguments
from pg_assoc.python.limits import Limits
from pg_assoc.python.mined_call import MinedCall
from pg_assoc.python.origin import Call, Origin, Side
from pg_assoc.python.result import Result
from pg_assoc.python.rules import Rules

_Workflow = Callable[[Source, Options, Budget], Iterable[Batch]]


def _as_usual(source: Source) -> Input:
    return source.read()


class Baskets:
    """Made by `pg_assoc.baskets`, `pg_assoc.read` and `Database.baskets`.

    Each method takes the SQL function's options, and `memory_limit`, `max_rules` and `threads`.
    """

    def __init__(
        self,
        kept: KeptInput,
        origin: Origin,
        limits: Limits,
        read_side: Callable[[str, str, Budget], Side] | None = None,
    ) -> None:
        self.kept, self.origin, self._limits, self._read_side = kept, origin, limits, read_side

    def __repr__(self) -> str:
        groups = f" in {len(self.kept.group_values):,} groups" * bool(self.kept.group_cols)
        return f"<baskets of {len(self.kept.items.labels):,} items{groups}>"

    def __reduce__(self) -> str:
        raise TypeError("Baskets cannot be pickled, but their results can")

    def rules(self, support: float | None = None, confidence: float = 0.5, **options: Any) -> Rules:
        """As assoc_rules finds them, for each group."""
        given = {"support": support, "confidence": confidence, **options}
        limits, budget, checked, sides = self._asked(assoc_mine.FUNCTION, given)
        read = KeptSource(self.kept, checked, budget).read()
        seen = Fingerprinter(read.catalog.labels, read.item_values or (), budget)
        found = assoc_mine.mine(read, checked, budget, seen.add_group)
        return Rules(found, MinedCall(self, checked, sides, found, seen), limits)

    mine = rules

    def itemsets(self, support: float | None = None, **options: Any) -> Result:
        """As assoc_itemsets finds them, for each group."""
        function = assoc_itemsets.FUNCTION
        return self._by_group(function, assoc_itemsets.run, {"support": support, **options})

    def preview(self, confidence: float = 0.5, **options: Any) -> Result:
        """As assoc_preview counts, for each group. `time_budget` is seconds, or a timedelta."""

        def run(source: Source, checked: Options, budget: Budget) -> Iterable[Batch]:
            share = checked["time_budget"] / len(self.kept.group_values)
            return assoc_preview.run(source, {**checked, "time_budget": share}, budget)

        if hasattr(options.get("time_budget"), "total_seconds"):
            options["time_budget"] = options["time_budget"].total_seconds()
        return self._by_group(assoc_preview.FUNCTION, run, {"confidence": confidence, **options})

    def related(self, k: int | None = None, **options: Any) -> Result:
        """As assoc_related finds them, for each group."""
        return self._by_group(assoc_related.FUNCTION, assoc_related.run, {"k": k, **options})

    def substitutes(self, **options: Any) -> Result:
        """As assoc_substitutes finds them, for each group."""
        asked = assoc_substitutes
        return self._by_group(asked.FUNCTION, asked.run, options, asked.read_input)

    def rule_list(
        self,
        support: float | None = None,
        confidence: float = 0.5,
        targets: Iterable[Any] | None = None,
        **options: Any,
    ) -> Rules:
        """As assoc_rule_list chooses them, for each group. `Rules.predict` applies them."""
        given = {"support": support, "confidence": confidence, "targets": targets, **options}
        limits, budget, checked, _ = self._asked(assoc_rule_list.FUNCTION, given)
        batches = [
            (group, batch)
            for group, source in self._sources(assoc_rule_list.FUNCTION, _as_usual, checked, budget)
            for batch in assoc_rule_list.run(source, checked, budget)
        ]
        rules = RulesToApply.of_batches(batches, self.origin.group_values, budget)
        return Rules(rules, Call(self.origin), limits)

    def sequences(self, support: float | None = None, **options: Any) -> Result:
        """As assoc_sequences finds them, for each group, in baskets read with a `time_col`."""
        given = {"support": support, **options}
        return self._by_group(assoc_sequences.FUNCTION, assoc_sequences.run, given)

    def next(self, support: float | None = None, confidence: float = 0.5, **options: Any) -> Result:
        """As assoc_next finds them, for each group, in baskets read with a `time_col`."""
        given = {"support": support, "confidence": confidence, **options}
        return self._by_group(assoc_next.FUNCTION, assoc_next.run, given)

    def bundles(self, top_k: int | None = None, **options: Any) -> Result:
        """As assoc_bundles finds them, for each group, in baskets read with a `value_col`."""
        given = {"top_k": top_k, **options}
        return self._by_group(assoc_bundles.FUNCTION, assoc_bundles.run, given)

    def _asked(
        self, function: Function, given: dict[str, Any]
    ) -> tuple[Limits, Budget, dict[str, Any], dict[str, Side]]:
        """Last come the relations that options named, which are read now."""
        require_own_names(self.kept.group_cols, function.columns)
        limits = self._limits.taken_from(given)
        budget, sides = limits.budget(), {}
        for option in arguments.SIDE_COLUMNS:
            if (
                self._read_side
                and option in function.optional
                and isinstance(given.get(option), str)
            ):
                sides[option] = self._read_side(option, given[option], budget)
                given[option] = sides[option].pairs
        return limits, budget, arguments.checked(function, given), sides

    def _by_group(
        self,
        function: Function,
        run: _Workflow,
        given: dict[str, Any],
        read_input: Callable[[Source], Input] = _as_usual,
    ) -> Result:
        """`read_input` reads as `run` does."""
        limits, budget, options, _ = self._asked(function, given)
        amounts = self.kept.details and self.kept.details.amounts
        to_table = partial(
            results.table,
            columns=function.columns,
            budget=limits.unbounded(),
            scale=amounts.scale if amounts else 0,
        )
        sources = self._sources(function, read_input, options, budget)
        tables = {group: to_table(run(source, options, budget)) for group, source in sources}
        of_rows = np.repeat(np.array([*tables], np.int32), list(map(len, tables.values())))
        whole = pa.concat_tables([to_table([]), *tables.values()])
        return Result(results.led_by(self.origin.groups, of_rows, whole))

    def _sources(
        self,
        function: Function,
        read_input: Callable[[Source], Input],
        options: Options,
        budget: Budget,
    ) -> Iterable[tuple[int, Source]]:
        """Each group's, after its number."""
        source = KeptSource(self.kept, options, budget)
        if not self.kept.group_cols:
            return [(0, source)]
        detail = next((name for name in DETAIL_OPTIONS if name in function.arguments), None)
        return OneGroup.each(source, read_input(source), detail)
