"""Against pyfim and rusket, in memory and table to table, on the bench rows of rules.tsv."""

import sys
from functools import partial
from statistics import geometric_mean

import pg_assoc
from benchmarks.contestants import InMemory, assoc_rules, drop_result, options_of, peers
from benchmarks.harness import SelfTimed, database, ms, print_table, require, seconds, side_by_side
from benchmarks.peak import peak_mb
from testbed import workloads

TIE = 0.005
TASKS = (
    *("pyfim itemsets", "pyfim count", "pyfim rules"),
    *("rusket itemsets", "rusket rules", "script"),
)
# Title, then the columns: ours, the one to beat, and others to show.
TABLES = (
    (
        "Baskets in memory to itemsets",
        "itemsets",
        "best peer",
        "itemsets, 1 thread",
        "pyfim itemsets",
        "rusket itemsets",
        "pyfim count",
    ),
    (
        "Baskets in memory to rules, one item on the right",
        "single",
        "pyfim rules",
        "single, 1 thread",
        "pg_assoc.mine",
    ),
    ("Baskets in memory to all rules", "all", "rusket rules", "all, 1 thread"),
    (
        "Table to table, one item on the right",
        "assoc_rules",
        "script",
        "assoc_rules, 1 thread",
        "replacing",
    ),
    ("Reading the input", "reading", "GROUP BY"),
    ("Writing all rules to a new table", "writing", "CREATE TABLE AS"),
)


def in_memory(row, peer):
    tids, items = workloads.columns(row.data)
    ours = InMemory(tids, items)
    every, single = (ours.question(**options_of(row, max_rhs_size=n)) for n in (None, 1))
    require(ours.itemsets(every), row.itemsets, f"itemsets of {row}")
    require(len(ours.rules(single)), row.single_rhs_rules, f"single rules of {row}")
    require(len(ours.rules(every)), row.rules, f"rules of {row}")
    contestants = {name: peer[name] for name in TASKS[:-1]}
    contestants["pg_assoc.mine"] = partial(
        pg_assoc.mine, tids, items, **options_of(row, max_rhs_size=1)
    )
    for name, action in (
        ("itemsets", partial(ours.itemsets, every)),
        ("single", partial(ours.measured_rules, single)),
        ("all", partial(ours.measured_rules, every)),
    ):
        contestants |= {name: action, f"{name}, 1 thread": partial(action, threads=1)}
    times = side_by_side(contestants)
    times["best peer"] = min(times["pyfim itemsets"], times["rusket itemsets"])
    return times, peak_mb(contestants["all"])


def in_the_database(db, row, script):
    mine = partial(assoc_rules, db, row.data, **options_of(row))

    def anew(threads="", **options):
        drop_result(db)
        db.execute(f"SET pg_assoc.threads = '{threads}'")
        return SelfTimed(seconds(partial(mine, **options)))

    def step(name):
        drop_result(db)
        db.execute("RESET pg_assoc.threads")
        return SelfTimed(mine(max_rhs_size=1 if name == "reading" else None)[name])

    def copy():
        # Like our own figure, this leaves out the commit.
        with db.transaction(force_rollback=True):
            return SelfTimed(
                seconds(lambda: db.execute("CREATE TABLE copied AS TABLE assoc_rules"))
            )

    require(mine()["rules"], row.rules, str(row))
    require(workloads.table_checksum(db), (row.rules, row.checksum), str(row))
    require(mine(max_rhs_size=1)["rules"], row.single_rhs_rules, str(row))
    grouped = (
        f'SELECT sum(n) FROM (SELECT item, count(*) AS n FROM "{row.data}" GROUP BY item) AS g'
    )
    return side_by_side(
        {
            "script": script,
            "assoc_rules, 1 thread": partial(anew, 1, max_rhs_size=1),
            "assoc_rules": partial(anew, max_rhs_size=1),
            "replacing": partial(mine, max_rhs_size=1),
            "GROUP BY": lambda: db.execute(grouped, prepare=False),
            "reading": partial(step, "reading"),
            "writing": partial(step, "writing"),
            "CREATE TABLE AS": copy,
        },
        # So that each meets recycled WAL segments, as on a server that has been up for a while.
        before_each=lambda: db.execute("CHECKPOINT"),
    )


def compared(times, ours, theirs, *others):
    is_a_floor = ours in ("reading", "writing")
    ratios = []
    for data, took in times.items():
        ratios.append((took[theirs] / took[ours]) ** (-1 if is_a_floor else 1))
        tie = " (tie)" * (abs(took[ours] - took[theirs]) < TIE)
        yield data, *(ms(took[name]) for name in (ours, theirs, *others)), f"{ratios[-1]:.1f}{tie}"
    yield "geometric mean", *[""] * (2 + len(others)), f"{geometric_mean(ratios):.1f}"


def main() -> None:
    times, notes = {}, []
    with database() as db:
        for row in workloads.workloads("bench"):
            workload = row.baskets, row.support, row.confidence, row.max_itemset_size, db.info.dsn
            workloads.load(db, row.data)
            db.execute("VACUUM ANALYZE")
            with peers(TASKS, row.data, *workload) as peer:
                times[row.data], our_peak = in_memory(row, peer)
                times[row.data] |= in_the_database(db, row, peer["script"])
                peaks = f"{our_peak:.0f}", f"{peer['rusket rules'].peak_mb():.0f}"
            print(f"{row} is done", file=sys.stderr)
            right = row.itemsets, row.itemsets, row.single_rhs_rules, row.itemsets, row.rules
            found = (
                f"{each.variant}{f' ({each.found - count:+})' * (each.found != count)}"
                for each, count in zip(peer.values(), (*right, row.single_rhs_rules), strict=True)
            )
            notes.append((row.data, *peaks, *found))
    for title, *names in TABLES:
        ratio = "times its time" if names[0] in ("reading", "writing") else "times faster"
        print_table(title, ("data", *names, ratio), compared(times, *names))
    title = "Peak MB for all rules, and each peer's fastest variant (results gained or lost)"
    print_table(title, ("data", "our MB", "rusket MB", *TASKS), notes)
