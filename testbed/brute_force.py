"""The oracle: the definitions of docs/sql.md, written the slow and obvious way."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations
from statistics import fmean as mean

import numpy as np

from testbed.brute_chance import is_significant


def subsets(items, sizes):
    return (frozenset(chosen) for size in sizes for chosen in combinations(items, size))


def ancestors(item, taxonomy):
    parents = {parent for child, parent in taxonomy if child == item and parent not in (None, item)}
    return parents.union(*(ancestors(parent, taxonomy) for parent in parents))


def counts(baskets, taxonomy=None, most=99):
    """N, and the count of every itemset that occurs and holds no item with its own ancestor."""
    above = {item: ancestors(item, taxonomy or ()) for basket in baskets for item in basket}
    above |= {name: ancestors(name, taxonomy) for names in list(above.values()) for name in names}
    found = Counter()
    for basket in baskets:
        whole = set(basket).union(*(above[item] for item in basket))
        found.update(subsets(whole, range(1, min(len(whole), most) + 1)))
    allowed = {s: n for s, n in found.items() if not any(above[item] & s for item in s)}
    return len(baskets), allowed


def in_order(items):
    return sorted(items, key=str.encode)


def itemsets(baskets, support, kind="frequent", **options):
    """{(items...): count}"""
    total, count = counts(baskets, options.get("taxonomy"))
    excluded = set(options.get("exclude_items") or ())
    frequent = {
        s: n
        for s, n in count.items()
        if n / total >= (support or 0) and n >= options.get("min_count", 1) and not s & excluded
    }
    absorbs = {
        "frequent": lambda n, wider: False,
        "closed": lambda n, wider: n == wider,
        "maximal": lambda n, wider: True,
    }[kind]
    included = options.get("include_items")
    return {
        tuple(in_order(s)): n
        for s, n in frequent.items()
        if not any(s < t and absorbs(n, m) for t, m in frequent.items())
        and len(s) <= (options.get("max_itemset_size") or math.inf)
        and (included is None or s & set(included))
    }


def measures(count, pre, post, total):
    if count == pre:
        conviction = 0.0 if post == total else math.inf
    else:
        conviction = (total - post) * pre / (total * (pre - count))
    return count, count / total, count / pre, count * total / (pre * post), conviction


def rules(baskets, support, confidence, **options):
    """Rows (pre, post, count, support, confidence, lift, conviction): best first with top_k."""
    total, count = counts(baskets, options.get("taxonomy"))
    value = {item: Fraction(str(v)) for item, v in dict(options.get("item_values") or {}).items()}
    distinct = sum(len(itemset) == 1 for itemset in count)
    tests = {
        "min_count": lambda x, y, least: count[x | y] >= least,
        "max_itemset_size": lambda x, y, most: len(x | y) <= most,
        "max_lhs_size": lambda x, y, most: len(x) <= most,
        "max_rhs_size": lambda x, y, most: len(y) <= most,
        "lhs_items": lambda x, y, items: x <= set(items),
        "rhs_items": lambda x, y, items: y <= set(items),
        "include_items": lambda x, y, items: (x | y) & set(items),
        "exclude_items": lambda x, y, items: not (x | y) & set(items),
        "min_lift": lambda x, y, least: count[x | y] * total / (count[x] * count[y]) >= least,
        "max_lhs_value": lambda x, y, most: sum(map(value.get, x)) <= Fraction(str(most)),
        "min_rhs_value": lambda x, y, least: sum(map(value.get, y)) >= Fraction(str(least)),
        "non_redundant": lambda x, y, on: not on or not any(
            Fraction(count[part | y], count[part]) >= Fraction(count[x | y], count[x])
            for part in subsets(x, range(1, len(x)))
        ),
        "significance": lambda x, y, most: is_significant(x, y, count, total, distinct, most),
    }  # fmt: skip
    asked = [(test, options[name]) for name, test in tests.items() if options.get(name) is not None]
    ranked = []
    for whole, n in count.items():
        for x in subsets(whole, range(1, len(whole))) if n / total >= (support or 0) else ():
            y = whole - x
            if n / count[x] >= confidence and all(test(x, y, given) for test, given in asked):
                row = (in_order(x), in_order(y), *measures(n, count[x], count[y], total))
                score = {
                    "leverage": n * total - count[x] * count[y],
                    "support": n,
                    "confidence": row[4],
                    "lift": row[5],
                }[options.get("order_by") or "leverage"]
                ranked.append((-score, -n, row))
    if options.get("top_k"):
        return [row for *_, row in sorted(ranked)[: options["top_k"]]]
    return sorted(row for *_, row in ranked)


def comparable(rows, options=()):
    """Rows of the eight columns, in the form of `rules`. Checks that ids run from 1."""
    rows = sorted(map(tuple, rows))
    assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
    without_ids = [row[1:] for row in rows]
    return without_ids if dict(options).get("top_k") else sorted(without_ids)


def holm(p_values):
    rising = sorted(p_values)
    scaled = [(p, p * (len(rising) - place)) for place, p in enumerate(rising)]
    return [min(1, max(each for other, each in scaled if other <= p)) for p in p_values]


def fitted(baskets, customers, exclude_items=(), most_rules=100, most_partners=200):
    """The rules of assoc_fit by (pre, post, customer), each with its measures and its weight."""
    kept = [set(basket) - set(exclude_items) for basket in baskets]
    sold = Counter(item for basket in kept for item in basket)
    commonest = sorted(in_order(sold), key=lambda item: -sold[item])

    def together(one, other):
        return sum(one in basket and other in basket for basket in kept)

    offered = {item: [] for item in sold}
    for item in (each for each in commonest if sold[each] >= 3):
        partners = [other for other in commonest if other != item and together(item, other)]
        partners.sort(key=lambda other: -(together(item, other) ** 2) / (sold[other] + 30))
        partners = partners[: int(min(max(8 * math.sqrt(sold[item]), 20), most_partners))]
        matrix = [[together(a, b) + 20 * (a == b) for b in partners] for a in partners]
        right = [together(item, other) for other in partners]
        for other, count, weight in zip(
            partners, right, np.linalg.solve(matrix, right) if partners else (), strict=True
        ):
            offered[other].append((item, count, weight))
    found = {}
    for left, rights in offered.items():
        for item, count, weight in sorted(rights, key=lambda each: -abs(each[2]))[:most_rules]:
            found[left, item, None] = *measures(count, sold[left], sold[item], len(kept)), weight
    for item in commonest[:most_rules]:
        count, total = sold[item], len(kept)
        found[None, item, None] = *measures(count, total, count, total), 0.3 * count / total
    doubt = _doubt(kept, customers)
    for customer in set(customers) - {None}:
        own = [basket for basket, whose in zip(kept, customers, strict=True) if whose == customer]
        bought = Counter(item for basket in own for item in basket)
        usual = sorted((each for each in commonest if bought[each]), key=lambda each: -bought[each])
        for item in usual[:most_rules]:
            count, total = bought[item], len(own)
            found[None, item, customer] = (
                *measures(count, total, count, total),
                count / (total + doubt),
            )
    return found


def _doubt(baskets, customers):
    pairs = [
        (len(one & other), whose is not None and whose == others)
        for (one, whose), (other, others) in combinations(zip(baskets, customers, strict=True), 2)
    ]
    if not (own := [shared for shared, is_own in pairs if is_own]):
        return 5
    by_chance, at_most = mean(shared for shared, _ in pairs), mean(map(len, baskets))
    loyalty = (mean(own) - by_chance) / (at_most - by_chance) if at_most > by_chance else 1
    return max(0.3 / max(loyalty, 0.001), 5)
