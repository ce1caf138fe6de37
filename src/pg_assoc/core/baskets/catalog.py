"""The items of an input: their codes, labels and ancestors."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pg_assoc.core.baskets.taxonomy import Taxonomy
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, Mask, Strings
from pg_assoc.core.runtime.budget import Budget

# The arrays by item that NumPy makes along the way.
_WORKING_BYTES_PER_ITEM = 48
# A search by halves costs as much as hashing this many labels.
_WORTH_A_HASH_TABLE = 500
# Every item is held, frequent or not, so a higher support would not help.
FEWER_ITEMS = "Read fewer distinct items, groups or taxonomy rows"


@dataclass(frozen=True, eq=False)
class Items:
    """The distinct items of an input, as its host tells them apart.

    `of_value` has the item of each value that was read, where some values are one item. `aliases`
    maps the names that a caller gave, where they are another spelling, to a label.
    """

    labels: Strings
    of_value: Ints | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)

    def merged(self, aliases: Mapping[str, str], budget: Budget) -> "Items":
        """Under a wider equality, whose `aliases` also map some of the labels to others."""
        coder = Coder(budget)
        item_of = coder.encode(Strings.of(aliases.get(t, t) for t in self.labels.each_text(budget)))
        of_value = item_of if self.of_value is None else item_of[self.of_value]
        return Items(coder.finish(), of_value, aliases)


@dataclass(frozen=True, eq=False)
class Catalog:
    """Codes follow the byte order of the labels, so they do not depend on the order of rows.

    `codes` lists, for each value that was read, the codes that it puts in a basket: its own, then
    its ancestors'. `categories` marks the parents of the taxonomy.
    """

    labels: Strings
    codes: Lists
    aliases: Mapping[str, str]
    ancestors: Lists | None = None
    categories: Mask | None = None

    @classmethod
    def of(
        cls, items: Items, budget: Budget, taxonomy: Sequence[tuple[str, str | None]] | None = None
    ) -> Self:
        budget.charge(_WORKING_BYTES_PER_ITEM * len(items.labels))
        if taxonomy:
            catalog = cls._with_ancestors(items, taxonomy, budget)
        else:
            order = items.labels.byte_order(budget)
            codes = np.empty_like(order)
            codes[order] = np.arange(len(order), dtype=np.int32)
            catalog = cls(items.labels.take(order, budget), Lists.of_singles(codes), items.aliases)
        if items.of_value is None:
            return catalog
        return replace(catalog, codes=catalog.codes.take(items.of_value))

    @classmethod
    def _with_ancestors(
        cls, items: Items, taxonomy: Sequence[tuple[str, str | None]], budget: Budget
    ) -> Self:
        budget.charge(3 * len(items.labels.data) + 300 * len(items.labels))
        seen = items.labels.texts(budget)
        tree = Taxonomy(taxonomy, items.aliases, set(seen), budget)
        names = Strings.of(budget.each(tree.ancestors))
        labels = names.take(names.byte_order(budget), budget)
        code = {label: number for number, label in enumerate(labels.texts(budget))}
        above = [sorted(map(code.__getitem__, tree.ancestors[name])) for name in budget.each(code)]
        lists = [[code[item], *above[code[item]]] for item in budget.each(seen)]
        categories = np.fromiter(map(tree.categories.__contains__, code), np.bool_, len(code))
        return cls(labels, Lists.of(lists), items.aliases, Lists.of(above), categories)

    def __len__(self) -> int:
        return len(self.labels)

    def without_ancestors(self) -> Self:
        """Each value puts only its own code in a basket. The categories keep their codes."""
        return replace(self, codes=Lists.of_singles(self.codes.items[self.codes.starts[:-1]]))

    @property
    def most_codes(self) -> int:
        """The most items that one row puts in its basket."""
        return int(self.codes.lengths.max(initial=1))

    def find(self, names: Sequence[str], budget: Budget) -> Ints:
        """The code of each name, or -1."""
        labels = Strings.of(self.aliases.get(name, name) for name in budget.each(names))
        # Each group looks its options' items up, which must not take a pass over all the labels.
        if len(names) * _WORTH_A_HASH_TABLE < len(self):
            return np.array([self._code_of(each) for each in labels.each_text(budget)], np.int32)
        codes = self.labels.places_of(labels, budget)
        codes[codes >= len(self)] = -1
        return codes

    def _code_of(self, label: str) -> int:
        """Search by halves. Text in UTF-8 has the same order by bytes as by characters."""
        code = bisect_left(range(len(self)), label, key=self.labels.__getitem__)
        return code if code < len(self) and self.labels[code] == label else -1

    def mask(self, names: Sequence[str], budget: Budget) -> tuple[Mask, list[str]]:
        """Which items are named, and the names that are no item."""
        codes = self.find(names, budget)
        named = np.zeros(len(self), np.bool_)
        named[codes[codes >= 0]] = True
        return named, [names[index] for index in np.flatnonzero(codes < 0).tolist()]
