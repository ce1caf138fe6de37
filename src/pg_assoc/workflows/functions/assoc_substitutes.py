"""assoc_substitutes finds pairs of items that seem to replace each other.

Such items share a basket less often than chance would predict.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from pg_assoc.core.apply.significance import holm, log10_p_values
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.partners.substitutes import substitutes
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Coder, Lists, Strings, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, Texts, runs
from pg_assoc.workflows.source import Input, Options, Source

FUNCTION = Function(
    INPUT,
    ("taxonomy", "min_expected", "input_query"),
    "assoc_substitute",
    {"item": "text", "other": "text", "count": "int4"}
    | dict.fromkeys(("expected", "lift", "p_value", "p_adjusted"), "float8"),
)
# Each reading of an input has a catalog of its own, so a catalog stands for one taxonomy.
_parents_by_catalog: WeakKeyDictionary[Catalog, Lists] = WeakKeyDictionary()


def read_input(source: Source) -> Input:
    """Read the source without adding ancestors to its baskets.

    assoc_substitutes uses the taxonomy only to decide which items to compare.
    """
    return source.read(with_ancestors=False)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    read = read_input(source)
    baskets = read.baskets()
    with budget.step("counting pairs", "Raise min_expected, give a taxonomy"):
        parents = None if read.taxonomy is None else _parents(read)
        search, tested, item, other, both = substitutes(
            baskets, parents, options["min_expected"], budget
        )

        def counts(run: slice) -> Counts:
            sides = search.counts[item[run]], search.counts[other[run]]
            return Counts.of(both[run], *sides, baskets.total)

        p_values = budget.array(len(both), np.float64)
        for run in budget.each(runs(len(both))):
            p_values[run] = 10 ** log10_p_values(counts(run), budget, "less")
        adjusted = holm(p_values, budget, tested)
    if not tested:
        siblings = "" if parents is None else " that share a parent"
        budget.tell(
            f"no two items{siblings} are common enough to be expected together in"
            f" min_expected ({options['min_expected']:g}) baskets"
        )
    for run in runs(len(both)):
        pairs = counts(run)
        yield {
            "item": Texts(read.catalog.labels, search.code_of[item[run]]),
            "other": Texts(read.catalog.labels, search.code_of[other[run]]),
            "count": pairs.both,
            "expected": pairs.expected(),
            "lift": pairs.measure("lift"),
            "p_value": p_values[run],
            "p_adjusted": adjusted[run],
        }


def _parents(read: Input) -> Lists:
    """Return a list of parent numbers for each item code.

    The result is cached, so that the groups of one call share it.
    """
    if read.catalog not in _parents_by_catalog:
        _parents_by_catalog[read.catalog] = _find_parents(read)
    return _parents_by_catalog[read.catalog]


def _find_parents(read: Input) -> Lists:
    edges = [(item, parent) for item, parent in read.taxonomy or () if parent is not None]
    items = read.catalog.find([item for item, _ in edges], read.budget)
    aliases = read.catalog.aliases
    parents = Coder(read.budget).encode(Strings.of(aliases.get(name, name) for _, name in edges))
    items, parents = items[items >= 0], parents[items >= 0]
    starts = starts_of(np.bincount(items, minlength=len(read.catalog)))
    return Lists(starts, parents[np.argsort(items)])
