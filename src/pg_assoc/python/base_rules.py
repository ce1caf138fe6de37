"""Rules as a table of rows: their columns, their items' names, and their way into other tables."""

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
from pg_assoc.workflows.rules import RuleSet

if TYPE_CHECKING:
    import pandas as pd

_SIDES = ("pre", "post")


class BaseRules(Result):
    """A result that holds a `RuleSet`, and spells out its items only when they are asked for.

    `names` has what to show in place of some labels.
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
        self._rule_set, self._groups, self._limits = rule_set, groups, limits
        self._explain, self._names = explain or explainer(), names

    def __len__(self) -> int:
        return len(self._rule_set)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the baskets, any connection, and the command's own kind of limits."""
        limits = Limits(*(getattr(self._limits, name) for name in Limits.__match_args__))
        return type(self), (self._compact, self._groups, limits, None, self._names)

    @cached_property
    def _compact(self) -> RuleSet:
        return self._rule_set.compact(self._limits.unbounded())

    @cached_property
    def _shown(self) -> RuleSet:
        """The rules, with any names in place of their labels."""
        if self._names is None:
            return self._rule_set
        return self._rule_set.renamed(self._names, self._limits.unbounded())

    def _with(self, rule_set: RuleSet) -> Self:
        return type(self)(rule_set, self._groups, self._limits, self._explain, self._names)

    def _labels_of(self, given: list[str]) -> list[str]:
        """Return the labels of some items, which a caller may have given by the names shown."""
        if not self._names:
            return given
        label_of = {name: label for label, name in self._names.items()}
        return [each if each in self._names else label_of.get(each, each) for each in given]

    def _result(self, function: Function, batches: Iterable[Batch]) -> Result:
        """Return a workflow's batches as a result whose items are shown as these rules' are."""
        are_integers = self._rule_set.record.has_integer_items
        table = results.TableMaker(function, self._limits.unbounded(), are_integers)(batches)
        result = Result(table, function.item_columns)
        return result if self._names is None else result._with_names(self._names)

    def _column_names(self) -> list[str]:
        return [*self._groups.names, "ruleid", *_SIDES, *self._rule_set.measure_names]

    def _labels(self) -> set[str]:
        return set(self._rule_set.labels.each_text(self._limits.unbounded()))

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
        # Many rules share a side, and so one tuple.
        sides, integers = self._shown.sides, self._integers()
        values = arrow.texts(sides.labels).to_numpy(False) if integers is None else integers
        lists = sides.sides_as_given
        tuples = items.tuples(values.astype(object)[lists.items], lists.starts)
        as_tuples = {"pre": tuples.take(sides.pre), "post": tuples.take(sides.post)}
        return pandas_frame(self.columns, self._without_sides(), as_tuples)

    def _integers(self) -> NDArray[np.int64] | None:
        """Return the integer that each label stands for, unless the items are shown as text."""
        record = self._shown.record
        return items.as_integers(self._shown.labels) if record.has_integer_items else None

    def _without_sides(self) -> pa.Table:
        rules = self._rule_set
        measures = {name: results.numbers(values) for name, values in rules.measures.items()}
        table = pa.table({"ruleid": rules.ids, **measures})
        if not self._groups.names:
            return table
        return results.led_by(self._groups.values, rules.group_of_rule, table)

    def _parquet_metadata(self) -> dict[str, str]:
        from pg_assoc.python import rules_file

        return rules_file.metadata(self._rule_set, self._names, self._limits.unbounded())

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        return (self[first : first + rows].to_arrow() for first in range(0, len(self) or 1, rows))
