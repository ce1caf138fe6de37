"""Times the questions that a shop asks against their goals."""

import time
from collections.abc import Iterator

from benchmarks import quest
from benchmarks.decisions import BASKETS, CONFIDENCE, support_for_enough_rules
from benchmarks.harness import Connection, database, ms, print_table, require, side_by_side
from testbed import workloads

Row = tuple[str, str, str, str, str]

# The plain joins get their memory for free, work on integers, and pair only what could count.
# They give no p-values.
_PAIRS = """
    SET LOCAL work_mem = '1GB'; SET LOCAL jit = off;
    CREATE UNLOGGED TABLE clean AS SELECT DISTINCT * FROM {data} WHERE (tid, item) IS NOT NULL;
    CREATE UNLOGGED TABLE total AS SELECT count(DISTINCT tid)::float8 AS n FROM clean;
    CREATE UNLOGGED TABLE kept AS
        WITH items AS (
            SELECT item, count(*), row_number() OVER (ORDER BY item COLLATE "C")::int AS code
            FROM clean GROUP BY item)
        SELECT * FROM items WHERE {kept};
    ANALYZE clean, kept;
    CREATE UNLOGGED TABLE coded AS SELECT tid, code, count FROM clean JOIN kept USING (item);
    ANALYZE coded;
    CREATE UNLOGGED TABLE pairs AS SELECT x.code AS a, y.code AS b, count(*) AS together
        FROM coded AS x JOIN coded AS y ON x.tid = y.tid AND x.code < y.code {paired};
    ANALYZE pairs"""
_LIKELY = "x.count * y.count / (SELECT n FROM total) >= 5"
_PLAIN = {
    "related": (
        "item, rank, related, count",
        {"kept": "count >= 2", "paired": "GROUP BY 1, 2 HAVING count(*) >= 2"},
        """SELECT x.item, rank, y.item AS related, together AS count FROM (
            SELECT *, row_number() OVER (PARTITION BY a ORDER BY together DESC, b) AS rank FROM (
                SELECT * FROM pairs UNION ALL SELECT b, a, together FROM pairs) AS each_way
        ) AS ranked JOIN kept AS x ON x.code = a JOIN kept AS y ON y.code = b WHERE rank <= 5""",
    ),
    "substitutes": (
        "item, other, count",
        {
            "kept": "count * (SELECT max(count) FROM items) / (SELECT n FROM total) >= 5",
            "paired": f"AND {_LIKELY} GROUP BY 1, 2",
        },
        f"""SELECT x.item, y.item AS other, coalesce(together, 0) AS count
        FROM kept AS x
            JOIN kept AS y ON x.code < y.code AND {_LIKELY}
            LEFT JOIN pairs ON a = x.code AND b = y.code
        WHERE coalesce(together, 0) < x.count * y.count / (SELECT n FROM total)""",
    ),
}


def _row(work: str, ours: float, other_name: str, other: float, goal: str) -> Row:
    ratio = f"{other / ours:.1f} times as fast" if "fast" in goal else f"{ours / other:.2f} times"
    return work, ms(ours), f"{ms(other)}, {other_name}", ratio, goal


def _pairs(db: Connection, data: str) -> Iterator[Row]:
    workloads.load(db, data)
    db.execute(f"VACUUM ANALYZE {data}")
    for name, (columns, tests, query) in _PLAIN.items():
        digest = f"SELECT count(*), sum(hashtext(concat({columns}))) FROM ({{}}) AS found"
        ours = digest.format(f"SELECT * FROM assoc_{name}('tid', 'item', '{data}')")
        expected = db.execute(ours).fetchone()
        # It takes long, so it runs once, and that run is also the check.
        with db.transaction(force_rollback=True):
            began = time.perf_counter()
            db.execute(_PAIRS.format(data=data, **tests))
            require(db.execute(digest.format(query)).fetchone(), expected, name)
            join = time.perf_counter() - began
        took = side_by_side({"ours": lambda q=ours: db.execute(q)})["ours"]
        yield _row(f"`assoc_{name}`, {data}", took, "a self-join", join, "10 times as fast")


