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


def offers(rules, basket, k=5, taxonomy=None):
    basket, best = extended(basket, taxonomy), {}
    for ruleid, pre, post, confidence, lift in sorted(rules, key=lambda r: (-r[3], -r[4], r[0])):
        for item in brute_force.in_order(set(post) - basket) if basket >= set(pre) else ():
            best.setdefault(item, (item, confidence, lift, pre, ruleid))
    return list(best.values())[:k]


def mined(db, where="true"):
    query = f"SELECT ruleid, pre, post, confidence, lift FROM assoc_rules WHERE {where}"
    return db.execute(query).fetchall()
