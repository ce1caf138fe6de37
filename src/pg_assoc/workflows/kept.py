"""This module keeps an input that was read once, so that it can answer many questions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Protocol

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.baskets.catalog import FEWER_ITEMS, Catalog, Customers, Items
from pg_assoc.core.baskets.customer_sequences import CustomerSequences
from pg_assoc.core.baskets.details import MUST_FIT, Details
from pg_assoc.core.baskets.loading import Rows
from pg_assoc.core.miners.algorithms import LEAST_PARTS
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.record import ItemType
from pg_assoc.workflows.source import Group, Input, Options, Source


class Keys(Protocol):
    """This protocol interprets ids, times and group values, whose types only the host knows.

    Each method does the job of the `Source` method with the same name.
    """

    def id_labels(self, keys: Strings, budget: Budget) -> Strings: ...

    def seconds_of(self, interval: str, budget: Budget) -> Fraction | None: ...

    def group_labels(self, values: Sequence[str | None], budget: Budget) -> Sequence[str | None]:
        return values

    def group_ranks(self, groups: Sequence[Group], budget: Budget) -> list[int] | None:
        """Return a number for each group, which equal groups share.

        Return None if groups are equal exactly when their text is equal.
        """


@dataclass(eq=False)
class KeptInput:
    """A kept input holds rows and items that were read once, for use by later questions.

    `size` is the memory that it holds, in bytes. That counts against each question's memory limit.
    """

    rows: Rows
    items: Items
    item_type: ItemType
    keys: Keys
    group_cols: Sequence[str]
    group_of: Ints
    group_values: Sequence[Group]
    size: int
    details: Details | None = None
    customers: tuple[Items, ItemType] | None = None
    # A question with no taxonomy caches its catalog and its baskets here, for the next question.
    # The key of `baskets` says whether the groups were pooled.
    catalog: Catalog | None = None
    baskets: dict[bool, list[tuple[int, CodedBaskets]]] = field(default_factory=dict)

    def sequences(self, budget: Budget) -> CustomerSequences | None:
        """Return the rows by customer, or None unless they have both customers and times."""
        details = self.details
        if not (self.customers and details and details.timeline and len(details.owners)):
            return None
        with budget.step("reading", MUST_FIT):
            id_labels = partial(self.keys.id_labels, budget=budget)
            customers = Customers.of(self.customers[0], id_labels, budget)
            return CustomerSequences.of(details, customers, self.group_of, budget)


class KeptSource(Source):
    """This source supplies the baskets of a kept input to one question.

    Any taxonomy and item values in the question's `options` must be lists of pairs. If `is_pooled`
    is true, the baskets of all groups form one group.

    `mined_as` is the item type of the rules that will be applied. For example, rules that were
    mined from citext also ignore letter case on an input of plain text.
    """

    def __init__(
        self,
        kept: KeptInput,
        options: Options,
        budget: Budget,
        is_pooled: bool = False,
        mined_as: ItemType | None = None,
    ) -> None:
        self._kept, self._options, self._budget = kept, options, budget
        self._is_pooled, self.group_cols = is_pooled, kept.group_cols
        self._wider_type: ItemType | None = None
        if mined_as and not mined_as.has_one_spelling and kept.item_type.has_one_spelling:
            self._wider_type = mined_as

    def read(
        self,
        named: Iterable[str] = (),
        with_ids: bool = False,
        with_ancestors: bool = True,
        customers: Iterable[str] | None = None,
    ) -> Input:
        kept, options, budget = self._kept, self._options, self._budget
        taxonomy, item_values = options.get("taxonomy"), options.get("item_values")
        least_parts = LEAST_PARTS.get(options.get("algorithm", ""), 0)
        hierarchy = taxonomy if with_ancestors else None
        is_plain = not (hierarchy or self._wider_type)
        with budget.step("reading", FEWER_ITEMS):
            budget.charge(kept.size)
            items = self._items(
                chain(names_given(options, taxonomy or (), item_values or ()), named)
            )
            if is_plain:
                kept.catalog = kept.catalog or Catalog.of(kept.items, budget)
                catalog = replace(kept.catalog, aliases=items.aliases)
            else:
                catalog = Catalog.of(items, budget, hierarchy)
            if customers is not None and kept.customers:
                found, type = kept.customers
                found = replace(found, aliases=type.aliases(found.labels, customers, budget))
                catalog = replace(catalog, customers=Customers.of(found, self.id_labels, budget))
            rows = kept.rows.again(budget, least_parts, self._is_pooled)
        is_usual = is_plain and not catalog.customers
        by_group = _Remembered(rows, kept.baskets, self._is_pooled) if is_usual else rows
        groups = [()] if self._is_pooled else kept.group_values
        return Input(
            rows if with_ids else by_group,
            catalog,
            budget,
            taxonomy,
            item_values,
            kept.group_of,
            groups,
            kept.details,
        )

    def seconds_of(self, interval: str) -> Fraction | None:
        return self._kept.keys.seconds_of(interval, self._budget)

    def id_labels(self, keys: Strings) -> Strings:
        return self._kept.keys.id_labels(keys, self._budget)

    def group_labels(self, values: Sequence[str | None]) -> Sequence[str | None]:
        return self._kept.keys.group_labels(values, self._budget)

    def group_ranks(self, groups: Sequence[Group]) -> list[int]:
        ranks = None if self._is_pooled else self._kept.keys.group_ranks(groups, self._budget)
        return super().group_ranks(groups) if ranks is None else ranks

    def _items(self, names: Iterable[str]) -> Items:
        """Return the kept items, with aliases that match the given names to their labels.

        If the rules' item type finds several of the labels equal, those items are merged.
        """
        items, budget = self._kept.items, self._budget
        if self._wider_type is None:
            return replace(items, aliases=self._kept.item_type.aliases(items.labels, names, budget))
        least_first = items.labels.take(items.labels.byte_order(budget), budget).each_text(budget)
        return items.merged(
            self._wider_type.aliases(Strings.of([]), chain(least_first, names), budget), budget
        )


class _Remembered:
    """This wrapper caches the baskets of rows that fit in memory, to assemble them only once."""

    def __init__(
        self, rows: Rows, memory: dict[bool, list[tuple[int, CodedBaskets]]], is_pooled: bool
    ) -> None:
        self._rows, self._memory, self._is_pooled = rows, memory, is_pooled

    def groups(self, catalog: Catalog, group_of: Ints) -> Iterator[tuple[int, CodedBaskets]]:
        if self._rows.are_in_memory and self._is_pooled in self._memory:
            yield from self._memory[self._is_pooled]
            return
        made = []
        for each in self._rows.groups(catalog, group_of):
            if self._rows.are_in_memory:
                made.append(each)
            yield each
        if self._rows.are_in_memory:
            self._memory[self._is_pooled] = made
