"""One basket's offers on a warm connection, and in Python, beside plain SQL and release 0.2.0."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from benchmarks import release
from benchmarks.harness import Connection, print_table, require, seconds
from pg_assoc.postgres.stored.rule_columns import SERVING_KEY
from testbed import workloads

INDEX = "CREATE INDEX ON {} (coalesce(pre[1], ''), coalesce(pre[array_upper(pre, 1)], ''))"
INTEGER_INDEX = r"CREATE INDEX ON kinds (btrim(replace(item, '_', ''), E'0+- \t\n\r'))"
_OURS = "SELECT item FROM assoc_recommend(%(basket)s::text[], '{}'{})"
_ADDING_UP = f"""
    SELECT post[1] FROM fitted
    WHERE {SERVING_KEY} = ANY (%(basket)s::text[] || ARRAY['', '@' || %(customer)s::text])
        AND post[1] <> ALL (%(basket)s::text[])
    GROUP BY 1 HAVING sum(weight) > 0 ORDER BY sum(weight) DESC LIMIT 5"""
_CARTS = """
    SELECT (array_agg(product::text ORDER BY product))[:10], min(household)
    FROM completejourney_raw GROUP BY basket HAVING count(*) >= 10
    ORDER BY hashint8(basket) LIMIT 200"""
_KINDS = """
    CREATE TABLE kinds AS
    SELECT product::text AS item, 'type: ' || type AS parent FROM completejourney_products
    UNION SELECT 'type: ' || type, 'category: ' || category FROM completejourney_products
    WHERE type IS NOT NULL"""
_IN_PYTHON = """
import json, sys, time
import pg_assoc
rules = pg_assoc.read(sys.argv[1], "tid", "item").rules(0.0001, 0.5, max_rhs_size=1)
times, offers = [], []
for basket in json.loads(sys.argv[2]):
    began = time.perf_counter()
    offered = rules.recommend(basket)
    times.append(time.perf_counter() - began)
    offers.append(list(map(list, offered)))
print(json.dumps([len(rules), times, offers]))
"""
Carts = list[dict[str, object]]
Asking = Callable[[dict[str, object]], list[tuple[str]]]


def asking(db: Connection, query: str) -> Asking:
    return lambda cart: db.execute(query, cart, prepare=False).fetchall()


def medians(contestants: Mapping[str, Asking], carts: Carts) -> list[float]:
    """Return each contestant's median seconds for a cart. They take turns at each cart."""
    times = [[seconds(partial(ask, cart)) for ask in contestants.values()] for cart in carts * 3]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def line(work: str, ours: float, against: str, theirs: float) -> tuple[str, ...]:
    return work, f"{ours * 1000:.2f}", against, f"{theirs * 1000:.2f}", f"{ours / theirs:.3f}"


def fitted(db: Connection, carts: Carts) -> Iterator[tuple[str, ...]]:
    for customer_col in (None, "household"):
        fit = """SELECT * FROM assoc_fit('basket', 'product', 'completejourney_raw', 'fitted',
            customer_col => %s)"""
        db.execute("DROP TABLE IF EXISTS fitted, fitted_summary")
        rules = db.execute(fit, [customer_col]).fetchone()[2]
        db.execute("VACUUM fitted")
        asked = [cart if customer_col else cart | {"customer": None} for cart in carts]
        contestants = {
            "ours": asking(db, _OURS.format("fitted", ", customer => %(customer)s::int")),
            "plain": asking(db, _ADDING_UP),
        }
        for cart in asked[:20]:
            require(*(ask(cart) for ask in contestants.values()), str(cart))
        ours, plain = medians(contestants, asked)
        work = f"{rules:,} fitted rules, {'with' if customer_col else 'no'} customers"
        yield line(work, ours, "one indexed statement", plain)


