"""Hypothesis strategies for baskets and options."""

from decimal import Decimal
from random import Random

from hypothesis import strategies as st

from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.workflows.options import ALGORITHMS

ITEMS = ["a", "b", "B", "ab", "c", "d", "é"]
CATEGORIES = ["P", "Q", "R"]
NAMES = ITEMS + CATEGORIES

# Repeated baskets give ties and long itemsets. Many one-off items make the data sparse.
baskets = st.lists(
    st.tuples(st.sets(st.sampled_from(ITEMS), min_size=1), st.integers(1, 4)), max_size=12
).map(lambda runs: [basket for basket, times in runs for _ in range(times)])


@st.composite
def customers_baskets(draw):
    """Baskets with enough repeats to pass a test, and each one's customer or None."""
    runs = st.tuples(st.sets(st.sampled_from(ITEMS), min_size=1, max_size=4), st.integers(1, 30))
    shop = [basket for basket, times in draw(st.lists(runs, max_size=8)) for _ in range(times)]
    shop += draw(baskets)
    people = [*range(draw(st.sampled_from([1, 9, 99]))), *[None] * draw(st.integers(0, 3))]
    random = Random(draw(st.integers(0, 9)))
    return shop, [random.choice(people) for _ in shop]


def fractions(most):
    """Thresholds that sit exactly on a ratio of counts, and others."""
    exact = st.integers(1, max(most, 1)).flatmap(lambda d: st.integers(1, d).map(lambda n: n / d))
    return exact | st.floats(0.01, 0.4)


def supports(baskets):
    total = max(len(baskets), 1)
    return st.integers(1, (total + 1) // 2).map(lambda count: count / total) | fractions(total)


# A parent always comes later in NAMES than its child, so there is no cycle.
taxonomies = st.lists(
    st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES[-4:])).filter(
        lambda edge: NAMES.index(edge[0]) < NAMES.index(edge[1])
    ),
    max_size=6,
)
some_names = st.lists(st.sampled_from([*NAMES, "absent"]), max_size=8, unique=True)
item_options = st.dictionaries(st.sampled_from(ITEM_OPTIONS), some_names, max_size=2)
tenths = st.integers(-3, 12).map(lambda n: Decimal(n) / 10)
significances = st.sampled_from([1.0, 0.5, 0.05])
_OPTIONS = {
    "min_count": st.integers(1, 5),
    "max_itemset_size": st.integers(2, 4),
    "max_lhs_size": st.integers(1, 3),
    "max_rhs_size": st.integers(1, 3),
    "lhs_items": some_names,
    "rhs_items": some_names,
    "include_items": some_names,
    "exclude_items": st.lists(st.sampled_from(NAMES), max_size=2),
    "min_lift": st.sampled_from([0.0, 0.5, 1.0, 1.25, 1.5, 2.0]),
    "significance": significances,
    "non_redundant": st.just(True),
    "top_k": st.integers(1, 12),
    "taxonomy": taxonomies,
    "max_lhs_value": tenths,
    "min_rhs_value": tenths,
}
RULE_OPTIONS = list(_OPTIONS)


@st.composite
def rule_questions(draw, always=()):
    """Baskets, support, confidence and options."""
    data = draw(baskets)
    names = {*always, *draw(st.lists(st.sampled_from(RULE_OPTIONS), max_size=3))}
    options = {name: draw(_OPTIONS[name]) for name in sorted(names)}
    options["algorithm"] = draw(st.sampled_from(ALGORITHMS))
    if "significance" in names:
        data = data * draw(st.sampled_from([1, 4, 12]))
    support = draw(supports(data))
    if names & {"max_lhs_value", "min_rhs_value"}:
        options["item_values"] = [(name, draw(tenths)) for name in NAMES]
    if "top_k" in names:
        options["order_by"] = draw(st.sampled_from(["leverage", "support", "confidence", "lift"]))
        if options["order_by"] in ("leverage", "support") and draw(st.booleans()):
            support = None
    if "min_count" in names and draw(st.booleans()):
        support = None
    return data, support, draw(fractions(6) | st.sampled_from([0.0, 0.5])), options


@st.composite
def itemset_questions(draw):
    """Baskets, support and options."""
    data = draw(baskets)
    allowed = ["max_itemset_size", "include_items", "exclude_items", "taxonomy", "min_count"]
    names = draw(st.lists(st.sampled_from(allowed), max_size=2))
    options = {name: draw(_OPTIONS[name]) for name in names}
    options["algorithm"] = draw(st.sampled_from(ALGORITHMS))
    options["kind"] = draw(st.sampled_from(["frequent", "closed", "maximal"]))
    if "max_itemset_size" in names:
        options["max_itemset_size"] -= draw(st.integers(0, 1))
    is_by_count = "min_count" in names and draw(st.booleans())
    return data, None if is_by_count else draw(supports(data)), options


def _some_of(**options):
    shared = {
        "min_count": st.integers(1, 3),
        "include_items": some_names,
        "exclude_items": _OPTIONS["exclude_items"],
    }
    return st.lists(st.sampled_from([*options, *shared]), max_size=3).flatmap(
        lambda names: st.fixed_dictionaries({name: (options | shared)[name] for name in names})
    )


def _rows(details, items, most):
    """Of ids, some of which have the same rows."""
    own = st.lists(st.tuples(details, st.sampled_from(items)), min_size=1, max_size=most)
    return st.lists(st.tuples(own, st.integers(1, 2)), max_size=6).map(
        lambda runs: [
            (2 * n + copy, *row)
            for n, (rows, times) in enumerate(runs)
            for copy in range(times)
            for row in rows
        ]
    )


timed_rows = _rows(st.integers(-2, 5), ITEMS[:5], 9)
sequence_supports = st.sampled_from([0.01, 0.25, 1 / 3, 0.5, 1])
pattern_options = _some_of(max_length=st.integers(1, 4), max_gap=st.integers(0, 4))
next_options = st.tuples(
    st.sampled_from([0, 0.5, 2 / 3, 1]),
    _some_of(
        significance=significances,
        within=st.integers(0, 5),
        max_lhs_size=st.integers(1, 2),
        max_rhs_size=st.integers(1, 2),
    ),
).map(lambda drawn: {"confidence": drawn[0], **drawn[1]})
valued_rows = _rows(tenths | st.integers(-1, 1).map(Decimal), ITEMS, 9)
bundle_options = _some_of(
    top_k=st.integers(1, 30),
    min_value=st.integers(-20, 400).map(lambda n: Decimal(n) / 100) | tenths,
    min_itemset_size=st.integers(1, 3),
    max_itemset_size=st.sampled_from([3, 5, 2**31 - 1]),
)
