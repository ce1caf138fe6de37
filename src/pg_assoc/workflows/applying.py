"""Brings rules that exist already together with an input: their items, and their groups."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.apply.offers import Recommender
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import (
    Coder,
    Ints,
    Lists,
    Strings,
    in_number_order,
    order_of,
    starts_of,
)
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.attributes import first_overlap, is_a_bin
from pg_assoc.workflows.results import Texts
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Group, Source, shown

RANKING = ("confidence", "lift")


def by_merit(rules: RuleSet) -> list[NDArray[Any]]:
    """Return sort keys that put the best rule to recommend by first."""
    return [*(-in_number_order(rules.measures[name]) for name in RANKING), *by_id(rules)]


def by_id(rules: RuleSet) -> list[NDArray[Any]]:
    """Return sort keys that order rules by id. The last two only part rules that share an id."""
    lists = rules.sides.sides
    first_label = np.where(lists.lengths > 0, np.append(lists.items, 0)[lists.starts[:-1]], -1)
    return [rules.ids, first_label[rules.sides.post], first_label[rules.sides.pre]]


class Application:
    """Reads the input. `codes` has the code of each label of the rules, past the catalog if absent.

    Each group's rules come in the order of the `keys`. The last `strata` of the input's group
    columns are not the rules'.
    """

    def __init__(
        self,
        given: RuleSet,
        source: Source,
        keys: Sequence[NDArray[Any]],
        budget: Budget,
        with_ids: bool = False,
        strata: int = 0,
    ) -> None:
        self._given, self._source, self._budget = given, source, budget
        self.input = read = source.read(given.labels.each_text(budget), with_ids)
        given.record.check_taxonomy(read.taxonomy, read.catalog.aliases, budget)
        self.codes = given.sides.codes(read.catalog, budget)
        groups = [*read.group_values, *given.group_values]
        self._columns = source.group_cols[: len(source.group_cols) - strata]
        own = len(self._columns)
        ranks = source.group_ranks([(*group[:own], *[None] * strata) for group in groups])
        self._rank_of = dict(zip(groups, ranks, strict=True))
        rank_of_rule = np.array(ranks[len(read.group_values) :], np.int32)[given.group_of_rule]
        starts = starts_of(np.bincount(rank_of_rule, minlength=len(groups)))
        self._rules_by_rank = Lists(starts, order_of([rank_of_rule, *keys], budget))

    def rules_of(self, group: Group) -> Ints:
        return self._rules_by_rank[self._rank_of[group]]

    def recommender(self, k: int) -> Recommender:
        items = len(self.input.catalog)
        return Recommender(self._given.sides, self.codes, items, k, self._budget)

    def named_baskets(self) -> Iterator[tuple[Texts, Lists, Ints]]:
        """Some baskets of one group at a time: their ids, their items and that group's rules."""
        for part in self.input.with_ids():
            assert part.keys is not None
            if self._columns:
                self._require_distinct(part.keys)
            labels, places = self._source.id_labels(part.keys), part.key_places(self._budget)
            for group, baskets in part.groups():
                ids = Texts(labels, places[part.group_starts[group] :][: len(baskets)])
                yield ids, baskets, self.rules_of(self.input.group_values[group])

    def _require_distinct(self, keys: Strings) -> None:
        """A result has no group columns, so two such baskets could not be told apart."""
        codes = Coder(self._budget).encode(keys)
        if len(repeated := np.flatnonzero(codes != np.arange(len(codes), dtype=np.int32))):
            first = keys.take(repeated[:1].astype(np.int32), self._budget)
            option = self._budget.term("tid_col")
            raise BadArgument(
                f'{option}: basket "{self._source.id_labels(first)[0]}" is in more than one group',
                f"Name the group's columns in {option} too.",
            )

    def warn_of_all_lacks(self) -> None:
        """For a function that judges the rules."""
        self._warn_of_lacking_items(np.arange(len(self.codes), dtype=np.int32), "the rules'")
        self._warn_of_lacking_groups(unless_any_is_met=False)
        self._warn_of_other_bins()

    def warn_of_likely_mistakes(self) -> None:
        """For a function that answers each basket. A few baskets rightly lack most things."""
        if self._given.record.categories is None:
            self._warn_of_lacking_items(self._given.sides.left_labels(), "the left sides'")
        self._warn_of_lacking_groups(unless_any_is_met=True)
        self._warn_of_other_bins()

    def _warn_of_other_bins(self) -> None:
        """Warn if the rules and the data cut an attribute at different points."""
        labels, known, budget = self._given.labels, self.input.catalog.labels, self._budget
        lacking = np.flatnonzero(self.codes >= len(known)).astype(np.int32)
        bins = [each for each in labels.take(lacking, budget).each_text(budget) if is_a_bin(each)]
        if bins and (overlapping := first_overlap(bins, known.each_text(budget))):
            budget.warn(
                f"the rules and the data have different bins, such as {listed(overlapping)}",
                "Make the data's items with bins_from, and name what the rules were mined on.",
            )

    def _warn_of_lacking_items(self, labels: Ints, whose: str) -> None:
        lacking = labels[self.codes[labels] >= len(self.input.catalog)].tolist()
        if not lacking:
            return
        examples = listed([self._given.labels[label] for label in lacking[:5]])
        hint = "Rules with those items hold in no basket."
        if self._given.record.categories is None:
            hint += " If they are categories, pass the taxonomy that the rules were mined with."
        self._budget.warn(
            f"the data lacks {len(lacking)} of {whose} {len(labels)} items:"
            f" {examples}{' ...' * (len(lacking) > 5)}",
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
