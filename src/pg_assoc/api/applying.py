"""Brings rules that exist already together with an input: their items, and their groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.api.source import Group, Pairs, Source, shown
from pg_assoc.core.apply.rule_set import RuleSet
from pg_assoc.core.errors import NoRecord, listed
from pg_assoc.core.runtime.arrays import Ints, Lists, in_number_order, order_of, starts_of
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
        known = {aliases.get(parent, parent) for _, parent in taxonomy or () if parent is not None}
        if lost := [name for name in self.categories if aliases.get(name, name) not in known]:
            message = (
                f"the taxonomy lacks categories of the rules in {self.rules_name}: {listed(lost)}"
            )
            hint = "Pass the taxonomy that they were mined with, or mine again."
            if self.is_from_record and len(lost) == len(self.categories):
                raise NoRecord(message, hint)
            budget.warn(message, hint)


@dataclass(frozen=True, eq=False)
class RulesToApply:
    """Each array has an entry for each rule. Of the `measures`, recommending needs RANKING."""

    rules: RuleSet
    ids: Ints
    measures: Mapping[str, NDArray[Any]]
    group_of_rule: Ints
    group_values: Sequence[Group]
    taxonomy: TaxonomyUse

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
            TaxonomyUse("this result", (), False, False),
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

    def groups_present(self) -> list[Group]:
        present = np.flatnonzero(np.bincount(self.group_of_rule)).tolist()
        return [self.group_values[number] for number in present]

    def merits(self) -> list[NDArray[Any]]:
        """Keys that put the best rule first. The last two only part rules that share an id."""
        sides = self.rules.sides
        first_label = np.where(sides.lengths > 0, np.append(sides.items, 0)[sides.starts[:-1]], -1)
        by_measure = (-in_number_order(self.measures[name]) for name in RANKING)
        return [*by_measure, self.ids, first_label[self.rules.post], first_label[self.rules.pre]]


class Application:
    """Reads the input. `codes` has the code of each label of the rules, past the catalog if absent.

    Each group's rules come in the order of the `keys`.
    """

    def __init__(
        self,
        given: RulesToApply,
        source: Source,
        keys: Sequence[NDArray[Any]],
        budget: Budget,
        with_ids: bool = False,
    ) -> None:
        self._given, self._source, self._budget = given, source, budget
        self.input = read = source.read(given.rules.labels.each_text(budget), with_ids)
        given.taxonomy.check(read.taxonomy, read.catalog.aliases, budget)
        self.codes = given.rules.codes(read.catalog, budget)
        groups = [*read.group_values, *given.group_values]
        ranks = source.group_ranks(groups)
        self._rank_of = dict(zip(groups, ranks, strict=True))
        rank_of_rule = np.array(ranks[len(read.group_values) :], np.int32)[given.group_of_rule]
        starts = starts_of(np.bincount(rank_of_rule, minlength=len(groups)))
        self._rules_by_rank = Lists(starts, order_of([rank_of_rule, *keys], budget))

    def rules_of(self, group: Group) -> Ints:
        return self._rules_by_rank[self._rank_of[group]]

    def warn_of_lacking_items(self, labels: Ints, whose: str) -> None:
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

    def warn_of_lacking_groups(self, unless_any_is_met: bool = False) -> None:
        met = {self._rank_of[group] for group in self.input.group_values}
        groups = self._given.groups_present()
        lacking = [group for group in groups if self._rank_of[group] not in met]
        if not lacking or (unless_any_is_met and len(lacking) < len(groups)):
            return
        columns = ", ".join(self._source.group_cols)
        self._budget.warn(
            f"the data has no basket in {len(lacking)} of the rules' {len(groups)} groups, such as"
            f" {columns} = {shown(lacking[0])}, and a rule meets only the baskets of its own group",
            "To try one group's rules on other baskets, name a view of those rules"
            f" without {columns}.",
        )
