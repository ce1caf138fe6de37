"""This module restates a caller's mining options in item codes, and plans the search from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets, min_count
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.errors import listed
from pg_assoc.core.itemsets.search import NO_LIMIT, Search
from pg_assoc.core.rules.levels import distinct_items, log_levels
from pg_assoc.core.rules.values import Number, SumBounds
from pg_assoc.core.runtime.arrays import Floats, Ints, Mask
from pg_assoc.core.runtime.budget import Budget

ITEM_OPTIONS = ("lhs_items", "rhs_items", "include_items", "exclude_items")
# A split of an itemset has one bit of a 32-bit mask for each item.
_LONGEST_RULE = 32
_SUMS = "the bounds on item_values"


def names_given(
    options: Mapping[str, Any],
    taxonomy: Iterable[tuple[str, str | None]],
    item_values: Iterable[tuple[str, object]],
) -> Iterator[str]:
    """Yield the name of every item in a call's taxonomy, item values and options.

    The order matters, because the first spelling of a category becomes its label.
    """
    yield from sorted({name for edge in taxonomy for name in edge if name is not None})
    yield from (item for item, _ in item_values)
    for option in (*ITEM_OPTIONS, "targets"):
        if names := options.get(option):
            yield from (name for name in names if name is not None)


@dataclass(frozen=True, eq=False)
class RuleShape:
    """A rule shape holds the conditions that a split of an itemset must meet to be a rule.

    `max_left` and `max_right` limit the sizes of the sides. `roles` has a row of three flags for
    each item, by its rank in the search: the item may be on the left, may be on the right, and
    satisfies `include_items`.
    """

    confidence: float
    max_left: int
    max_right: int
    roles: np.ndarray[Any, np.dtype[np.uint8]]


@dataclass(frozen=True, eq=False)
class Question:
    """A question holds the options of one request for itemsets or rules.

    `named` maps each given option that lists items, such as `lhs_items`, to a mask over item codes.
    `sums` holds the bounds on the sums of item values.
    """

    catalog: Catalog
    support: float | None
    min_count: int | None = None
    confidence: float = 1.0
    algorithm: str = "auto"
    max_itemset_size: int = NO_LIMIT
    max_lhs_size: int = NO_LIMIT
    max_rhs_size: int = NO_LIMIT
    min_lift: float = 0.0
    significance: float | None = None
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
        """Build a request for itemsets or rules from a caller's already validated `options`.

        The caller is told of any named item that is not in the data.
        """
        named = {}
        for option in ITEM_OPTIONS:
            if options.get(option) is not None:
                names = [name for name in options[option] if name is not None]
                named[option], unknown = catalog.mask(names, budget)
                if unknown:
                    budget.tell(f"{option}: not in the data: {listed(unknown)}")
        sums = None
        if item_values is not None:
            sums = SumBounds(
                item_values,
                max_left=options["max_lhs_value"],
                min_right=options["min_rhs_value"],
                catalog=catalog,
                budget=budget,
            )
        plain = {name: options[name] for name in _PLAIN if options.get(name) is not None}
        return cls(catalog, options.get("support"), named=named, sums=sums, **plain)

    def least_count(self, baskets: int) -> int:
        """Return the lowest count that meets both `support` and `min_count`.

        `baskets` is the number of baskets that the support is a share of.
        """
        return max(min_count(self.support or 0, baskets), self.min_count or 1)

    def rule_levels(self, baskets: CodedBaskets, longest: int = _LONGEST_RULE) -> Floats | None:
        """Return the log p-value that a rule of each size must reach to be significant.

        Return None if the caller gave no `significance`.
        """
        if self.significance is None:
            return None
        return log_levels(self.significance, distinct_items(baskets), longest)

    def filters(self) -> list[str]:
        """Return the names of the given options that could filter out every rule."""
        names = list(self.named)
        if self.min_lift:
            names.append("min_lift")
        if self.significance:
            names.append("significance")
        if self.sums:
            names.append(_SUMS)
        return names

    def without(self, filters: Sequence[str]) -> Self:
        """Return a copy of these mining options with the named rule filters turned off."""
        return replace(
            self,
            named={option: mask for option, mask in self.named.items() if option not in filters},
            min_lift=0 if "min_lift" in filters else self.min_lift,
            significance=None if "significance" in filters else self.significance,
            sums=None if _SUMS in filters else self.sums,
        )

    def candidates(self, baskets: CodedBaskets, least: int) -> Ints:
        """Return the numbers of the items that are in at least `least` baskets and not excluded."""
        numbers = np.flatnonzero(baskets.counts >= least).astype(np.int32)
        if "exclude_items" in self.named:
            numbers = numbers[~self.named["exclude_items"][baskets.codes_of(numbers)]]
        return numbers

    def for_itemsets(self, baskets: CodedBaskets, least: int) -> Search:
        """Plan the search for the itemsets that the caller wants, at the minimum count `least`."""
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
        """Plan the itemset search for the requested rules, and return it with their shape.

        The shape says which splits of an itemset are rules. Every rule has an item that may be on
        the left, one that may be on the right, and one that satisfies `include_items`. So the
        search requires an item from the rarest of these three roles.
        """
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
        """Return three rows of flags that tell which roles each item of `codes` may play in a rule.

        The rows say whether the item may be on the left, may be on the right, and satisfies
        `include_items`.
        """
        return np.array([self._among(option, codes) for option in ITEM_OPTIONS[:3]])

    def _among(self, option: str, codes: Ints) -> Mask:
        """Return a mask of the `codes` that an option names, or all true if it was not given."""
        return self.named[option][codes] if option in self.named else np.ones(len(codes), np.bool_)


# These fields of a question are copied unchanged from the options of the same name.
_PLAIN = Question.__dataclass_fields__.keys() - {"catalog", "support", "named", "sums"}
