"""Hand-made tables of rules, and the answers for them, worked out the obvious way."""

from hypothesis import strategies as st

import strategies
from testbed import brute_force
from testbed.sql_calls import create

AWKWARD = ["a,b", '"', "{x}", "\\", "NULL", "", "\n", " é "]
COLUMNS = "ruleid integer, pre text[], post text[], confidence float8, lift float8"

# Unsorted, with repeats, empty and overlapping sides, unknown items and many ties.
_sides = st.lists(st.sampled_from([*strategies.NAMES, "absent"]), max_size=3)
_rule = st.tuples(_sides, _sides, st.sampled_from([0.5, 2 / 3, 1.0]), st.sampled_from([0.9, 1.1]))
hand_made = st.lists(_rule, max_size=15).flatmap(
    lambda rules: st.permutations([(ruleid, *rule) for ruleid, rule in enumerate(rules, -2)])
)


def store(db, rules, table="assoc_rules"):
    create(db, table, COLUMNS, rules)


def extended(basket, taxonomy):
    return set(basket).union(*(brute_force.ancestors(item, taxonomy or ()) for item in basket))


def offers(rules, basket, k=5, taxonomy=None, exclude_items=None):
    basket, best = extended(basket, taxonomy), {}
    for ruleid, pre, post, confidence, lift in sorted(rules, key=lambda r: (-r[3], -r[4], r[0])):
        wanted = set(post) - basket - set(exclude_items or ())
        for item in brute_force.in_order(wanted) if basket >= set(pre) else ():
            best.setdefault(item, (item, confidence, lift, pre, ruleid))
    return list(best.values())[:k]


def mined(db, where="true"):
    query = f"SELECT ruleid, pre, post, confidence, lift FROM assoc_rules WHERE {where}"
    return db.execute(query).fetchall()


FITTED_COLUMNS = f"{COLUMNS}, count int, conviction float8, weight float8, customer text"
CUSTOMERS = ["ann", "bo", None]
# Sums of these depend on their order, and some cancel out or tie.
_weights = st.sampled_from([-1.0, -0.3, 0.0, 0.1, 0.2, 0.3, 0.3, 1.0, 1e17, -1e17])
_weighted = st.tuples(_rule, st.integers(1, 2), _weights, st.sampled_from([*CUSTOMERS, None, None]))
weighted = st.lists(_weighted, max_size=25).flatmap(
    lambda rules: st.permutations(
        [
            (ruleid, *rule, count, 1.0, weight, customer)
            for ruleid, (rule, count, weight, customer) in enumerate(rules, -2)
        ]
    )
)


def store_fitted(db, rules, table="assoc_rules"):
    create(db, table, FITTED_COLUMNS, rules)


def summed_offers(rules, basket, k=5, taxonomy=None, customer=None, exclude_items=None):
    basket, scores, leads = extended(basket, taxonomy), {}, {}
    for ruleid, pre, post, confidence, lift, count, _, weight, whose in sorted(rules):
        if basket >= set(pre) and whose in (None, customer):
            for item in set(post) - basket - set(exclude_items or ()):
                scores[item] = scores.get(item, 0) + weight
                lead = (weight, count, -ruleid), (item, confidence, lift, pre, ruleid)
                leads[item] = max(leads.get(item, lead), lead)
    wanted = [item for item in brute_force.in_order(scores) if scores[item] > 0]
    wanted.sort(key=lambda item: (-scores[item], -leads[item][0][1]))
    return [leads[item][1] for item in wanted[:k]]
