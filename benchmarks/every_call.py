"""Times every SQL function, Python method and command on a tiny and a large generated shop.

Any other tool needs the rows grouped into baskets first, by SQL or by pandas. So each time is given
beside that of the grouping alone, which shows the calls that cost more than their input explains.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

import pg_assoc
from benchmarks.generated_shop import STORES, order_lines, product_name
from benchmarks.harness import Connection, database, ms, print_table, require, side_by_side

GROUPING = "only grouping the rows"
CONFIDENCE = 0.1
CART = [product_name(number) for number in (0, 2, 5, 9, 14)]
# The rule list predicts an order's store.
TARGETS = STORES.tolist()

Calls = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Shop:
    orders: int
    products: int
    support: float
    sequence_support: float


TINY = Shop(orders=40, products=20, support=0.1, sequence_support=0.9)
LARGE = Shop(orders=300_000, products=30_000, support=0.00005, sequence_support=0.002)


def load(db: Connection, file: Path) -> None:
    db.execute("""DROP SCHEMA IF EXISTS shop CASCADE; CREATE SCHEMA shop;
        SET search_path = shop, public; SET client_min_messages = error;
        CREATE TABLE sales (order_id text, customer text, sold_at timestamp, store text,
            product text, paid numeric(8, 2))""")
    with db.cursor().copy("COPY sales FROM STDIN (FORMAT csv, HEADER)") as copy:
        copy.write(file.read_bytes())
    ticks = ", ".join(f"bool_or(product = '{product_name(n)}') AS has_{n}" for n in range(10))
    db.execute(f"""CREATE TABLE ticks AS SELECT order_id, {ticks} FROM sales GROUP BY 1;
        CREATE TABLE orders AS SELECT order_id, min(store) AS store, min(sold_at) AS sold_at,
            sum(paid) AS paid, count(*) AS lines FROM sales GROUP BY 1;
        CREATE TABLE labelled AS SELECT order_id, product FROM sales
            UNION ALL SELECT order_id, store FROM orders""")
    db.execute("VACUUM ANALYZE")


def sql_calls(db: Connection, shop: Shop) -> Calls:
    """Return each SQL function's call. Those that make rules come before those that apply them."""
    rows, thresholds = "'order_id', 'product', 'sales'", f"{shop.support}, {CONFIDENCE}"
    events = "'customer', 'sold_at', 'product', 'sales'"
    measured = "(count, support, confidence, lift)"
    rule_list = f"assoc_rule_list({thresholds}, 'order_id', 'product', 'labelled', ARRAY{TARGETS})"
    db.execute(f"CREATE TABLE list AS SELECT * FROM {rule_list}")
    relations = {
        GROUPING: "(SELECT array_agg(product) FROM sales GROUP BY order_id)",
        "assoc_rules": f"assoc_rules({thresholds}, {rows}, 'shop')",
        "assoc_mine": f"assoc_mine({thresholds}, {rows})",
        "assoc_itemsets": f"assoc_itemsets({shop.support}, {rows})",
        "assoc_preview": f"assoc_preview({rows})",
        "assoc_prepare": f"assoc_prepare({rows}, 'prepared')",
        "assoc_fit": f"assoc_fit({rows}, 'fitted', customer_col => 'customer')",
        "assoc_families": f"assoc_families({rows}, customer_col => 'customer')",
        "assoc_related": f"assoc_related({rows})",
        "assoc_substitutes": f"assoc_substitutes({rows})",
        "assoc_sequences": f"assoc_sequences({shop.sequence_support}, {events})",
        "assoc_next": f"assoc_next({shop.sequence_support}, {CONFIDENCE}, {events})",
        "assoc_bundles": f"assoc_bundles({rows}, 'paid')",
        "assoc_rule_list": rule_list,
        "assoc_predict": f"assoc_predict({rows}, 'list')",
        "assoc_recommend": f"assoc_recommend(ARRAY{CART}, 'fitted')",
        "assoc_recommend_all": f"assoc_recommend_all({rows}, 'fitted')",
        "assoc_backtest": f"assoc_backtest({rows}, 'fitted')",
        "assoc_evaluate": f"assoc_evaluate({rows})",
        "assoc_compare": f"assoc_compare({rows}, 'store')",
        "assoc_explain": f"assoc_explain(ARRAY{CART[:1]}, ARRAY{CART[1:2]})",
        "assoc_measures": f"(SELECT m.* FROM assoc_rules, assoc_measures{measured} AS m)",
        "assoc_p_value": f"(SELECT assoc_p_value{measured} FROM assoc_rules)",
        "assoc_log_p_value": f"(SELECT assoc_log_p_value{measured} FROM assoc_rules)",
        "assoc_items": "assoc_items('orders', 'order_id')",
        "assoc_one_hot": "assoc_one_hot('ticks', 'order_id')",
        "assoc_iceberg": "assoc_iceberg('sales', '{store, product, customer}', 10)",
    }

    def count_rows(relation: str) -> int:
        # Counting the whole row makes PostgreSQL compute every column.
        return db.execute(f"SELECT count(found) FROM {relation} AS found").fetchone()[0]

    return {name: partial(count_rows, relation) for name, relation in relations.items()}


