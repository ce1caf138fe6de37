"""Constraints, top-k, closed and maximal itemsets, and groups."""

import time
from functools import partial

import numpy as np
import psycopg

from benchmarks import quest
from benchmarks.contestants import InMemory, assoc_rules, drop_result, peers
from benchmarks.harness import database, ms, print_table, require, side_by_side
from pg_assoc.core.baskets.baskets import min_count
from pg_assoc.core.miners.closed import MineClosed
from testbed import workloads


def one_item_on_the_right():
    ours = InMemory(*workloads.columns("retail"))
    counts, everything = ours.start()[0].counts, ours.question(support=0.0001, confidence=0.5)
    frequent = np.flatnonzero(counts >= min_count(0.0001, len(ours.lists)))
    ranked = frequent[np.argsort(-counts[frequent], kind="stable")]
    single = list(ours.rules(ours.question(support=0.0001, confidence=0.5, max_rhs_size=1)))
    for rank in (len(ranked) // 2, 100):
        item = ours.catalog.labels[ranked[rank]]
        narrow = ours.question(support=0.0001, confidence=0.5, rhs_items=[item])
        expected = sorted(rule[1:] for rule in single if rule.post == [item])
        require(sorted(rule[1:] for rule in ours.rules(narrow)), expected, f"rhs_items {item}")
        times = side_by_side(
            {"narrow": partial(ours.rules, narrow), "all": partial(ours.rules, everything)}
        )
        shown = f"{rank} of {len(ranked)}", len(expected), ms(times["narrow"]), ms(times["all"])
        yield *shown, f"{times['all'] / times['narrow']:.1f}"


def top_hundred(db):
    best = """
        SELECT pre, post, count FROM assoc_rules, LATERAL (SELECT round(count / support) AS n) AS t
        ORDER BY count * n - round(count / confidence) * round(confidence * n / lift) DESC,
            count DESC, pre COLLATE "C", post COLLATE "C" LIMIT 100"""
    for data in (row.data for row in workloads.workloads("bench")):
        workloads.load(db, data)
        db.execute("VACUUM ANALYZE")
        cells = []
        for sizes in ({"max_rhs_size": 1, "max_itemset_size": 4}, {}):
            began = time.perf_counter()
            try:
                took = assoc_rules(db, data, None, 0.5, top_k=100, **sizes)["total"]
            except psycopg.errors.ProgramLimitExceeded:
                cells.append(f"refused in {ms(time.perf_counter() - began)}")
                continue
            cells.append(ms(took))
            if sizes:
                # A rule's leverage is below its support, so none under this one can enter.
                found = db.execute(best).fetchall()
                (least,) = db.execute(
                    "SELECT min(support - support / lift) FROM assoc_rules"
                ).fetchone()
                assoc_rules(db, data, least, 0.5, **sizes)
                require(found, db.execute(best).fetchall(), f"the top 100 of {data}")
        yield data, *cells


def closed_and_maximal():
    for data, support in (("mushroom", 0.01), ("chess", 0.5), ("connect", 0.5)):
        ours = InMemory(*workloads.columns(data))

        def mine(kind, ours=ours, support=support):
            baskets, budget = ours.start()
            question = ours.question(support=support)
            search = question.for_itemsets(baskets, min_count(support, baskets.total))
            pieces = baskets.run_on_part(0, MineClosed(search, kind == "maximal"), budget)
            return sum(len(counts) for _, _, counts in pieces)

        with peers(("pyfim closed", "pyfim maximal"), data, len(ours.lists), support) as peer:
            for kind in ("closed", "maximal"):
                pyfim = peer[f"pyfim {kind}"]
                pyfim()
                # pyfim leaves out the itemset that is in every basket, which is a closed one.
                left_out = kind == "closed" and ours.start()[0].counts.max() == len(ours.lists)
                require(mine(kind), pyfim.found + left_out, f"{kind} itemsets of {data}")
                times = side_by_side({"ours": partial(mine, kind), "pyfim": pyfim})
                counts, ratio = (
                    (f"{mine(kind):,}", f"{pyfim.found:,}"),
                    times["pyfim"] / times["ours"],
                )
                yield data, support, kind, *counts, *map(ms, times.values()), f"{ratio:.1f}"


def many_groups(db):
    drop_result(db)
    quest.load(db, "plain", 100_000)
    db.execute("CREATE TABLE stores AS SELECT tid % 1000 AS store, * FROM plain")
    db.execute("VACUUM ANALYZE")
    mine = partial(assoc_rules, db, "stores", confidence=0.5, max_itemset_size=4)
    in_groups = partial(mine, 0.04, group_cols=["store"])
    totals = [in_groups()["rules"]]
    db.execute("CREATE VIEW seventh AS SELECT * FROM stores WHERE store = 7")
    apart = "assoc_mine(0.04, 0.5, 'tid', 'item', 'seventh', max_itemset_size => 4)"
    among = "assoc_rules WHERE store = 7 ORDER BY ruleid"
    found = [
        db.execute(f"SELECT pre, post, lift FROM {each}").fetchall() for each in (among, apart)
    ]
    require(*found, "one of the groups")
    drop_result(db)
    # The support at which one group has the nearest number of rules.
    rules_at = {
        support: mine(support)["rules"] for support in np.geomspace(3e-4, 5e-3, 12).tolist()
    }
    support = min(rules_at, key=lambda support: abs(rules_at[support] - totals[0]))
    totals.append(rules_at[support])
    calls = {"groups": in_groups, "one": partial(mine, support)}
    times = side_by_side(calls, before_each=partial(drop_result, db))
    ratio = times["groups"] / times["one"]
    yield *(f"{total:,}" for total in totals), *map(ms, times.values()), f"{ratio:.1f}"


def main() -> None:
    header = "item's rank", "rules", "with rhs_items", "no constraint", "times faster"
    print_table("Retail at 0.0001, in memory", header, one_item_on_the_right())
    header = "data", "support", "kind", "found", "by pyfim", "ours", "pyfim", "times faster"
    print_table("Closed and maximal itemsets, in memory", header, closed_and_maximal())
    with database() as db:
        header = "data", "one on the right, 4 in all", "no size limits"
        print_table("The top 100 by leverage, with no support: one run", header, top_hundred(db))
        header = "rules in groups", "rules in one", "1,000 groups", "one group", "times its time"
        print_table("100,000 baskets, table to table", header, many_groups(db))
