"""Brings rules that exist already together with an input: their items, and their groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.api.results import Texts
from pg_assoc.api.reused_baskets import MinedFrom
from pg_assoc.api.source import Group, Pairs, Source, shown
from pg_assoc.core.apply.offers import Recommender
from pg_assoc.core.apply.rule_set import RuleSet
from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import BadArgument, NoRecord, listed
from pg_assoc.core.rules.measures import STORED_MEASURES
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

if TYPE_CHECKING:
    from pg_assoc.api.assoc_mine import FoundRules

RANKING = ("confidence", "lift")


class TaxonomyUse(NamedTuple):
    """What is known of the taxonomy that some rules are applied with.

    `categories` are some of their items that are ancestors. It `may_be_missing` where they have
    none and nothing says that they need none.
    """

    rules_name: str
    categories: Sequence[str]
    is_from_record: bool
    may_be_missing: bool

    def check(self, taxonomy: Pairs | None, aliases: Mapping[str, str], budget: Budget) -> None:
        """A record may have outlived its rules, and a taxonomy may have been edited."""
        known = {aliases.get(name, name) for name in categories_of(taxonomy or ())}
        if lost := [name for name in self.categories if aliases.get(name, name) not in known]:
            message = (
                f"the taxonomy lacks categories of the rules in {self.rules_name}: {listed(lost)}"
            )
            hint = "Pass the taxonomy that they were mined with, or mine again."
            if self.is_from_record and len(lost) == len(self.categories):
                raise NoRecord(message, hint)
            budget.warn(message, hint)


_NO_TAXONOMY = TaxonomyUse("this result", (), False, False)


@dataclass(frozen=True, eq=False)
class RulesToApply:
    """Each array has an entry for each rule. Of the `measures`, recommending needs RANKING."""

    rules: RuleSet
    ids: Ints
    measures: Mapping[str, NDArray[Any]]
    group_of_rule: Ints
    group_values: Sequence[Group]
    taxonomy: TaxonomyUse
    mined_from: Sequence[MinedFrom] = ()

    @classmethod
    def of_found(
        cls,
        found: "FoundRules",
        measures: Mapping[str, NDArray[Any]],
        groups: Sequence[Group],
        budget: Budget,
    ) -> "RulesToApply":
        """`groups` are all those of the input, whether or not they have a rule."""
        number_of = {group: number for number, group in enumerate(groups)}
        numbers = np.array([number_of[group] for group, _ in found.by_group], np.int32)
        results = [rules for _, rules in found.by_group]
        return cls(
            RuleSet.of_mined(results, found.catalog.labels, budget),
            np.arange(1, len(found) + 1, dtype=np.int32),
            measures,
            np.repeat(numbers, list(map(len, results))),
            groups,
            _NO_TAXONOMY,
        )

    @classmethod
    def of_batches(
        cls, batches: Sequence[tuple[int, Any]], groups: Sequence[Group], budget: Budget
    ) -> "RulesToApply":
        """From the columns of assoc_mine over one catalog, each after its group's number."""
        sizes = [len(batch["ruleid"]) for _, batch in batches]
        sides = Lists.joined(
            [batch[side].lists for side in ("pre", "post") for _, batch in batches]
        )
        labels = batches[0][1]["pre"].strings if batches else Strings.of([])
        pre = np.arange(sum(sizes), dtype=np.int32)
        types = {"count": np.int32, **dict.fromkeys(STORED_MEASURES, np.float64)}
        return cls(
            RuleSet(labels, sides, sides, pre, pre + len(pre)),
            pre + 1,
            {name: budget.joined([b[name] for _, b in batches], t) for name, t in types.items()},
            np.repeat(np.array([group for group, _ in batches], np.int32), sizes),
            groups,
            _NO_TAXONOMY,
        )

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rules: Ints, budget: Budget) -> "RulesToApply":
        """It keeps every group's values, so that the groups keep their numbers."""
        return replace(
            self,
            rules=self.rules.take(rules, budget),
            ids=self.ids[rules],
            measures={name: values[rules] for name, values in self.measures.items()},
            group_of_rule=self.group_of_rule[rules],
        )

    def without_groups(self) -> "RulesToApply":
        return replace(self, group_of_rule=np.zeros(len(self), np.int32), group_values=[()])

    def groups_present(self) -> list[Group]:
        present = np.flatnonzero(np.bincount(self.group_of_rule)).tolist()
        return [self.group_values[number] for number in present]

    def merits(self) -> list[NDArray[Any]]:
        """Keys that put the best rule first."""
        return [*(-in_number_order(self.measures[name]) for name in RANKING), *self.by_id()]

    def by_id(self) -> list[NDArray[Any]]:
        """Keys to order by. The last two only part rules that share an id."""
        sides = self.rules.sides
        first_label = np.where(sides.lengths > 0, np.append(sides.items, 0)[sides.starts[:-1]], -1)
        return [self.ids, first_label[self.rules.post], first_label[self.rules.pre]]


