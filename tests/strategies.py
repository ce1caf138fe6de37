"""Hypothesis strategies for baskets and options."""

from decimal import Decimal

from hypothesis import strategies as st

from pg_assoc.api.options import ALGORITHMS
from pg_assoc.core.rules.question import ITEM_OPTIONS

ITEMS = ["a", "b", "B", "ab", "c", "d", "é"]
CATEGORIES = ["P", "Q", "R"]
NAMES = ITEMS + CATEGORIES

# Repeated baskets give ties and long itemsets. Many one-off items make the data sparse.
baskets = st.lists(
    st.tuples(st.sets(st.sampled_from(ITEMS), min_size=1), st.integers(1, 4)), max_size=12
).map(lambda runs: [basket for basket, times in runs for _ in range(times)])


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
