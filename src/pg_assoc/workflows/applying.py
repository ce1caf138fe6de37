"""This module matches the items and groups of existing rules to those of an input."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.apply.offers import Recommender
from pg_assoc.core.apply.scores import ScoringRecommender
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import (
    Coder,
    Ints,
    Lists,
    Strings,
    order_of,
    starts_of,
)
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.attributes import first_clash
from pg_assoc.workflows.merit import as_summed
from pg_assoc.workflows.results import Texts
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Group, Source, shown

# A few new items or customers are no sign of a mistake.
_FEWEST_TO_TELL = 10


class Application:
    """An application pairs existing rules with the input that they are applied to.

    The constructor reads the input. Each group's rules are ordered by the sort `keys`. The last
    `strata` group columns of the input are ignored when a group is matched to its rules.

    `codes` holds the input's item code for each label of the rules. A label that the input lacks
    gets a code past the end of the catalog. If `with_customers` is true, the baskets also hold
    their customers, for the fitted rules that name one.
    """

    def __init__(
        self,
        given: RuleSet,
        source: Source,
        keys: Sequence[NDArray[Any]],
        budget: Budget,
        with_ids: bool = False,
        strata: int = 0,
        with_customers: bool = False,
    ) -> None:
        self._given, self._source, self._budget = given, source, budget
        customers = None
        if with_customers and given.customers:
            customers = given.customers.strings.each_text(budget)
        self.input = read = source.read(
            given.labels.each_text(budget), with_ids, customers=customers
        )
        given.record.check_taxonomy(read.taxonomy, read.catalog.aliases, budget)
        self.codes = given.sides.codes(read.catalog, budget)
        groups = [*read.group_values, *given.group_values]
        self._columns = source.group_cols[: len(source.group_cols) - strata]
        own = len(self._columns)
        ranks = source.group_ranks([(*group[:own], *[None] * strata) for group in groups])
        self._rank_of = dict(zip(groups, ranks, strict=True))
        rank_of_rule = np.array(ranks[len(read.group_values) :], np.int32)[given.group_of_rule]
        starts = starts_of(np.bincount(rank_of_rule, minlength=len(groups)))
        self._rank_of_rule = rank_of_rule
        self._rules_by_rank = Lists(starts, order_of([rank_of_rule, *keys], budget))

    def rules_of(self, group: Group) -> Ints:
        """Return the positions of the rules that apply to a group, in sorted order."""
        return self._rules_by_rank[self._rank_of[group]]

    def recommender(self, k: int) -> Recommender:
        """Return a recommender that takes each basket's first `k` items from the sorted rules."""
        return Recommender(self._given.sides, *self._slots(), k, self._excluded(()), self._budget)

    def best_recommender(self, k: int, excluded: Sequence[str]) -> Recommender | ScoringRecommender:
        """Return the recommender that suits the rules, which must be sorted `by_merit`."""
        given, budget = self._given, self._budget
        if not given.is_fitted:
            return Recommender(given.sides, *self._slots(), k, self._excluded(excluded), budget)
        rules = as_summed(given, self._rules_by_rank.items, self._rank_of_rule)
        return ScoringRecommender(rules, *self._slots(), k, self._excluded(excluded), budget)

    def _slots(self) -> tuple[Ints, Ints]:
        """Number the items and customers in one way for both the rules and the input's baskets.

        Return two arrays of those numbers: one for the rules' labels and customers, and one for the
        input's codes. Equal items or customers share a number. The last number stands for every
        item or customer that no rule names.
        """
        catalog, named = self.input.catalog, self._given.customers
        known = catalog.customers.labels if catalog.customers else Strings.of([])
        labels = len(self.codes)
        unnamed = labels + (len(named.strings) if named else 0)
        item_slots = np.full(len(catalog) + labels, unnamed, np.int32)
        item_slots[self.codes] = np.arange(labels, dtype=np.int32)
        if not named:
            return item_slots[self.codes], item_slots
        aliases = catalog.customers.aliases if catalog.customers else {}
        codes = known.places_of(named.strings.respelled(aliases, self._budget), self._budget)
        customer_slots = np.full(len(known) + len(codes), unnamed, np.int32)
        customer_slots[codes] = np.arange(labels, unnamed, dtype=np.int32)
        return (
            np.append(item_slots[self.codes], customer_slots[codes]),
            np.append(item_slots[: len(catalog)], customer_slots[: len(known)]),
        )

    def _excluded(self, names: Sequence[str]) -> Ints:
        """Return the places of the rules' labels that equal any of these names."""
        aliases, budget = self.input.catalog.aliases, self._budget
        unwanted = Strings.of({aliases.get(name, name) for name in names if name is not None})
        places = unwanted.places_of(self._given.labels.respelled(aliases, budget), budget)
        return np.flatnonzero(places < len(unwanted)).astype(np.int32)

    def named_baskets(self) -> Iterator[tuple[Texts, Lists, Ints]]:
        """Yield the input's baskets in chunks, as their ids, their items and their group's rules.

        All the baskets of a chunk belong to one group.
        """
        for part in self.input.with_ids():
            assert part.keys is not None
            if self._columns:
                self._require_distinct(part.keys)
            labels, places = self._source.id_labels(part.keys), part.key_places(self._budget)
            for group, baskets in part.groups():
                ids = Texts(labels, places[part.group_starts[group] :][: len(baskets)])
                yield ids, baskets, self.rules_of(self.input.group_values[group])

    def _require_distinct(self, keys: Strings) -> None:
        """Raise if a basket id occurs in more than one group.

        The result has no group columns, so a reader could not tell the two baskets apart.
        """
        codes = Coder(self._budget).encode(keys)
        if len(repeated := np.flatnonzero(codes != np.arange(len(codes), dtype=np.int32))):
            first = keys.take(repeated[:1].astype(np.int32), self._budget)
            option = self._budget.term("tid_col")
            raise BadArgument(
                f'{option}: basket "{self._source.id_labels(first)[0]}" is in more than one group',
                f"Name the group's columns in {option} too.",
            )

    def warn_of_all_lacks(self) -> None:
        """Warn if the input lacks any item or group of the rules, or has different bins.

        The functions that judge rules use this strict check.
        """
        # Fitted rules name nearly every item ever sold, and any other weeks lack many of those.
        is_known = self.codes < len(self.input.catalog)
        if not (self._given.is_fitted and 2 * is_known.sum() >= len(self.input.catalog) > 0):
            self._warn_of_lacking_items(np.arange(len(self.codes), dtype=np.int32), "the rules'")
        self._warn_of_lacking_groups(unless_any_is_met=False)
        self._warn_of_other_bins()

    def warn_of_likely_mistakes(self) -> None:
        """Warn only of those mismatches between the rules and the input that suggest a mistake.

        The functions that answer each basket use this lenient check. Their input may be only a few
        baskets, which normally lack most items and groups.
        """
        if self._given.record.categories is None and not self._given.is_fitted:
            self._warn_of_lacking_items(self._given.sides.left_labels(), "the left sides'")
        if self._given.is_fitted:
            self._warn_of_unknown_items()
            self.warn_of_unused_customers(_FEWEST_TO_TELL)
        self._warn_of_lacking_groups(unless_any_is_met=True)
        self._warn_of_other_bins()

    def _warn_of_unknown_items(self) -> None:
        """Warn if fitted rules know hardly any item of the input.

        The rules would still offer bestsellers, so the result alone would hide the mismatch.
        """
        labels = self.input.catalog.labels
        is_known = np.zeros(len(labels), np.bool_)
        is_known[self.codes[self.codes < len(labels)]] = True
        if len(labels) >= _FEWEST_TO_TELL and _FEWEST_TO_TELL * is_known.sum() < min(
            len(labels), len(self.codes)
        ):
            self._budget.warn(
                f"the rules know only {is_known.sum()} of the data's {len(labels)} items, and not"
                f' "{labels[int(is_known.argmin())]}"',
                "Give the same kind of item as was fitted, or the offers are only bestsellers.",
            )

    def warn_of_unused_customers(self, fewest: int = 1) -> None:
        """Warn if the baskets have at least `fewest` customers, and the rules name none of them."""
        named, customers = self._given.customers, self.input.catalog.customers
        if not (named and customers and len(customers.labels) >= fewest):
            return
        spelled = named.strings.respelled(customers.aliases, self._budget)
        if not (customers.labels.places_of(spelled, self._budget) < len(customers.labels)).any():
            self._budget.warn(
                f'no rule names any customer of these baskets, such as "{customers.labels[0]}"',
                "Fit with the same customer_col, or their habits play no part.",
            )

    def _warn_of_other_bins(self) -> None:
        """Warn if the rules and the data cut an attribute at different points."""
        labels, known, budget = self._given.labels, self.input.catalog.labels, self._budget
        lacking = np.flatnonzero(self.codes >= len(known)).astype(np.int32)
        absent = labels.take(lacking, budget)
        # Only the item of an attribute has this sign, so most rules need no closer look.
        if ord("=") not in absent.data:
            return
        if clash := first_clash(absent.each_text(budget), known.each_text(budget)):
            budget.warn(
                f"the rules and the data have different bins, such as {listed(clash)}",
                "Make the data's items with bins_from, and name what the rules were mined on.",
            )

    def _warn_of_lacking_items(self, labels: Ints, whose: str) -> None:
        lacking = labels[self.codes[labels] >= len(self.input.catalog)].tolist()
        if not lacking:
            return
        examples = listed([self._given.labels[label] for label in lacking[:5]])
        if len(lacking) > 5:
            examples += " ..."
        hint = "Rules with those items hold in no basket."
        if self._given.record.categories is None:
            hint += " If they are categories, pass the taxonomy that the rules were mined with."
        self._budget.warn(
            f"the data lacks {len(lacking)} of {whose} {len(labels)} items: {examples}",
            hint,
        )

    def _warn_of_lacking_groups(self, unless_any_is_met: bool) -> None:
        met = {self._rank_of[group] for group in self.input.group_values}
        groups = [self._given.group_values[n] for n in self._given.groups_present()]
        lacking = [group for group in groups if self._rank_of[group] not in met]
        if not lacking or (unless_any_is_met and len(lacking) < len(groups)):
            return
        columns = ", ".join(self._columns)
        self._budget.warn(
            f"the data has no basket in {len(lacking)} of the rules' {len(groups)} groups, such as"
            f" {columns} = {shown(lacking[0], self._budget)},"
            " and a rule meets only the baskets of its own group",
            "To try one group's rules on other baskets, name a view of those rules"
            f" without {columns}.",
        )
