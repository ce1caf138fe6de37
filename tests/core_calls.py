"""Calls the core on baskets given as sets of labels."""

import pickle
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.baskets.catalog import Catalog, Items
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Lists, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.workflows.functions.assoc_itemsets import find_itemsets
from pg_assoc.workflows.functions.assoc_mine import find_rules
from pg_assoc.workflows.rules import RuleSet


@dataclass(frozen=True)
class BasketsElsewhere(CodedBaskets):
    """As on Spark: work and its results are pickled, and it meets one part at a time."""

    elsewhere: list

    @classmethod
    def of(cls, parts, items, budget):
        here = LocalBaskets.of(parts, items, budget)
        return cls(here.part_sizes, here.counts, parts)

    def run(self, work, budget):
        results = (sent(sent(work).over([part], budget)) for part in self.elsewhere)
        return reduce(lambda some, others: work.combine(some, others, budget), results)

    def run_on_part(self, number, work, budget):
        return sent(sent(work).on(self.elsewhere[number], budget))


def sent(value):
    return pickle.loads(pickle.dumps(value))


def prepare(baskets, options, budget, cuts=(), host=LocalBaskets):
    """`cuts` are the baskets at which a new part starts."""
    seen = sorted({item for basket in baskets for item in basket}, reverse=True)
    catalog = Catalog.of(Items(Strings.of(seen)), budget, taxonomy=options.get("taxonomy"))
    codes = {item: catalog.codes[place].tolist() for place, item in enumerate(seen)}
    coded = [{code for item in basket for code in codes[item]} for basket in baskets]
    bounds = [0, *sorted({cut for cut in cuts if 0 < cut < len(baskets)}), len(baskets)]
    parts = [Lists.of(coded[first:end]) for first, end in pairwise(bounds)]
    options = {"max_lhs_value": None, "min_rhs_value": None, **options}
    question = Question.of(options, catalog, budget, options.get("item_values"))
    return host.of(parts, len(catalog), budget), question


def rules(baskets, support, confidence, budget=None, cuts=(), host=LocalBaskets, **options):
    budget = budget or Budget()
    options |= {"support": support, "confidence": confidence}
    prepared, question = prepare(baskets, options, budget, cuts, host)
    by_group = [(0, find_rules(prepared, question, budget))]
    return Rules(
        RuleSet.of_nodes(by_group, question.catalog.labels, [()], 1), GroupTable(), Limits()
    )


def itemsets(baskets, support, budget=None, cuts=(), host=LocalBaskets, **options):
    budget = budget or Budget()
    prepared, question = prepare(baskets, {"support": support, **options}, budget, cuts, host)
    found = [
        (tuple(question.catalog.labels[code] for code in lists[index]), int(counts[index]))
        for lists, counts in find_itemsets(prepared, question, budget)
        for index in range(len(lists))
    ]
    assert len(dict(found)) == len(found)
    return dict(found)