def python_calls(db: Connection, shop: Shop, frame: pd.DataFrame, file: Path) -> Calls:
    """Return each Python call. A question's time leaves out the reading of its baskets."""
    columns = {"tid": "order_id", "item": "product"}
    details = {"customer_col": "customer", "time_col": "sold_at", "value_col": "paid"}
    baskets = pg_assoc.baskets(frame, **columns, **details)
    by_store = pg_assoc.baskets(frame, **columns, group_cols=["store"])
    rules, fitted = baskets.rules(shop.support, CONFIDENCE), baskets.fit()
    stores = frame.drop_duplicates("order_id").assign(product=frame["store"])
    labelled = pg_assoc.baskets(pd.concat([frame, stores]), **columns)
    rule_list = labelled.rule_list(shop.support, CONFIDENCE, TARGETS)
    names = {product_name(number): f"Product {number}" for number in range(shop.products)}
    client = pg_assoc.connect(db.info.dsn)
    parquet, page = file.with_name("rules.parquet"), file.with_name("page.html")
    return {
        GROUPING: lambda: frame.groupby("order_id")["product"].agg(list),
        "baskets": lambda: pg_assoc.baskets(frame, **columns),
        "baskets, with every column": lambda: pg_assoc.baskets(frame, **columns, **details),
        "read": lambda: pg_assoc.read(file, **columns),
        "read, with every column": lambda: pg_assoc.read(file, **columns, **details),
        "mine": lambda: pg_assoc.mine(frame.order_id, frame["product"], shop.support, CONFIDENCE),
        "rules": lambda: baskets.rules(shop.support, CONFIDENCE),
        "itemsets": lambda: baskets.itemsets(shop.support),
        "preview": baskets.preview,
        "fit": baskets.fit,
        "families": baskets.families,
        "related": baskets.related,
        "substitutes": baskets.substitutes,
        "sequences": lambda: baskets.sequences(shop.sequence_support),
        "next": lambda: baskets.next(shop.sequence_support, CONFIDENCE),
        "bundles": baskets.bundles,
        "rule_list": lambda: labelled.rule_list(shop.support, CONFIDENCE, TARGETS),
        "analyze": lambda: baskets.analyze(page),
        "predict": lambda: rule_list.predict(baskets),
        "recommend": lambda: fitted.recommend(CART),
        "recommend_all": lambda: fitted.recommend_all(baskets),
        "backtest": lambda: fitted.backtest(baskets),
        "evaluate": lambda: rules.evaluate(baskets),
        "compare": lambda: rules.compare(by_store),
        "explain": lambda: rules.explain(CART[:1], CART[1:2]),
        "measures": rules.measures,
        "p_value": rules.p_value,
        "log_p_value": rules.log_p_value,
        "best": lambda: rules.best(20),
        "report": lambda: rules.report(page),
        "named": lambda: fitted.named(names).to_arrow(),
        "to_arrow": fitted.to_arrow,
        "to_polars": fitted.to_polars,
        "to_pandas": fitted.to_pandas,
        "save, as CSV": lambda: fitted.save(file.with_name("rules.csv")),
        "save, as Parquet": lambda: fitted.save(parquet),
        "load": lambda: pg_assoc.load(parquet),
        "db.baskets": lambda: client.baskets("shop.sales", **columns),
        "db.baskets, with every column": lambda: client.baskets("shop.sales", **columns, **details),
        "db.write": lambda: client.write(fitted, "written", "shop"),
        "db.rules": lambda: client.rules("shop.written"),
    }