def mined(sides: release.Sides, carts: Carts) -> Iterator[tuple[str, ...]]:
    db = sides["now"]
    for support in (0.00025, 0.0001):
        db.execute("DROP TABLE IF EXISTS rules, rules_summary")
        mine = (
            "SELECT * FROM assoc_rules(%s, 0.5, 'tid', 'item', 'retail', output_table => 'rules')"
        )
        rules = db.execute(mine, [support]).fetchone()[2]
        for index in ("no", "their"):
            if index == "their":
                db.execute(INDEX.format("rules"))
            db.execute("VACUUM ANALYZE rules")
            contestants = {
                name: asking(each, _OURS.format("rules", "")) for name, each in sides.items()
            }
            for cart in carts[:10]:
                require(*(ask(cart) for ask in contestants.values()), str(cart))
            released, ours = medians(contestants, carts if index == "their" else carts[:10])
            yield line(f"{rules:,} mined rules, {index} index", ours, release.RELEASE, released)


def with_a_taxonomy(sides: release.Sides, carts: Carts) -> Iterator[tuple[str, ...]]:
    db = sides["now"]
    db.execute(_KINDS)
    edges = db.execute("SELECT count(*) FROM kinds").fetchone()[0]
    for type, index in (("text", "CREATE INDEX ON kinds (item)"), ("int", INTEGER_INDEX)):
        rows = f"SELECT basket, product::{type} FROM completejourney_raw"
        for table, taxonomy in (("plain", None), ("general", "kinds")):
            db.execute(f"DROP TABLE IF EXISTS {table}, {table}_summary")
            db.execute(
                """SELECT assoc_rules(0.001, 0.2, 'basket', 'product', max_itemset_size => 2,
                    input_query => %s, output_table => %s, taxonomy => %s)""",
                [rows, table, taxonomy],
            )
            db.execute(f"{INDEX.format(table)}; ANALYZE {table}")
        contestants = {table: asking(db, _OURS.format(table, "")) for table in ("general", "plain")}
        released = asking(sides[release.RELEASE], _OURS.format("general", ""))
        for state in ("no", "an"):
            db.execute(f"{index if state == 'an' else ''}; ANALYZE kinds")
            for cart in carts[:2]:
                require(contestants["general"](cart), released(cart), str(cart))
            ours, plain = medians(contestants, carts[:50])
            work = f"{type} items, a taxonomy of {edges:,} rows with {state} index"
            yield line(work, ours, "no taxonomy", plain)


def in_python(carts: Carts) -> Iterator[tuple[str, ...]]:
    arguments = workloads.SHARED / "data/retail.csv.gz", json.dumps([c["basket"] for c in carts])
    (_, released, expected), (rules, times, offers) = (
        json.loads(subprocess.check_output([*python, "-c", _IN_PYTHON, *arguments]))
        for python in ([release.released_python(), "-I"], [sys.executable])
    )
    require(offers, expected, "the offers in Python")
    work = f"`rules.recommend` on {rules:,} mined rules"
    yield line(work, statistics.median(times), release.RELEASE, statistics.median(released))
    yield line("its first call, which builds the index", times[0], release.RELEASE, released[0])


def lines(sides: release.Sides) -> Iterator[tuple[str, ...]]:
    db = sides["now"]
    workloads.load(db, "retail")
    for data in ("completejourney.raw", "completejourney.products"):
        workloads.load_raw(db, data)
    sampled = "SELECT array_agg(item) FROM retail WHERE tid % 500 = 7 GROUP BY tid ORDER BY tid"
    of_retail: Carts = [{"basket": items} for (items,) in db.execute(sampled)]
    of_journey: Carts = [{"basket": items, "customer": who} for items, who in db.execute(_CARTS)]
    yield from fitted(db, of_journey)
    yield from mined(sides, of_retail)
    yield from with_a_taxonomy(sides, of_journey)
    yield from in_python(of_retail)


def main() -> None:
    with release.both_versions() as sides:
        print_table("One basket", ("work", "ms", "against", "ms", "ours over that"), lines(sides))
