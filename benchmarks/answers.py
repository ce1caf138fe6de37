"""Every row of rules.tsv: through SQL with the time of each step, then by every way to mine it."""

from itertools import product

import numpy as np

from benchmarks.contestants import InMemory, assoc_rules, drop_result, options_of
from benchmarks.harness import connect, database, ms, pool, print_table, require
from pg_assoc.core.miners.algorithms import IN_MEMORY
from pg_assoc.core.runtime._memory import vector_paths
from testbed import workloads
from testbed.backends import peak_growth

ROWS = workloads.workloads("quick") + workloads.workloads("bench")


def through_sql(db):
    for data in {row.data for row in ROWS}:
        workloads.load(db, data)
    db.execute("VACUUM ANALYZE")
    for row in ROWS:
        drop_result(db)
        with connect(db) as miner:
            call = pool.submit(assoc_rules, miner, row.data, **options_of(row))
            growth, steps = peak_growth(db, miner.info.backend_pid, call), call.result()
        require(workloads.table_checksum(db), (row.rules, row.checksum), str(row))
        mining = steps["mining itemsets"] + steps["making rules"]
        times = map(ms, (steps["reading"], mining, steps["writing"], steps["total"]))
        yield row.data, row.support, row.confidence, f"{row.rules:,}", *times, f"{growth:.0f}"


def by_every_way() -> int:
    ways = list(product(IN_MEMORY, (1, 2), vector_paths()))
    for row in ROWS:
        ours = InMemory(*workloads.columns(row.data))
        require(ours.itemsets(ours.question(**options_of(row))), row.itemsets, str(row))
        checked = ours.rules(ours.question(**options_of(row)))
        require(workloads.checksum(checked), (row.rules, row.checksum), str(row))
        for algorithm, threads, vectors in ways:
            question = ours.question(**options_of(row, algorithm=algorithm))
            found = ours.rules(question, threads=threads, vectors=vectors)
            same = all(map(np.array_equal, _arrays(found), _arrays(checked)))
            require(same, True, f"{row} by {algorithm}, {threads} threads, {vectors}")
    return len(ways)


def _arrays(table):
    rules = table._rule_set.sides
    return rules.sides.starts, rules.sides.items, rules.pre, rules.post, table.count


def main() -> None:
    header = "data", "support", "confidence", "rules", "read", "mine", "write", "total", "peak MB"
    with database() as db:
        print_table("Checked through SQL: one run, on a new connection", header, through_sql(db))
    print(f"\nAll {len(ROWS)} rows match by {by_every_way()} ways: {', '.join(IN_MEMORY)},")
    print(f"on one and two threads, on the paths {', '.join(vector_paths())}.")
