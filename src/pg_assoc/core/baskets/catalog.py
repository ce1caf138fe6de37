"""This module holds the catalog of an input's items: their codes, labels and ancestors."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pg_assoc.core.baskets.taxonomy import Taxonomy
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, Mask, Strings
from pg_assoc.core.runtime.budget import Budget

# This covers the temporary arrays that NumPy makes while the catalog is built.
_WORKING_BYTES_PER_ITEM = 48
# One binary search costs as much as hashing this many labels.
_WORTH_A_HASH_TABLE = 500
# Every item is held in memory, frequent or not, so this hint does not suggest a higher support.
FEWER_ITEMS = "Read fewer distinct items, groups or taxonomy rows"


@dataclass(frozen=True, eq=False)
class Items:
    """The distinct items of an input, according to the host's rules for which values are equal.

    `of_value` gives the item of each distinct value that was read. It may be None if every value is
    its own item. `aliases` maps a name that the caller gave to the item's label, where the two are
    spelled differently.
    """

    labels: Strings
    of_value: Ints | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)

    def merged(self, aliases: Mapping[str, str], budget: Budget) -> "Items":
        """Return these items with each label replaced by its alias, and equal labels merged.

        `aliases` may treat labels as equal that were distinct when the items were read, so it may
        map some of the labels to others.
        """
        coder = Coder(budget)
        item_of = coder.encode(Strings.of(aliases.get(t, t) for t in self.labels.each_text(budget)))
        of_value = item_of if self.of_value is None else item_of[self.of_value]
        return Items(coder.finish(), of_value, aliases)


@dataclass(frozen=True, eq=False)
class Customers:
    """This table gives each of an input's customers a code, in the byte order of their labels.

    `codes` has the code of each value that was read. `aliases` maps other spellings to labels.
    `id_labels` turns baskets' keys into their ids, for a message.
    """

    labels: Strings
    codes: Ints
    aliases: Mapping[str, str]
    id_labels: Callable[[Strings], Strings]

    @classmethod
    def of(cls, found: Items, id_labels: Callable[[Strings], Strings], budget: Budget) -> Self:
        catalog = Catalog.of(found, budget)
        return cls(catalog.labels, catalog.codes.items, catalog.aliases, id_labels)

    def two_in_one_basket(self, key: Strings, codes: list[int], budget: Budget) -> BadArgument:
        """Return the error for the basket with this key, whose rows name two customers."""
        return BadArgument(
            f'customer_col: basket "{self.id_labels(key)[0]}" has two customers,'
            f" {listed([self.labels[code] for code in codes])}",
            f"If each customer numbers their own baskets, name both columns in"
            f" {budget.term('tid_col')}.",
        )


@dataclass(frozen=True, eq=False)
class Catalog:
    """The table of an input's items, which gives each label an integer code.

    Codes follow the byte order of the labels, so they do not depend on the order of the rows. For
    each value that was read, `codes` lists the codes that the value puts in a basket: first its
    own, then those of its ancestors. `categories` marks the items that are parents in the taxonomy.

    If there are `customers`, each basket holds its customer as if that were one more item. The
    customers' codes then follow on from those of the items.
    """

    labels: Strings
    codes: Lists
    aliases: Mapping[str, str]
    ancestors: Lists | None = None
    categories: Mask | None = None
    customers: Customers | None = None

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

    @property
    def width(self) -> int:
        """The number of codes that a basket may hold: those of the items and of any customers."""
        return len(self) + (len(self.customers.labels) if self.customers else 0)

    def without_ancestors(self) -> Self:
        """Return a catalog in which each value puts only its own code in a basket.

        The categories keep their codes.
        """
        return replace(self, codes=Lists.of_singles(self.codes.items[self.codes.starts[:-1]]))

    @property
    def most_codes(self) -> int:
        """Return the largest number of item codes that one row puts in its basket."""
        return int(self.codes.lengths.max(initial=1))

    def find(self, names: Sequence[str], budget: Budget) -> Ints:
        """Return the item code of each name, or -1 for a name that is not an item."""
        labels = Strings.of(self.aliases.get(name, name) for name in budget.each(names))
        # Every group looks up the items that the options name, so finding a few names must not
        # take a pass over all the labels.
        if len(names) * _WORTH_A_HASH_TABLE < len(self):
            return np.array([self._code_of(each) for each in labels.each_text(budget)], np.int32)
        codes = self.labels.places_of(labels, budget)
        codes[codes >= len(self)] = -1
        return codes

    def _code_of(self, label: str) -> int:
        """Find a label's code by binary search, or return -1 if the label is missing.

        The search can compare Python strings, because UTF-8 text has the same order by bytes as by
        characters.
        """
        code = bisect_left(range(len(self)), label, key=self.labels.__getitem__)
        return code if code < len(self) and self.labels[code] == label else -1

    def mask(self, names: Sequence[str], budget: Budget) -> tuple[Mask, list[str]]:
        """Return a mask of the items that `names` lists, and the names that match no item."""
        codes = self.find(names, budget)
        named = np.zeros(len(self), np.bool_)
        named[codes[codes >= 0]] = True
        return named, [names[index] for index in np.flatnonzero(codes < 0).tolist()]
