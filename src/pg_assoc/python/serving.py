"""This module answers `Rules.recommend`, from an index that is built at the first call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pg_assoc.core.apply.offers import Offers
from pg_assoc.core.baskets.taxonomy import Taxonomy
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import results
from pg_assoc.frames.labels import is_null, label
from pg_assoc.python.result import Result
from pg_assoc.workflows.functions.assoc_recommend import FUNCTION, OfferFinder
from pg_assoc.workflows.merit import RANKING
from pg_assoc.workflows.record import PLAIN_INTEGER, ItemType
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Pairs


class _Slots:
    """This table finds the slot of an item or a customer, which is its number in a rule index.

    It accepts any spelling that the column's type finds equal, such as "07" for the integer 7.
    """

    def __init__(self, labels: Strings, first: int, type: ItemType | None, budget: Budget) -> None:
        self._labels, self._type = labels, type
        self.texts = labels.texts(budget)
        self._slot_of = {text: slot for slot, text in enumerate(self.texts, first)}
        self._are_integers = bool(type and type.has_one_spelling) and all(
            map(PLAIN_INTEGER.fullmatch, self.texts)
        )

    def aliases(self, names: Iterable[str], budget: Budget) -> Mapping[str, str]:
        """Map each name that is not a known label to a label, or earlier name, of the same value.

        The column's type compares the values, so "07" can map to "7". Other names are left out.
        """
        unknown = [name for name in names if name not in self._slot_of]
        if self._type is None or not unknown:
            return {}
        if self._are_integers and all(map(PLAIN_INTEGER.fullmatch, unknown)):
            return {}
        return self._type.aliases(self._labels, unknown, budget)

    def of(self, labels: Iterable[str]) -> list[int]:
        return [self._slot_of[each] for each in labels if each in self._slot_of]

    def of_names(self, names: Sequence[str], budget: Budget) -> list[int]:
        aliases = self.aliases(names, budget)
        return self.of(aliases.get(name, name) for name in names)


class _Hierarchy(NamedTuple):
    """This record holds a checked taxonomy, and the names of its items and categories.

    `aliases` maps a name that is another spelling of a label in the rules to that label.
    """

    edges: Pairs
    taxonomy: Taxonomy
    names: list[str]
    aliases: Mapping[str, str]


class Server:
    """A server indexes one group's rules, and recommends items for one basket at a time.

    `names`, if given, maps item labels to the names that the offers show.
    """

    def __init__(self, rules: RuleSet, names: Mapping[str, str] | None, budget: Budget) -> None:
        record = rules.record
        self._rules, self._finder = rules, OfferFinder(rules, budget)
        self._items = _Slots(rules.labels, 0, record.item_type, budget)
        customers = rules.customers.strings if rules.customers else Strings.of([])
        self._customers = _Slots(customers, len(rules.labels), record.customer_type, budget)
        self._hierarchy: _Hierarchy | None = None
        are_integers = record.has_integer_items and names is None
        self._row_type = pa.struct(results.TableMaker(FUNCTION, budget, are_integers).schema)
        self._shown: Sequence[str | int] = self._items.texts
        if names is not None:
            self._shown = [names.get(text, text) for text in self._items.texts]
        elif are_integers:
            self._shown = list(map(int, self._items.texts))

    def answer(self, options: Options, budget: Budget) -> Result:
        """Return the offers for the basket, the customer and the other options of one call."""
        held = self._held(options["basket"], options["taxonomy"], budget)
        if not is_null(customer := options["customer"]):
            if isinstance(customer, list | tuple | set | dict):
                raise BadArgument(f"customer must be one value, got {customer!r}", "Pass its id.")
            held += self._customers.of_names([label(customer)], budget)
        unwanted = options["exclude_items"]
        excluded = self._items.of_names(unwanted, budget) if unwanted else []
        offers = self._finder.offers(_ints(held), options["k"], _ints(excluded))
        return Result(self._table(offers), FUNCTION.item_columns)

    def _held(self, basket: list[str], edges: Pairs | None, budget: Budget) -> list[int]:
        """Return the rule index's numbers for a basket's items and their taxonomy ancestors."""
        if not (edges or self._rules.record.categories):
            return self._items.of_names(basket, budget)
        hierarchy = self._checked(edges or [], budget)
        labels = [hierarchy.aliases.get(name, name) for name in basket]
        if not all(self._items.of([each]) or each in hierarchy.taxonomy for each in labels):
            # An unknown item may be another spelling of a name that only the taxonomy has.
            aliases = self._items.aliases([*hierarchy.names, *basket], budget)
            labels = [aliases.get(name, name) for name in basket]
        return self._items.of(hierarchy.taxonomy.with_ancestors(labels, budget))

    def _checked(self, edges: Pairs, budget: Budget) -> _Hierarchy:
        """Check a taxonomy's (item, parent) pairs against the rules, and return the taxonomy.

        The taxonomy that the rules were mined with is built only once.
        """
        record = self._rules.record
        if self._hierarchy and self._hierarchy.edges is edges:
            return self._hierarchy
        names = list(names_given({}, edges, ()))
        aliases = self._items.aliases(names, budget)
        is_own = edges is record.taxonomy
        replace(record, is_taxonomy_given=not is_own).check_taxonomy(edges, aliases, budget)
        hierarchy = _Hierarchy(edges, Taxonomy(edges, aliases, set(), budget), names, aliases)
        if is_own:
            self._hierarchy = hierarchy
        return hierarchy

    def _table(self, offers: Offers) -> pa.Table:
        """Return one basket's recommended items as an Arrow table, each with the rule behind it.

        There are few rows, and Python's own lists are quickest at this size.
        """
        rules, shown = self._rules, self._shown
        sides = rules.sides
        left_sides = (sides.sides_as_given[side].tolist() for side in sides.pre[offers.rule])
        columns = (
            [shown[item] for item in offers.label.tolist()],
            *(rules.measures[name][offers.rule].tolist() for name in RANKING),
            [[shown[item] for item in side] for side in left_sides],
            rules.ids[offers.rule].tolist(),
        )
        # One conversion of whole rows costs less than one for each column.
        rows = pa.array(list(zip(*columns, strict=True)), self._row_type, from_pandas=True)
        return pa.Table.from_batches([pa.RecordBatch.from_struct_array(rows)])


def _ints(slots: list[int]) -> Ints:
    return np.array(slots, np.int32)
