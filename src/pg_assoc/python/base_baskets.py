"""This module holds the base class of `Baskets`, which checks a question and runs its workflow.

The base class is separate to avoid an import circle: the methods of `Baskets` return `Rules`, and
the methods of `Rules` take baskets.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from pg_assoc.core.baskets.details import DETAIL_OPTIONS
from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.dates import asking_for_a_format
from pg_assoc.frames import items, results
from pg_assoc.frames.tally import Reading
from pg_assoc.python import arguments
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.item_names import ItemNames, names_in
from pg_assoc.python.limits import Limits
from pg_assoc.python.result import Result
from pg_assoc.report.wording import counted
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.groups import OneGroup, Outcome, for_each_group, require_own_names
from pg_assoc.workflows.kept import KeptInput, KeptSource
from pg_assoc.workflows.options import SIDE_COLUMNS
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.source import Input, Options, Pairs, Source

# read_relation(option, name, budget) reads a taxonomy or item values from a table or view.
# It returns the pairs, the relation's name, and the OIDs of the relations that it read.
ReadRelation = Callable[[str, str, Budget], tuple[Pairs, str, list[int]]]
Workflow = Callable[[Source, Options, Budget], Iterable[Batch]]


class Asked(NamedTuple):
    """An `Asked` is a checked call of a `Baskets` method, with all that is needed to run it.

    Its `record` describes the baskets, and also names any tables or views that the options refer
    to. `names` maps item labels to the names that the result shows, if the baskets have names.
    """

    function: Function
    options: dict[str, Any]
    record: Record
    limits: Limits
    budget: Budget
    names: Mapping[str, str] | None


class BaseBaskets:
    """This base class of `Baskets` holds the rows that were read, and runs workflows on them.

    The methods of `Rules` take their baskets as this type.

    `_reading` counts what was read. `_names` is set if results show the items by name. `_taxonomy`
    is for any question that takes one and is given none: its pairs, or the name of a relation.
    """

    def __init__(
        self,
        kept: KeptInput,
        record: Record,
        groups: GroupTable,
        limits: Limits,
        reading: Reading,
        read_relation: ReadRelation | None = None,
    ) -> None:
        self._kept = kept
        self._record = record
        self._groups = groups
        self._limits = limits
        self._reading = reading
        self._read_relation = read_relation
        self._names: ItemNames | None = None
        self._taxonomy: Pairs | str | None = None

    def __repr__(self) -> str:
        groups = f" in {len(self._kept.group_values):,} groups" if self._groups.names else ""
        return f"<baskets of {len(self._kept.items.labels):,} items{groups}>"

    def __reduce__(self) -> str:
        raise TypeError("Baskets cannot be pickled, but their results can")

    def _labels(self) -> set[str]:
        """Return the labels of the items that were read."""
        return set(self._kept.items.labels.each_text(self._limits.unbounded()))

    def _named(self, names: Any, column: Any = None) -> Self:
        """Return the same baskets with other item names, or with none if `names` is None.

        `names` is a mapping, a frame or a file. `column` picks the names among several columns.
        """
        named = copy(self)
        named._names = None
        if names is not None:
            labels = self._labels()
            named._names = ItemNames(names_in(names, column, labels, self._limits.budget()), labels)
        return named

    def __copy__(self) -> Self:
        # Python's own way to copy goes through `__reduce__`, which refuses.
        same = object.__new__(type(self))
        vars(same).update(vars(self))
        return same

    def _asked(self, function: Function, given: dict[str, Any]) -> Asked:
        """Check a method's options, and read any table of parents or item values that they name."""
        require_own_names(self._groups.names, function.columns)
        limits, record = self._limits.taken_from(given), self._record
        budget = limits.budget()
        if "taxonomy" in function.arguments and given.get("taxonomy") is None:
            given["taxonomy"] = self._taxonomy
        for option in SIDE_COLUMNS:
            if self._read_relation and isinstance(given.get(option), str):
                given[option], name, oids = self._read_relation(option, given[option], budget)
                record = replace(
                    record,
                    arguments={**record.arguments, option: name},
                    relations=(*record.relations, *oids),
                )
        options = arguments.checked(function, given)
        if record.has_integer_items and (taxonomy := options.get("taxonomy")):
            are_integers = items.as_integers(Strings.of(categories_of(taxonomy))) is not None
            record = replace(record, has_integer_items=are_integers)
        if (names := self._names) is None:
            return Asked(function, options, record, limits, budget, None)
        if taxonomy := options.get("taxonomy"):
            names = names.with_categories(categories_of(taxonomy))
        for option in (*ITEM_OPTIONS, "targets"):
            if options.get(option):
                options[option] = names.labels_of(options[option])
        return Asked(function, options, record, limits, budget, names.shown)

    def _answer(
        self, asked: Asked, run: Workflow, read_input: Callable[[Source], Input] | None = None
    ) -> Result:
        """Run a workflow on each group, and return one result with the group columns first."""
        details, function = self._kept.details, asked.function
        to_table = results.TableMaker(
            function,
            asked.limits.unbounded(),
            asked.record.has_integer_items,
            scale=details.amounts.scale if details and details.amounts else 0,
        )
        with asking_for_a_format(asked.budget) if self._reading.path else nullcontext():
            tables = self._of_each_group(asked, run, to_table, read_input)
        numbers = np.array([number for number, _ in tables], np.int32)
        group_of_row = np.repeat(numbers, [len(table) for _, table in tables])
        whole = pa.concat_tables([to_table([]), *(table for _, table in tables)])
        table = results.led_by(self._groups.values, group_of_row, whole)
        result = Result(table, function.item_columns)
        return result if asked.names is None else result._with_names(asked.names)

    def _of_each_group(
        self,
        asked: Asked,
        run: Workflow,
        keep: Callable[[Iterable[Batch]], Outcome],
        read_input: Callable[[Source], Input] | None = None,
    ) -> list[tuple[int, Outcome]]:
        """Run a workflow on each group, and return a (group number, outcome) pair for each.

        The outcome is what `keep` returns for the group's batches of result rows. Pass `read_input`
        for a workflow that has its own way to read its source.
        """
        kept = self._by_customer(asked.budget) if is_of_sequences(asked.function) else self._kept
        source = KeptSource(kept, asked.options, asked.budget)
        answer = partial(_kept_answer, asked, run, keep)
        if not self._groups.names:
            return [(0, answer(source))]
        read = read_input(source) if read_input else source.read()
        detail = next((name for name in DETAIL_OPTIONS if name in asked.function.arguments), None)
        return for_each_group(read, lambda _, group: answer(OneGroup(source, group)), detail)

    def _by_customer(self, budget: Budget) -> KeptInput:
        """Return the input with its rows regrouped into one sequence for each customer.

        An input that lacks customers or times is returned as it was read.
        """
        if (sequences := self._kept.sequences(budget)) is None:
            return self._kept
        if sequences.rows_left_out:
            budget.tell(
                f"left out of the sequences: {counted(sequences.rows_left_out, 'row')}"
                f" of {counted(sequences.baskets_left_out, 'basket')} with no customer"
            )
        return replace(self._kept, details=sequences.details)


def is_of_sequences(function: Function) -> bool:
    """Return whether a function is about sequences, and not about single baskets."""
    return "sid_col" in function.arguments


def _kept_answer(
    asked: Asked, run: Workflow, keep: Callable[[Iterable[Batch]], Outcome], source: Source
) -> Outcome:
    return keep(run(source, asked.options, asked.budget))


def require_baskets(given: object) -> BaseBaskets:
    """Return the argument if it is a `Baskets` object, and raise BadArgument otherwise."""
    if not isinstance(given, BaseBaskets):
        raise BadArgument(
            f"expected Baskets, got {type(given).__name__}",
            "Read them first, with pg_assoc.baskets, pg_assoc.read or db.baskets.",
        )
    return given