def _against(db: Connection, work: str, ours: str, other: str, goal: str) -> Row:
    times = side_by_side(
        {call: lambda c=call: db.execute(f"SELECT count(*) FROM {c}") for call in (ours, other)}
    )
    return _row(work, times[ours], f"`{other.partition('(')[0]}`", times[other], goal)


def _backtest(db: Connection) -> Row:
    quest.load(db, "sales", BASKETS)
    db.execute("VACUUM ANALYZE sales")
    rows = "'tid', 'item', 'sales'"
    db.execute(f"SELECT * FROM assoc_rules({support_for_enough_rules(db)}, {CONFIDENCE}, {rows})")
    # For some of the baskets, each trial is written out as a basket of its own.
    db.execute("""CREATE VIEW few AS SELECT * FROM sales WHERE tid % 50 = 0;
        CREATE TABLE trials AS SELECT a.tid || ':' || a.item AS tid, b.item
        FROM few AS a JOIN few AS b ON a.tid = b.tid AND a.item <> b.item""")
    hits = """SELECT count(*) FROM assoc_recommend_all('tid', 'item', 'trials')
        WHERE item = split_part(tid, ':', 2)"""
    found = db.execute("SELECT hits FROM assoc_backtest('tid', 'item', 'few')").fetchone()
    require(found, db.execute(hits).fetchone(), "assoc_backtest")
    work = "`assoc_backtest`, 100,000 baskets and 50,000 rules"
    return _against(db, work, f"assoc_backtest({rows})", f"assoc_recommend_all({rows})", "5 times")


def _compare(db: Connection) -> Iterator[Row]:
    quest.load(db, "ungrouped", 10 * BASKETS)
    db.execute("CREATE TABLE million AS SELECT *, tid % 100 AS store FROM ungrouped")
    db.execute("VACUUM ANALYZE million")
    rows = "'tid', 'item', 'million'"
    db.execute(f"SELECT * FROM assoc_rules(NULL, {CONFIDENCE}, {rows}, top_k => 200)")
    compare, evaluate = f"assoc_compare({rows}, 'store')", f"assoc_evaluate({rows})"
    same = f"""SELECT count(*) FROM assoc_rules JOIN (
        SELECT ruleid, sum(count) AS count FROM {compare} GROUP BY 1
    ) AS sums USING (ruleid, count)"""
    require(db.execute(same).fetchone(), (200,), "assoc_compare")
    work = "`assoc_compare`, 200 rules and a million baskets in 100 groups"
    yield _against(db, work, compare, evaluate, "3 times")
    in_strata = f"assoc_evaluate({rows}, strata_cols => '{{store}}')"
    yield _against(db, "the same as strata", in_strata, evaluate, "")


def _rule_list(db: Connection) -> Row:
    workloads.load(db, "adult")
    db.execute("""CREATE TABLE known AS
            SELECT tid, item AS truth, rank() OVER (ORDER BY tid) % 2 = 1 AS is_for_training
            FROM adult WHERE item LIKE 'income=%';
        CREATE TABLE train AS SELECT tid, item FROM adult JOIN known USING (tid)
            WHERE is_for_training""")
    call = "assoc_rule_list(0.01, 0.5, 'tid', 'item', 'train', '{income=small,income=large}')"
    rules = db.execute(f"CREATE TABLE list AS SELECT * FROM {call}").rowcount
    ((accuracy,),) = db.execute("""SELECT avg((prediction = truth)::int)
        FROM assoc_predict('tid', 'item', 'adult', 'list') AS p
            JOIN known ON p.tid = known.tid::text
        WHERE NOT is_for_training""")
    took = side_by_side({"ours": lambda: db.execute(f"SELECT * FROM {call}")})["ours"]
    found = f"{accuracy:.1%} right with {rules} rules"
    return "`assoc_rule_list`, half of Adult", ms(took), "", found, "83.5% with 20, in 5 s"


def main() -> None:
    def rows(db: Connection) -> Iterator[Row]:
        yield from _pairs(db, "onlineretail")
        yield from _pairs(db, "completejourney")
        yield _backtest(db)
        yield from _compare(db)
        yield _rule_list(db)

    with database() as db:
        print_table("A shop's questions", ("work", "ms", "against", "result", "goal"), rows(db))