class Application:
    """Reads the input. `codes` has the code of each label of the rules, past the catalog if absent.

    Each group's rules come in the order of the `keys`. The last `strata` of the input's group
    columns are not the rules'.
    """

    def __init__(
        self,
        given: RulesToApply,
        source: Source,
        keys: Sequence[NDArray[Any]],
        budget: Budget,
        with_ids: bool = False,
        strata: int = 0,
    ) -> None:
        self._given, self._source, self._budget = given, source, budget
        self.input = read = source.read(given.rules.labels.each_text(budget), with_ids)
        given.taxonomy.check(read.taxonomy, read.catalog.aliases, budget)
        self.codes = given.rules.codes(read.catalog, budget)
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
        return Recommender(self._given.rules, self.codes, items, k, self._budget)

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
            raise BadArgument(
                f'tid_col: basket "{self._source.id_labels(first)[0]}" is in more than one group',
                "Name the group's columns in tid_col too.",
            )

    def warn_of_all_lacks(self) -> None:
        """For a function that judges the rules."""
        self._warn_of_lacking_items(np.arange(len(self.codes), dtype=np.int32), "the rules'")
        self._warn_of_lacking_groups(unless_any_is_met=False)

    def warn_of_likely_mistakes(self) -> None:
        """For a function that answers each basket. A few baskets rightly lack most things."""
        if self._given.taxonomy.may_be_missing:
            self._warn_of_lacking_items(self._given.rules.left_labels(), "the left sides'")
        self._warn_of_lacking_groups(unless_any_is_met=True)

    def _warn_of_lacking_items(self, labels: Ints, whose: str) -> None:
        lacking = labels[self.codes[labels] >= len(self.input.catalog)].tolist()
        if not lacking:
            return
        examples = listed([self._given.rules.labels[label] for label in lacking[:5]])
        hint = "Rules with those items hold in no basket."
        if self._given.taxonomy.may_be_missing:
            hint += " If they are categories, pass the taxonomy that the rules were mined with."
        self._budget.warn(
            f"the data lacks {len(lacking)} of {whose} {len(labels)} items:"
            f" {examples}{' ...' * (len(lacking) > 5)}",
            hint,
        )

    def _warn_of_lacking_groups(self, unless_any_is_met: bool) -> None:
        met = {self._rank_of[group] for group in self.input.group_values}
        groups = self._given.groups_present()
        lacking = [group for group in groups if self._rank_of[group] not in met]
        if not lacking or (unless_any_is_met and len(lacking) < len(groups)):
            return
        columns = ", ".join(self._columns)
        self._budget.warn(
            f"the data has no basket in {len(lacking)} of the rules' {len(groups)} groups, such as"
            f" {columns} = {shown(lacking[0])}, and a rule meets only the baskets of its own group",
            "To try one group's rules on other baskets, name a view of those rules"
            f" without {columns}.",
        )
