"""Calls the core on baskets given as sets of labels."""

from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from pg_assoc.core.arrays import Lists, Strings
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.budget import Budget
from pg_assoc.core.catalog import Catalog, Items
from pg_assoc.core.mining import find_itemsets, find_rules
from pg_assoc.core.question import Question
from pg_assoc.python.result import RuleTable


@dataclass(frozen=True)
class BasketsElsewhere(Baskets):
    """As on Spark: the parts are reached only through `apply`, one at a time."""

    elsewhere: list

    @classmethod
    def of(cls, parts, items, budget):
        here = Baskets.of(parts, items, budget)
        return cls((), here.total, here.counts, parts)

    @property
    def part_count(self):
        return len(self.elsewhere)

    def apply(self, work, combine, budget):
        results = (work([part], budget) for part in self.elsewhere)
        return reduce(lambda some, others: combine(some, others, budget), results)


def prepare(baskets, options, budget, cuts=(), host=Baskets):
    """`cuts` are the baskets at which a new part starts."""
    seen = sorted({item for basket in baskets for item in basket}, reverse=True)
    catalog = Catalog.of(Items(Strings.of(seen)), budget, taxonomy=options.get("taxonomy"))
    codes = {item: catalog.codes[place].tolist() for place, item in enumerate(seen)}
    coded = [{code for item in basket for code in codes[item]} for basket in baskets]
    bounds = [0, *sorted({cut for cut in cuts if 0 < cut < len(baskets)}), len(baskets)]
    parts = [Lists.of(coded[first:end]) for first, end in pairwise(bounds)]
    options = {"max_lhs_value": None, "min_rhs_value": None, **options}
    question = Question.of(options, catalog, budget, print, options.get("item_values"))
    return host.of(parts, len(catalog), budget), question


def rules(baskets, support, confidence, budget=None, cuts=(), **options):
    budget = budget or Budget()
    options |= {"support": support, "confidence": confidence}
    prepared, question = prepare(baskets, options, budget, cuts)
    return RuleTable(find_rules(prepared, question, budget), question.catalog.labels)


def itemsets(baskets, support, budget=None, cuts=(), host=Baskets, **options):
    budget = budget or Budget()
    prepared, question = prepare(baskets, {"support": support, **options}, budget, cuts, host)
    found = [
        (tuple(question.catalog.labels[code] for code in lists[index]), int(counts[index]))
        for lists, counts in find_itemsets(prepared, question, budget)
        for index in range(len(lists))
    ]
    assert len(dict(found)) == len(found)
    return dict(found)
