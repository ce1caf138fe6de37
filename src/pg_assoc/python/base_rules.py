"""This module holds the base class of `Rules`, which presents a set of rules as a table."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.frames import arrow, items, results
from pg_assoc.python.explaining import Explain, explainer
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.limits import Limits
from pg_assoc.python.result import Result, pandas_frame
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import CUSTOMER, RuleSet

if TYPE_CHECKING:
    import pandas as pd

_SIDES = ("pre", "post")


class BaseRules(Result):
    """This base class of `Rules` presents a `RuleSet` as a table with one row for each rule.

    The lists of items on each side of a rule are built only when they are asked for. `names` maps
    item labels to the names to show in their place.
    """

    _noun = "rule"

    def __init__(
        self,
        rule_set: RuleSet,
        groups: GroupTable,
        limits: Limits,
        explain: Explain | None = None,
        names: Mapping[str, str] | None = None,
    ) -> None:
        self._rule_set = rule_set
        self._groups = groups
        self._limits = limits
        self._explain = explain or explainer()
        self._names = names

    def __len__(self) -> int:
        return len(self._rule_set)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the rules without their baskets or any database connection.

        The limits become plain `Limits`, since those of the pg-assoc command hold a progress bar.
        """
        limits = Limits(*(getattr(self._limits, name) for name in Limits.__match_args__))
        return type(self), (self._compact, self._groups, limits, None, self._names)

    @cached_property
    def _compact(self) -> RuleSet:
        return self._rule_set.compact(self._limits.unbounded())

    @cached_property
    def _shown(self) -> RuleSet:
        """This property is the rule set for display, with the caller's names in place of labels."""
        if self._names is None:
            return self._rule_set
        return self._rule_set.renamed(self._names, self._limits.unbounded())

    def _with(self, rule_set: RuleSet) -> Self:
        return type(self)(rule_set, self._groups, self._limits, self._explain, self._names)

    @cached_property
    def _label_of_name(self) -> dict[str, str]:
        return {name: label for label, name in (self._names or {}).items()}

    def _labels_of(self, given: list[str]) -> list[str]:
        """Return the label of each item, which a caller may give by its label or display name."""
        if not self._names:
            return given
        label_of = self._label_of_name
        return [each if each in self._names else label_of.get(each, each) for each in given]

    def _result(self, function: Function, batches: Iterable[Batch]) -> Result:
        """Return a workflow's batches as a `Result` that displays items as these rules do."""
        are_integers = self._rule_set.record.has_integer_items
        table = results.TableMaker(function, self._limits.unbounded(), are_integers)(batches)
        result = Result(table, function.item_columns)
        return result if self._names is None else result._with_names(self._names)

    def _column_names(self) -> list[str]:
        names = [*self._groups.names, "ruleid", *_SIDES, *self._rule_set.measure_names]
        return [*names, CUSTOMER] if self._rule_set.is_fitted else names

    def _labels(self) -> set[str]:
        return set(self._compact.labels.each_text(self._limits.unbounded()))

    def _earlier_names(self) -> Mapping[str, str]:
        return self._names or {}

    def _with_names(self, names: Mapping[str, str]) -> Self:
        return type(self)(self._rule_set, self._groups, self._limits, self._explain, names)

    def _take(self, rows: Ints) -> Self:
        return self._with(self._rule_set.take(rows, self._limits.unbounded()))

    def _column(self, name: str) -> NDArray[Any]:
        rules = self._rule_set
        if name in rules.measure_names:
            return rules.measures[name]
        if name in self._groups.names:
            values: NDArray[Any] = self._groups.values[name].take(rules.group_of_rule).to_numpy()
            return values
        return rules.ids if name == "ruleid" else super()._column(name)

    def _as_arrow(self, as_views: bool = False) -> pa.Table:
        sides, budget = self._shown.sides, self._limits.unbounded()
        lists, chosen = sides.sides_as_given, [sides.pre, sides.post]
        if (integers := self._integers()) is None:
            pre, post = results.text_lists(sides.labels, lists, chosen, budget, as_views)
        else:
            pre, post = results.integer_lists(integers, lists, chosen, budget)
        table, place = self._without_sides(), len(self._groups.names) + 1
        return table.add_column(place, "pre", pre).add_column(place + 1, "post", post)

    def _as_pandas(self) -> "pd.DataFrame":
        # Many rules have the same side, so each side's tuple is built once and shared.
        sides, integers = self._shown.sides, self._integers()
        values = arrow.texts(sides.labels).to_numpy(False) if integers is None else integers
        lists = sides.sides_as_given
        tuples = items.tuples(values.astype(object)[lists.items], lists.starts)
        as_tuples = {"pre": tuples.take(sides.pre), "post": tuples.take(sides.post)}
        return pandas_frame(self.columns, self._without_sides(), as_tuples)

    def _integers(self) -> NDArray[np.int64] | None:
        """Return each item label as an integer, or None if the items are shown as text."""
        record = self._shown.record
        return items.as_integers(self._shown.labels) if record.has_integer_items else None

    def _without_sides(self) -> pa.Table:
        rules = self._rule_set
        measures = {name: results.numbers(values) for name, values in rules.measures.items()}
        table = pa.table({"ruleid": rules.ids, **measures})
        if customers := rules.customers:
            rows = pa.array(customers.indexes, mask=customers.indexes < 0)
            table = table.append_column(CUSTOMER, arrow.texts(customers.strings).take(rows))
        if not self._groups.names:
            return table
        return results.led_by(self._groups.values, rules.group_of_rule, table)

    def _parquet_metadata(self) -> dict[str, str]:
        from pg_assoc.python import rules_file

        return rules_file.metadata(self._rule_set, self._names, self._limits.unbounded())

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        return (self[first : first + rows].to_arrow() for first in range(0, len(self) or 1, rows))
