"""One assoc_recommend on a warm connection, against a scan for the rules that match."""

import statistics

from benchmarks.harness import Connection, database, ms, print_table, require, seconds
from testbed import workloads

INDEX = "CREATE INDEX ON rules (coalesce(pre[1], ''), coalesce(pre[array_upper(pre, 1)], ''))"
SUPPORTS = (0.00025, 0.0001)
_OURS = "SELECT item FROM assoc_recommend(%(basket)s::text[], 'rules')"
_SCAN = "SELECT count(*) FROM rules WHERE pre <@ %(basket)s::text[]"
_OFFERED = """SELECT DISTINCT item FROM rules, unnest(post) AS item
    WHERE pre <@ %(basket)s::text[] AND item <> ALL (%(basket)s)"""


def line(db: Connection, baskets: list[list[str]], rules: int, index: str):
    def asked(query, basket):
        return db.execute(query, {"basket": basket}, prepare=False).fetchall()

    for basket in baskets[:10]:
        offers, possible = set(asked(_OURS, basket)), set(asked(_OFFERED, basket))
        require((offers <= possible, len(offers)), (True, min(len(possible), 5)), str(basket))
    times = [[seconds(lambda q=q, b=b: asked(q, b)) for q in (_OURS, _SCAN)] for b in baskets]
    ours, scan = (sorted(each) for each in zip(*times, strict=True))
    median, theirs = statistics.median(ours), statistics.median(scan)
    slow = ours[len(ours) * 95 // 100]
    return f"{rules:,}", index, ms(median), ms(slow), ms(theirs), f"{theirs / median:.1f}"


def lines(db: Connection):
    sampled = "SELECT array_agg(item) FROM retail WHERE tid % 1500 = 7 GROUP BY tid"
    baskets = [items for (items,) in db.execute(sampled)]
    for support in SUPPORTS:
        db.execute("DROP TABLE IF EXISTS rules, rules_summary")
        mine = (
            "SELECT * FROM assoc_rules(%s, 0.5, 'tid', 'item', 'retail', output_table => 'rules')"
        )
        rules = db.execute(mine, [support]).fetchone()[2]
        db.execute("VACUUM ANALYZE rules")
        yield line(db, baskets, rules, "no")
        db.execute(INDEX)
        db.execute("ANALYZE rules")
        yield line(db, baskets, rules, "yes")


def main() -> None:
    with database() as db:
        workloads.load(db, "retail")
        header = "rules", "index", "median", "95th percentile", "the scan", "times faster"
        print_table("One basket of retail", header, lines(db))
