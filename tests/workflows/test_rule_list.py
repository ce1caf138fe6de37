"""assoc_rule_list and assoc_predict."""

import pickle
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import given_rules
import pg_assoc
import strategies
from fixtures.long_runs import examples
from given_rules import extended, store
from testbed import brute_force, workloads
from testbed.sql_calls import call, load, notices, refusal, spelled

pytestmark = [pytest.mark.both_ways, pytest.mark.filterwarnings("ignore::UserWarning")]

TARGETS = ["X", "Y", "Z"]
labelled = strategies.baskets.flatmap(
    lambda baskets: st.tuples(*(st.sampled_from([b | {t} for t in TARGETS]) for b in baskets))
)


def rule_list(db, support=0.1, confidence=0.5, targets=TARGETS, table="sales", **options):
    return call(
        db, "assoc_rule_list", support, confidence, "tid", "item", table, targets, **options
    )


def predict(db, rules="assoc_rules", **options):
    return call(db, "assoc_predict", "tid", "item", "sales", rules, **options)


def expected(baskets, support, confidence, max_length=20, max_lhs_size=4):
    sides = {"lhs_items": strategies.ITEMS, "rhs_items": TARGETS, "max_lhs_size": max_lhs_size}
    if not baskets:
        return []
    candidates = brute_force.rules(baskets, support, confidence, **sides)
    lists = (covering(baskets, candidates, confidence, max_length, gain) for gain in (0, 1))
    _, rules, default = min(lists, key=lambda each: (each[0], len(each[1])))
    count, total = sum(default in basket for basket in baskets), len(baskets)
    last = [], [default], *brute_force.measures(count, total, count, total)
    return [(ruleid, *rule) for ruleid, rule in enumerate([*rules, last], 1)]


def covering(baskets, candidates, confidence, max_length, is_by_gain):
    left, chosen, right, endings = list(baskets), [], 0, []
    while left:
        of_target = Counter(target for basket in left for target in basket & set(TARGETS))
        default = min(of_target, key=lambda target: (-of_target[target], target))
        endings.append((-right - of_target[default], len(chosen), default))
        ranked, to_come = [], max_length - 1 - len(chosen)
        for rule in candidates if to_come else ():
            pre, (target,) = rule[:2]
            fitting = [basket for basket in left if basket >= set(pre)]
            hits = sum(target in basket for basket in fitting)
            m, share = Fraction(len(left), to_come), Fraction(of_target[target], len(left))
            if hits > share * len(fitting) and hits / len(fitting) >= confidence:
                estimate = (hits + m * share) / (len(fitting) + m) - is_by_gain * share
                ranked.append((-estimate, -hits, len(pre), [i.encode() for i in pre], target, rule))
        if not ranked:
            break
        best = min(ranked)
        chosen.append(best[-1])
        right, left = right - best[1], [basket for basket in left if not basket >= set(best[-1][0])]
    score, length, default = min(endings)
    return score, chosen[:length], default


@examples(120)
@given(
    labelled,
    st.sampled_from([0.01, 0.1, 0.25]),
    st.sampled_from([0, 0.5, 2 / 3, 1]),
    st.sampled_from([1, 2, 3, 5, 20]),
    st.integers(1, 4),
)
def test_the_list_equals_brute_force(db, baskets, support, confidence, length, size):
    load(db, baskets)
    found = rule_list(db, support, confidence, max_length=length, max_lhs_size=size)
    assert found == expected(baskets, support, confidence, length, size)


@examples(60)
@given(given_rules.hand_made, strategies.baskets, st.none() | strategies.taxonomies)
def test_predictions_equal_brute_force(db, rules, baskets, taxonomy):
    rules = [(ruleid, pre, post[:1] or ["a"], *rest) for ruleid, pre, post, *rest in rules]
    store(db, rules)
    load(db, baskets)
    expected = []
    for tid, basket in enumerate(baskets, 1):
        fitting = (r for r in sorted(rules) if extended(basket, taxonomy) >= set(r[1]))
        expected.append((str(tid), *next(((r[2][0], r[0]) for r in fitting), (None, None))))
    assert sorted(predict(db, taxonomy=taxonomy)) == sorted(expected)


def noisy_baskets(total):
    random = Random(1)
    baskets = [set(random.sample(strategies.ITEMS, 3)) for _ in range(total)]
    return [b | {random.choices(TARGETS, [1, 4 * ("a" in b), 4 * ("c" in b)])[0]} for b in baskets]


def test_in_passes(db):
    baskets = noisy_baskets(1500)
    load(db, baskets)
    db.execute("SET pg_assoc.memory_limit = '64kB'")
    assert rule_list(db, 0.02, 0.4) == expected(baskets, 0.02, 0.4)


def test_in_python_it_is_rules_for_each_group(db, dsn):
    baskets = noisy_baskets(200)
    frame = {"items": baskets, "half": [n // 100 for n in range(200)]}
    read = pg_assoc.baskets(frame, item="items", group_cols="half")
    rules = pickle.loads(pickle.dumps(read.rule_list(0.05, 0.5, TARGETS)))
    halves = [expected(baskets[first : first + 100], 0.05, 0.5) for first in (0, 100)]
    assert [(r[0], *r[2:]) for r in rules] == [(n, *r[1:]) for n in (0, 1) for r in halves[n]]
    with pg_assoc.connect(dsn) as client:
        client.write(rules)
        assert list(client.rules().predict(read)) == list(rules.predict(read))
    assert len(rules.predict(read)) == 200


def test_bad_input(db):
    load(db, spelled("aX*2 b aXY"))
    message = refusal("22023", rule_list, db).message_primary
    assert "of 4 baskets 1 hold none and 1 hold several" in message
    assert "targets must hold" in refusal("22023", rule_list, db, targets=[]).message_primary
    store(db, [(7, ["a"], ["X", "Y"], 1, 1)])
    assert "rule 7 has 2 items" in refusal("22023", predict, db).message_primary


def test_it_says_when_no_rule_helps(db):
    load(db, spelled("aX*2 aY"))
    heard = notices(db)
    assert [rule[:3] for rule in rule_list(db)] == [(1, [], ["X"])]
    assert heard[0] == 'targets: not in the data: "Z"'
    assert heard[1].startswith("no rule")


@pytest.mark.sql_only
@pytest.mark.usefixtures("shared")
def test_who_earns_more(db):
    workloads.load(db, "adult")
    db.execute("""CREATE TABLE known AS
            SELECT tid, item AS truth, rank() OVER (ORDER BY tid) % 2 AS half
            FROM adult WHERE item LIKE 'income=%';
        CREATE VIEW train AS SELECT * FROM adult JOIN known USING (tid) WHERE half = 1;
        CREATE TABLE list AS SELECT * FROM
            assoc_rule_list(0.01, 0.5, 'tid', 'item', 'train', '{income=small,income=large}')""")
    accuracy = """SELECT avg((prediction = truth)::int)
        FROM assoc_predict('tid', 'item', 'adult', 'list') AS p
        JOIN known ON p.tid = known.tid::text WHERE half = 0"""
    assert db.execute(accuracy).fetchone()[0] > 0.835
