"""The items of an input: their codes, labels and ancestors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pg_assoc.core.arrays import Coder, Ints, Lists, Mask, Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.taxonomy import Taxonomy

# The arrays by item that NumPy makes along the way.
_WORKING_BYTES_PER_ITEM = 48
# Every item is held, frequent or not, so a higher support would not help.
FEWER_ITEMS = "Read fewer distinct items, groups or taxonomy rows"


@dataclass(frozen=True)
class Catalog:
    """Codes follow the byte order of the labels, so they do not depend on the order of rows.

    `aliases` maps any other spelling of an item to its label. `codes` lists, for each string
    seen in the input, the codes that it puts in a basket: its own, then its ancestors'.
    """

    labels: Strings
    codes: Lists
    aliases: Mapping[str, str]
    ancestors: Lists | None

    @classmethod
    def of(
        cls,
        seen: Strings,
        budget: Budget,
        aliases: Mapping[str, str] | None = None,
        taxonomy: Sequence[tuple[str, str | None]] | None = None,
    ) -> Self:
        aliases = aliases or {}
        budget.charge(_WORKING_BYTES_PER_ITEM * len(seen))
        if not aliases and taxonomy is None:
            order = seen.byte_order(budget)
            codes = np.empty_like(order)
            codes[order] = np.arange(len(order), dtype=np.int32)
            return cls(seen.take(order, budget), Lists.of_singles(codes), aliases, None)

        budget.charge(3 * len(seen.data) + 300 * len(seen))
        items = [aliases.get(text, text) for text in seen.texts(budget)]
        tree = Taxonomy(taxonomy or (), aliases, set(items), budget)
        names = Strings.of(budget.each(tree.ancestors))
        labels = names.take(names.byte_order(budget), budget)
        code = {label: number for number, label in enumerate(labels.texts(budget))}
        above = [sorted(map(code.__getitem__, tree.ancestors[name])) for name in budget.each(code)]
        lists = [[code[item], *above[code[item]]] for item in budget.each(items)]
        return cls(labels, Lists.of(lists), aliases, Lists.of(above) if taxonomy else None)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def most_codes(self) -> int:
        """The most items that one row puts in its basket."""
        return int(self.codes.lengths.max(initial=1))

    def find(self, names: Sequence[str], budget: Budget) -> Ints:
        """The code of each name, or -1."""
        coder = Coder(budget)
        coder.encode(self.labels)
        codes = coder.encode(Strings.of(self.aliases.get(n, n) for n in budget.each(names)))
        codes[codes >= len(self)] = -1
        return codes

    def mask(self, names: Sequence[str], budget: Budget) -> tuple[Mask, list[str]]:
        """Which items are named, and the names that are no item."""
        codes = self.find(names, budget)
        named = np.zeros(len(self), np.bool_)
        named[codes[codes >= 0]] = True
        return named, [names[index] for index in np.flatnonzero(codes < 0).tolist()]
