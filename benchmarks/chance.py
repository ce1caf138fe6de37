"""Times what allowing for chance costs: assoc_families, and rules with a significance."""

from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Connection, database, ms, print_table, require, side_by_side
from testbed import brute_chance, workloads

_SHOPS = {
    "onlineretail": "invoice AS tid, stock_code AS item, customer",
    "completejourney": "basket AS tid, product AS item, household AS customer",
}
# Each makes ten copies of Complete Journey, under new ids.
_TENFOLD = {
    "the baskets and the customers": "item, 10 * customer + copy AS customer",
    "the baskets, of the same customers": "item, customer",
    "the items, with their baskets and customers": (
        "10 * item + copy AS item, 10 * customer + copy AS customer"
    ),
}
_RULES_CHECKED = 200


def _families(table: str) -> str:
    return f"SELECT * FROM assoc_families('tid', 'item', '{table}', customer_col => 'customer')"


def _check_families(db: Connection, table: str) -> None:
    """Recount each founding pair's baskets and customers by a join."""
    found = db.execute(_families(table)).fetchall()
    require(len(found), 20, table)
    recount = f"""SELECT count(*), count(DISTINCT customer) + count(*) - count(customer) FROM (
        SELECT min(customer) AS customer FROM {table} WHERE item::text IN (%s, %s)
        GROUP BY tid HAVING count(DISTINCT item) = 2) AS baskets"""
    for _, items, count, customers, *_ in found[:3]:
        require((count, customers), db.execute(recount, items[:2]).fetchone(), table)


def _against_related(db: Connection) -> Iterator[tuple[str, ...]]:
    for data, columns in _SHOPS.items():
        workloads.load_raw(db, f"{data}.raw")
        db.execute(f"CREATE TABLE {data}_shop AS SELECT {columns} FROM {data}_raw")
        db.execute("VACUUM ANALYZE")
        _check_families(db, f"{data}_shop")
        related = f"SELECT count(*) FROM assoc_related('tid', 'item', '{data}_shop'{{}})"
        queries = (
            related.format(""),
            related.format(", order_by => 'surprise', customer_col => 'customer'"),
            _families(f"{data}_shop"),
        )
        times = [*side_by_side({each: partial(db.execute, each) for each in queries}).values()]
        yield data, *map(ms, times), f"{times[2] / times[0]:.2f}"


def _growth(db: Connection) -> Iterator[tuple[str, ...]]:
    for name, columns in _TENFOLD.items():
        db.execute(f"""CREATE TABLE tenfold AS SELECT 10 * tid + copy AS tid, {columns}
            FROM generate_series(0, 9) AS copy, completejourney_shop ORDER BY copy, 1""")
        db.execute("VACUUM ANALYZE tenfold")
        _check_families(db, "tenfold")
        tables = "completejourney_shop", "tenfold"
        once, ten = side_by_side({t: partial(db.execute, _families(t)) for t in tables}).values()
        db.execute("DROP TABLE tenfold")
        yield name, ms(once), ms(ten), f"{ten / once:.1f}"


def _check_significant(db: Connection, workload: workloads.Workload) -> None:
    """Have SciPy test some rules of each table, on counts that assoc_itemsets gives."""
    itemsets = f"""SELECT items, count FROM assoc_itemsets(%s, 'tid', 'item', '"{workload.data}"',
        max_itemset_size => %s)"""
    rows = db.execute(itemsets, [workload.support, workload.max_itemset_size])
    count = {frozenset(items): number for items, number in rows}
    ((items,),) = db.execute(f'SELECT count(DISTINCT item) FROM "{workload.data}"')
    sample = f"""SELECT pre, post, (pre, post) IN (SELECT pre, post FROM significant)
        FROM {{}} ORDER BY hashint4(ruleid) LIMIT {_RULES_CHECKED}"""
    for table in ("assoc_rules", "significant"):
        for pre, post, is_kept in db.execute(sample.format(table)):
            sides = frozenset(pre), frozenset(post)
            passes = brute_chance.is_significant(*sides, count, workload.baskets, items, 0.05)
            require(is_kept, passes, f"{pre} => {post} in {workload}")


def _significance(db: Connection) -> Iterator[tuple[str, ...]]:
    for workload in workloads.workloads("bench"):
        workloads.load(db, workload.data)
        db.execute(f'VACUUM ANALYZE "{workload.data}"')

        def mine(table: str, significance: float | None, w: workloads.Workload = workload) -> int:
            call = f"""SELECT total_rules FROM assoc_rules(%s, %s, 'tid', 'item', '"{w.data}"',
                max_itemset_size => %s, output_table => %s, significance => %s)"""
            arguments = [w.support, w.confidence, w.max_itemset_size, table, significance]
            return db.execute(call, arguments).fetchone()[0]

        def drop() -> None:
            tables = "assoc_rules, assoc_rules_summary, significant, significant_summary"
            db.execute(f"DROP TABLE IF EXISTS {tables}")

        ways = {
            "all": partial(mine, "assoc_rules", None),
            "significant": partial(mine, "significant", 0.05),
        }
        counts = [way() for way in ways.values()]
        require(workloads.table_checksum(db), (workload.rules, workload.checksum), str(workload))
        _check_significant(db, workload)
        plain, tested = side_by_side(ways, before_each=drop).values()
        shown = (f"{each:,}" for each in counts)
        yield workload.data, *shown, ms(plain), ms(tested), f"{tested / plain:.2f}"


def main() -> None:
    with database() as db:
        header = "data", "related", "related by surprise", "families", "families over related"
        print_table("Families, with customers", header, _against_related(db))
        header = "ten times", "once, ms", "ten times, ms", "ratio"
        print_table("Families of Complete Journey", header, _growth(db))
        header = "data", "rules", "significant", "all, ms", "significant, ms", "ratio"
        print_table("Significance, table to table", header, _significance(db))
