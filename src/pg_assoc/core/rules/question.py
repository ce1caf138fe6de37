"""A caller's options in terms of item codes, and what they mean for the search."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets, min_count
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.errors import listed
from pg_assoc.core.itemsets.search import NO_LIMIT, Search
from pg_assoc.core.rules.values import Number, SumBounds
from pg_assoc.core.runtime.arrays import Ints, Mask
from pg_assoc.core.runtime.budget import Budget

ITEM_OPTIONS = ("lhs_items", "rhs_items", "include_items", "exclude_items")
_SUMS = "the bounds on item_values"


def names_given(
    options: Mapping[str, Any],
    taxonomy: Iterable[tuple[str, str | None]],
    item_values: Iterable[tuple[str, object]],
) -> Iterator[str]:
    """Every item that a call names. Of a category's spellings, the first becomes its label."""
    yield from sorted({name for edge in taxonomy for name in edge if name is not None})
    yield from (item for item, _ in item_values)
    for option in (*ITEM_OPTIONS, "targets"):
        yield from (name for name in options.get(option) or () if name is not None)


@dataclass(frozen=True, eq=False)
class RuleShape:
    """What makes a rule of an itemset. `roles` has a row for each rank: left, right, included."""

    confidence: float
    max_left: int
    max_right: int
    roles: np.ndarray[Any, np.dtype[np.uint8]]


@dataclass(frozen=True, eq=False)
class Question:
    catalog: Catalog
    support: float | None
    min_count: int | None = None
    confidence: float = 1.0
    algorithm: str = "auto"
    max_itemset_size: int = NO_LIMIT
    max_lhs_size: int = NO_LIMIT
    max_rhs_size: int = NO_LIMIT
    min_lift: float = 0.0
    non_redundant: bool = False
    top_k: int | None = None
    order_by: str = "leverage"
    kind: str = "frequent"
    named: Mapping[str, Mask] = field(default_factory=dict)
    sums: SumBounds | None = None

    @classmethod
    def of(
        cls,
        options: Mapping[str, Any],
        catalog: Catalog,
        budget: Budget,
        item_values: Sequence[tuple[str, Number | None]] | None = None,
    ) -> Self:
        """`options` are checked already."""
        named = {}
        for option in ITEM_OPTIONS:
            if options.get(option) is not None:
                names = [name for name in options[option] if name is not None]
                named[option], unknown = catalog.mask(names, budget)
                if unknown:
                    budget.tell(f"{option}: not in the data: {listed(unknown)}")
        sums = None
        if item_values is not None:
            bounds = options["max_lhs_value"], options["min_rhs_value"]
            sums = SumBounds(item_values, *bounds, catalog, budget)
        plain = {name: options[name] for name in _PLAIN if options.get(name) is not None}
        return cls(catalog, options.get("support"), named=named, sums=sums, **plain)

    def least_count(self, baskets: int) -> int:
        """What `support` and `min_count` together ask of an itemset, among so many baskets."""
        return max(min_count(self.support or 0, baskets), self.min_count or 1)

    def filters(self) -> list[str]:
        """The options given that could remove every rule."""
        return [*self.named, *["min_lift"] * bool(self.min_lift), *[_SUMS] * bool(self.sums)]

    def without(self, filters: Sequence[str]) -> Self:
        return replace(
            self,
            named={option: mask for option, mask in self.named.items() if option not in filters},
            min_lift=0 if "min_lift" in filters else self.min_lift,
            sums=None if _SUMS in filters else self.sums,
        )

    def candidates(self, baskets: CodedBaskets, least: int) -> Ints:
        """The numbers of the frequent items that are not excluded."""
        numbers = np.flatnonzero(baskets.counts >= least).astype(np.int32)
        if "exclude_items" in self.named:
            numbers = numbers[~self.named["exclude_items"][baskets.codes_of(numbers)]]
        return numbers

    def for_itemsets(self, baskets: CodedBaskets, least: int) -> Search:
        numbers = self.candidates(baskets, least)
        required = self._among("include_items", baskets.codes_of(numbers))
        return Search.of(
            baskets,
            least,
            numbers,
            self.max_itemset_size,
            required,
            ancestors=self.catalog.ancestors,
        )

    def for_rules(self, baskets: CodedBaskets, least: int) -> tuple[Search, RuleShape]:
        """A rule has an item in each of three roles, so the search starts from the rarest role."""
        numbers = self.candidates(baskets, least)
        codes = baskets.codes_of(numbers)
        max_size = min(self.max_itemset_size, self.max_lhs_size + self.max_rhs_size)
        max_left = min(self.max_lhs_size, max_size - 1)
        max_right = min(self.max_rhs_size, max_size - 1)
        roles = self.roles(codes)
        if self.sums:
            roles[:2] &= self.sums.possible_sides(codes, max_left, max_right)
        usable = roles[0] | roles[1]
        numbers, roles = numbers[usable], roles[:, usable]
        rarest = int((roles @ baskets.counts[numbers]).argmin())
        # An item that cannot be on one side is on the other, which has a size limit.
        max_free = (max_right, max_left, NO_LIMIT)[rarest]
        search = Search.of(
            baskets, least, numbers, max_size, roles[rarest], max_free, self.catalog.ancestors
        )
        by_rank = np.empty((len(numbers), 3), np.uint8)
        by_rank[search.rank_of[numbers]] = roles.T
        return search, RuleShape(self.confidence, max_left, max_right, by_rank)

    def roles(self, codes: Ints) -> Mask:
        """Three rows: whether each item may be on the left, on the right, and is included."""
        return np.array([self._among(option, codes) for option in ITEM_OPTIONS[:3]])

    def _among(self, option: str, codes: Ints) -> Mask:
        return self.named[option][codes] if option in self.named else np.ones(len(codes), np.bool_)


_PLAIN = Question.__dataclass_fields__.keys() - {"catalog", "support", "named", "sums"}