def commands(db: Connection, shop: Shop, file: Path) -> Calls:
    """Return each command that reads baskets or rules. Its time includes starting Python."""
    data, page = (f"--output={file.with_name(name)}" for name in ("found.csv", "page.html"))
    support, confidence = f"--support={shop.support}", f"--confidence={CONFIDENCE}"
    customer, time, value = "--customer=customer", "--time=sold_at", "--value=paid"
    in_time = [customer, time, f"--support={shop.sequence_support}"]
    flags = {
        "mine": [support, confidence, data],
        "itemsets": [support, data],
        "fit": [customer, data],
        "families": [customer, data],
        "related": [data],
        "substitutes": [data],
        "sequences": [*in_time, data],
        "next": [*in_time, confidence, data],
        "bundles": [value, data],
        "analyze": [customer, time, value, page],
    }
    gather = (
        "import pandas, sys; pandas.read_csv(sys.argv[1]).groupby('order_id')['product'].agg(list)"
    )
    command = ["-m", "pg_assoc.cli"]
    arguments = {GROUPING: ["-c", gather, file]}
    for name, more in flags.items():
        arguments[name] = [*command, name, file, "--tid=order_id", "--item=product", *more]
    arguments["report"] = [
        *command,
        "report",
        f"--dsn={db.info.dsn}",
        "--table=shop.assoc_rules",
        page,
    ]
    run = partial(subprocess.run, check=True, capture_output=True)
    return {name: partial(run, [sys.executable, *each]) for name, each in arguments.items()}


def require_equal_counts(sql: Calls, python: Calls, shell: Calls, file: Path) -> None:
    """Run every call once, and hold the three interfaces to the same number of rows."""
    counts = {name.removeprefix("assoc_"): call() for name, call in sql.items()}
    results = {name: call() for name, call in python.items()}
    # Some of SQL's calls return a summary, and the preview goes as far as its time allows.
    compared = (counts.keys() & results.keys()) - {GROUPING, "rules", "fit", "preview", "explain"}
    for name in sorted(compared):
        require(len(results[name]), counts[name], name)
    for name in sorted(compared & shell.keys()):
        shell[name]()
        require(len(pd.read_csv(file.with_name("found.csv"))), counts[name], f"pg-assoc {name}")


def times_on(db: Connection, shop: Shop) -> list[dict[str, float]]:
    """Return the seconds of each call in SQL, in Python and in the shell."""
    with tempfile.TemporaryDirectory() as folder:
        frame, file = order_lines(shop.orders, shop.products), Path(folder) / "sales.csv"
        frame.to_csv(file, index=False)
        load(db, file)
        sql, python = sql_calls(db, shop), python_calls(db, shop, frame, file)
        shell = commands(db, shop, file)
        require_equal_counts(sql, python, shell, file)
        return [side_by_side(calls) for calls in (sql, python, shell)]


def rows(tiny: dict[str, float], large: dict[str, float]) -> Iterator[tuple[str, ...]]:
    for name, took in large.items():
        yield name, ms(tiny[name]), ms(took), f"{took / large[GROUPING]:.2f}"


def main() -> None:
    with database() as db, warnings.catch_warnings(action="ignore"):
        tiny, large = times_on(db, TINY), times_on(db, LARGE)
    header = "call", "tiny, ms", "large, ms", "large, over the grouping"
    for title, *times in zip(("SQL", "Python", "The command"), tiny, large, strict=True):
        print_table(title, header, rows(*times))
