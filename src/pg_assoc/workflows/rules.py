"""This module defines `RuleSet`, the one container of rules.

A rule set holds its rules in one of two forms. Rules that were just mined stay nodes of their
itemset trees until a column is asked for. Rules that were read are held as columns.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.rules import fingerprints
from pg_assoc.core.rules.generation import RuleNodes
from pg_assoc.core.rules.measures import STORED_MEASURES, Counts
from pg_assoc.core.runtime.arrays import Ints, Lists, Strings, used_numbers
from pg_assoc.core.runtime.budget import UNLIMITED, Budget
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Batch, Column, TextLists, Texts, runs
from pg_assoc.workflows.source import Group

MEASURES = ("count", *STORED_MEASURES)
# A rule's four counts can be recovered from these measures, which also go into its fingerprint.
COUNTED = ("count", "support", "confidence", "lift")
# Fitted rules have this one more measure, and after it the column of their customers.
WEIGHT, CUSTOMER = "weight", "customer"
Measures = Mapping[str, NDArray[Any]]
# Writing a batch has the overhead of hundreds of rows, so small groups share a batch.
_LEAST_ROWS = 2**10


class _Columns(NamedTuple):
    """This form of a rule set holds explicit columns, as read from a table or a file."""

    sides: RuleSides
    ids: Ints
    measures: Measures
    group_of_rule: Ints
    customers: Texts | None = None

    @property
    def size(self) -> int:
        return len(self.ids)

    @property
    def labels(self) -> Strings:
        return self.sides.labels

    def batches(self) -> Iterator[tuple[Ints, Batch]]:
        sides = self.sides
        for run in runs(self.size):
            batch: dict[str, Column] = {
                "ruleid": self.ids[run],
                "pre": TextLists(sides.labels, sides.sides_as_given.take(sides.pre[run])),
                "post": TextLists(sides.labels, sides.sides_as_given.take(sides.post[run])),
                **{name: values[run] for name, values in self.measures.items()},
            }
            if self.customers:
                batch[CUSTOMER] = self.customers._replace(indexes=self.customers.indexes[run])
            yield self.group_of_rule[run], batch


@dataclass(eq=False)
class _Trees:
    """This form of a rule set holds the rules as nodes of each group's itemset tree.

    Each column is computed when it is first needed.
    """

    by_group: Sequence[tuple[int, RuleNodes]]
    labels: Strings
    threads: int

    @cached_property
    def size(self) -> int:
        return sum(len(nodes) for _, nodes in self.by_group)

    @cached_property
    def sides(self) -> RuleSides:
        return RuleSides.of_mined(self.nodes(), self.labels, Budget(UNLIMITED))

    @cached_property
    def ids(self) -> Ints:
        return np.arange(1, self.size + 1, dtype=np.int32)

    @cached_property
    def measures(self) -> Measures:
        budget = Budget(UNLIMITED, threads=self.threads)
        end = 0
        counts = budget.array(self.size, np.int32)
        measures = budget.array(len(STORED_MEASURES) * self.size, np.float64)
        measures = measures.reshape(len(STORED_MEASURES), self.size)
        for nodes in self.nodes():
            first, end = end, end + len(nodes)
            nodes.fill_measures(counts[first:end], measures[:, first:end], budget)
        return dict(zip(MEASURES, (counts, *measures), strict=True))

    @cached_property
    def group_of_rule(self) -> Ints:
        numbers = np.array([number for number, _ in self.by_group], np.int32)
        return np.repeat(numbers, list(map(len, self.nodes())))

    def nodes(self) -> Iterator[RuleNodes]:
        return (nodes for _, nodes in self.by_group)

    def batches(self) -> Iterator[tuple[Ints, Batch]]:
        pieces: list[tuple[int, RuleNodes, slice]] = []
        done = end = 0
        for number, nodes in self.by_group:
            for run in runs(len(nodes)):
                pieces.append((number, nodes, run))
                end += run.stop - run.start
                if end - done >= _LEAST_ROWS or end == self.size:
                    yield self._batch(pieces, np.arange(done + 1, end + 1, dtype=np.int32))
                    pieces, done = [], end

    def _batch(self, pieces: list[tuple[int, RuleNodes, slice]], ids: Ints) -> tuple[Ints, Batch]:
        """Join slices of several groups' rules, and return each rule's group and the batch."""
        budget = Budget(UNLIMITED)
        groups, counted, pre, post = [], [], [], []
        for number, nodes, run in pieces:
            groups.append(np.full(run.stop - run.start, number, np.int32))
            counted.append(nodes.counts(run))
            pre.append(nodes.sides(nodes.nodes[run, 1], budget))
            post.append(nodes.sides(nodes.nodes[run, 2], budget))
        if len(pieces) > 1:
            groups = [np.concatenate(groups)]
            pre, post = [Lists.joined(pre)], [Lists.joined(post)]
            counted = [Counts(*map(np.concatenate, zip(*counted, strict=True)))]
        return groups[0], rule_columns(ids, self.labels, pre[0], post[0], counted[0])


@dataclass(frozen=True, eq=False)
class RuleSet:
    """A rule set holds the sides, measures and groups of some rules, with their record.

    `group_values` may also list groups that have no rule.
    """

    record: Record
    group_values: Sequence[Group]
    _held: _Columns | _Trees

    @classmethod
    def of_nodes(
        cls,
        by_group: Sequence[tuple[int, RuleNodes]],
        labels: Strings,
        group_values: Sequence[Group],
        threads: int,
    ) -> "RuleSet":
        """Make a rule set from rules that were just mined, given as (group number, rules) pairs.

        The rules' ids run on from one group to the next.
        """
        return cls(Record(), group_values, _Trees(by_group, labels, threads))

    @classmethod
    def of_columns(
        cls,
        record: Record,
        group_values: Sequence[Group],
        *,
        sides: RuleSides,
        ids: Ints,
        measures: Measures,
        group_of_rule: Ints,
        customers: Texts | None = None,
    ) -> "RuleSet":
        """Make a rule set from columns that were read. They may lack some of the MEASURES.

        Fitted rules have a WEIGHT among their measures, and `customers`, even if none names one.
        """
        return cls(record, group_values, _Columns(sides, ids, measures, group_of_rule, customers))

    @classmethod
    def of_batches(
        cls, batches: Sequence[tuple[int, Any]], group_values: Sequence[Group], budget: Budget
    ) -> "RuleSet":
        """Make a rule set from (group number, batch) pairs.

        The batches must come from `rule_columns`, and must all share the same labels.
        """
        sizes = [len(batch["ruleid"]) for _, batch in batches]
        lists = Lists.joined([each[side].lists for side in ("pre", "post") for _, each in batches])
        labels = batches[0][1]["pre"].strings if batches else Strings.of([])
        places = np.arange(sum(sizes), dtype=np.int32)
        types = {"count": np.int32, **dict.fromkeys(STORED_MEASURES, np.float64)}
        return cls.of_columns(
            Record(),
            group_values,
            sides=RuleSides(labels, lists, lists, places, places + len(places)),
            ids=places + 1,
            measures={
                name: budget.joined([batch[name] for _, batch in batches], type)
                for name, type in types.items()
            },
            group_of_rule=np.repeat(np.array([number for number, _ in batches], np.int32), sizes),
        )

    def __len__(self) -> int:
        return self._held.size

    @property
    def labels(self) -> Strings:
        """The item labels that the rules' sides refer to, in byte order. Some may be unused."""
        return self._held.labels

    @property
    def sides(self) -> RuleSides:
        return self._held.sides

    @property
    def ids(self) -> Ints:
        return self._held.ids

    @property
    def measures(self) -> Measures:
        return self._held.measures

    @property
    def measure_names(self) -> Sequence[str]:
        """The names of the measures that the rules have. Reading this computes no measure."""
        return MEASURES if isinstance(self._held, _Trees) else list(self.measures)

    @property
    def group_of_rule(self) -> Ints:
        """The position in `group_values` of each rule's group."""
        return self._held.group_of_rule

    @property
    def customers(self) -> Texts | None:
        """The customer that each fitted rule names, if any. Mined rules have None here."""
        return None if isinstance(self._held, _Trees) else self._held.customers

    @property
    def is_fitted(self) -> bool:
        """This is true if the rules come from assoc_fit, and so have weights to score offers."""
        return self.customers is not None

    def for_everyone(self, budget: Budget) -> "RuleSet":
        """Return the rules that name no customer."""
        if self.customers is None or (self.customers.indexes < 0).all():
            return self
        return self.take(np.flatnonzero(self.customers.indexes < 0).astype(np.int32), budget)

    def batches(self) -> Iterator[tuple[Ints, Batch]]:
        """Yield the rules in order, as pairs of each rule's group number and a batch.

        The columns of all the rules are never in memory at once.
        """
        return self._held.batches()

    def require(self, measures: Iterable[str]) -> None:
        """Raise if the rules lack any of these measures."""
        if missing := [name for name in measures if name not in self.measure_names]:
            raise BadArgument(f"these rules lack {listed(missing)}", "Read a table that has them.")

    def counts(self) -> Counts:
        """Return each rule's basket counts: with both sides, with each side, and in total."""
        self.require(COUNTED)
        return Counts.behind(*(self.measures[name] for name in COUNTED))

    def groups_present(self) -> list[int]:
        """Return the numbers of the groups that have a rule."""
        return list(np.flatnonzero(np.bincount(self.group_of_rule)).tolist())

    def with_record(self, **changes: Any) -> "RuleSet":
        """Return the same rules, with these fields of their record changed."""
        return replace(self, record=replace(self.record, **changes))

    def take(self, rules: Ints, budget: Budget) -> "RuleSet":
        """Return the rules at the given positions, with only the labels that they use."""
        measures = {name: values[rules] for name, values in self.measures.items()}
        sides = self.sides.take(rules, budget)
        customers = self.customers and _only_those_of(self.customers, rules, budget)
        taken = _Columns(sides, self.ids[rules], measures, self.group_of_rule[rules], customers)
        return replace(self, _held=taken)

    def compact(self, budget: Budget) -> "RuleSet":
        """Return a copy of the rules with no itemset tree, and no unused labels or categories."""
        rules = self.take(np.arange(len(self), dtype=np.int32), budget)
        if not (categories := self.record.categories):
            return rules
        unused = set(rules.labels.lacking(categories, budget))
        return rules.with_record(categories=[name for name in categories if name not in unused])

    def renamed(self, names: Mapping[str, str], budget: Budget) -> "RuleSet":
        """Return a copy of the rules with their labels replaced according to `names`.

        The copy is only for display, and must not be applied to baskets.
        """
        labels = Strings.of(names.get(label, label) for label in self.labels.each_text(budget))
        sides = replace(self.sides, labels=labels)
        held = _Columns(sides, self.ids, self.measures, self.group_of_rule, self.customers)
        categories = [names.get(label, label) for label in self.record.categories or ()]
        return replace(self, _held=held).with_record(categories=categories, has_integer_items=False)

    def without_groups(self) -> "RuleSet":
        """Return the same rules, all in one group."""
        held = _Columns(
            self.sides, self.ids, self.measures, np.zeros(len(self), np.int32), self.customers
        )
        return replace(self, group_values=[()], _held=held)

    def fingerprint(self, budget: Budget) -> str:
        """Return the hash that these rules have once they are in a table."""
        if isinstance(self._held, _Trees):
            return fingerprints.of_mined_rules(self._held.nodes(), self.labels, budget)
        sides, numbers = self.sides, (self.measures[name] for name in COUNTED)
        return fingerprints.of_held_rules(
            self.ids, sides.labels, sides.sides_as_given, sides.pre, sides.post, numbers, budget
        )

    def arguments_to_store(self) -> dict[str, Any]:
        """Return the mining call's arguments, as they should be stored with these rules.

        If only some of the call's rules may be left, top_k and order_by are dropped.
        """
        arguments = dict(self.record.arguments)
        if arguments.get("top_k") and self._is_a_part():
            # The remaining rules are not the top k, and a missing rule need not rank below it.
            arguments |= {"top_k": None, "order_by": None}
            if arguments.get("support") is None and arguments.get("min_count") is None:
                arguments["min_count"] = 1
        return {name: value for name, value in arguments.items() if value is not None}

    def _is_a_part(self) -> bool:
        """Return whether these rules may be only a part of those that the mining call found."""
        if isinstance(self._held, _Trees):
            return False
        return len(np.unique(self.ids)) != self.record.total_rules


def _only_those_of(customers: Texts, rules: Ints, budget: Budget) -> Texts:
    """Return the customer of each of the given rules, and drop every other customer's label."""
    indexes = customers.indexes[rules]
    used, place_of = used_numbers([indexes[indexes >= 0]], len(customers.strings))
    # The entry added at the end keeps -1 for a rule with no customer.
    return Texts(customers.strings.take(used, budget), np.append(place_of, np.int32(-1))[indexes])


def rule_columns(ids: Ints, labels: Strings, pre: Lists, post: Lists, counts: Counts) -> Batch:
    """Return a batch with the eight columns of a table of rules."""
    return {
        "ruleid": ids,
        "pre": TextLists(labels, pre),
        "post": TextLists(labels, post),
        "count": counts.both,
        **{name: counts.measure(name) for name in STORED_MEASURES},
    }
