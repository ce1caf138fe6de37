"""How soon every function stops after a cancel, on long sequences, huge baskets and many groups."""

import os
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from benchmarks.harness import (
    Connection,
    connect,
    database,
    ms,
    pool,
    print_table,
    require,
    seconds,
)
from pg_assoc.workflows.functions import FUNCTIONS, declared

CANCELS = 4
# A call that would take longer is cancelled only within its first so many seconds.
LONGEST_SECONDS = float(os.environ.get("PG_ASSOC_BENCH_LONGEST", "8"))
_CANCELLED, _REFUSED = "57014", "54000"
_BASKETS = "'tid', 'item', 'sales'"
_SEQUENCES = "'tid', 'time', 'item', 'sales'"
_BY_SHOP = "group_cols => '{shop}'"
_SOME_ITEMS = "ARRAY(SELECT item FROM sales WHERE tid = 1)"


class Shape(NamedTuple):
    """`rows` selects (shop, tid, time, item). `mining` makes the rules that the `calls` apply."""

    rows: str
    mining: str
    calls: list[str]


def _without_groups(support: float) -> list[str]:
    return [
        f"assoc_rules({support}, 0.5, {_BASKETS}, NULL, output_table => 'again')",
        f"assoc_mine({support}, 0.5, {_BASKETS}, max_itemset_size => 2)",
        f"assoc_mine(NULL, 0.5, {_BASKETS}, top_k => 100)",
        *(
            f"assoc_itemsets({support}, {_BASKETS}, max_itemset_size => 3, algorithm => '{each}')"
            for each in ("auto", "apriori", "hashtree", "fpgrowth", "treeprojection")
        ),
        f"assoc_itemsets({support}, {_BASKETS}, kind => 'maximal')",
        f"assoc_preview({_BASKETS})",
        "assoc_explain('{1,2}', '{3}', 'rules')",
        f"assoc_recommend({_SOME_ITEMS}, 'rules')",
        f"assoc_recommend_all({_BASKETS}, 'rules')",
        f"assoc_evaluate({_BASKETS}, 'rules')",
        "assoc_items('sales', 'tid')",
        "assoc_one_hot('sales', 'tid', '{is_odd}')",
        "assoc_iceberg('sales', '{tid,time,item}', 2, 'price')",
        f"assoc_prepare({_BASKETS}, 'prepared')",
        f"assoc_related({_BASKETS})",
        f"assoc_related({_BASKETS}, order_by => 'surprise', customer_col => 'shop')",
        f"assoc_families({_BASKETS}, k => 1000000, customer_col => 'tid', significance => 1)",
        f"assoc_mine({support}, 0.5, {_BASKETS}, max_itemset_size => 2, significance => 0.05)",
        f"assoc_substitutes({_BASKETS}, min_expected => 1)",
        f"assoc_compare({_BASKETS}, 'shop', 'rules')",
        f"assoc_backtest({_BASKETS}, 'rules')",
        f"assoc_rule_list({support}, 0.5, {_BASKETS}, '{{yes,no}}', max_lhs_size => 1)",
        f"assoc_predict({_BASKETS}, 'rules')",
        f"assoc_sequences({support}, {_SEQUENCES})",
        f"assoc_sequences({support}, {_SEQUENCES}, max_gap => '1000')",
        f"assoc_next({support}, 0.5, {_SEQUENCES})",
        f"assoc_next({support}, 0.5, {_SEQUENCES}, within => '1000')",
        f"assoc_next({support}, 0.5, {_SEQUENCES}, significance => 0.05)",
        f"assoc_bundles({_BASKETS}, 'price')",
        f"assoc_fit({_BASKETS}, 'fitted', customer_col => 'shop')",
    ]


def _pair_rules(support: float, left_items: int) -> str:
    left = f"ARRAY(SELECT generate_series(1, {left_items})::text)"
    return f"{support}, 0.1, {_BASKETS}, NULL, max_itemset_size => 2, lhs_items => {left}"


SHAPES = {
    "200 sequences of 8,000 events": Shape(
        """SELECT tid % 4, tid, row_number() OVER (PARTITION BY tid ORDER BY random()), item
            FROM generate_series(1, 200) AS tid, generate_series(1, 8000) AS item""",
        _pair_rules(0.9, 50),
        _without_groups(0.9),
    ),
    "40 baskets of 100,000 items": Shape(
        """SELECT tid % 4, tid, item % 3, item
            FROM generate_series(1, 40) AS tid, generate_series(1, 200000) AS item
            WHERE hashint4(tid * 1000000 + item) > 0""",
        _pair_rules(0.1, 3),
        _without_groups(0.5),
    ),
    "50,000 groups of 10 baskets": Shape(
        """SELECT n / 40, n / 4, n % 4, CASE WHEN n % 4 < 2 THEN n % 4 + 1 ELSE n / 40 + n % 7 END
            FROM generate_series(0, 1999999) AS n""",
        f"0.9, 0.5, {_BASKETS}, NULL, max_rhs_size => 1, {_BY_SHOP}",
        [
            f"assoc_rules(0.9, 0.5, {_BASKETS}, NULL, output_table => 'again', {_BY_SHOP})",
            "assoc_explain('{1}', '{2}', 'pooled')",
            f"assoc_recommend('{{1}}', 'first_shop', {_BY_SHOP})",
            f"assoc_recommend_all({_BASKETS}, 'rules')",
            f"assoc_evaluate({_BASKETS}, 'rules')",
            f"assoc_evaluate({_BASKETS}, 'pooled', strata_cols => '{{shop}}')",
            "assoc_iceberg('sales', '{shop,time,item}', 2, 'price')",
            f"assoc_prepare({_BASKETS}, 'prepared', {_BY_SHOP})",
            f"assoc_compare({_BASKETS}, 'shop', 'pooled')",
            f"assoc_compare({_BASKETS}, 'shop', 'pooled', test => 'association')",
            f"assoc_backtest({_BASKETS}, 'rules')",
            f"assoc_predict({_BASKETS}, 'rules')",
        ],
    ),
}


def load(db: Connection, shape: Shape) -> None:
    """Make the table `sales`, where each basket also has an outcome, and the tables of rules."""
    db.execute("DROP SCHEMA IF EXISTS shape CASCADE; CREATE SCHEMA shape; SELECT setseed(0)")
    db.execute("SET search_path = shape, public")
    db.execute(f"""CREATE TABLE sales AS
        WITH bought (shop, tid, time, item) AS ({shape.rows})
        SELECT *, round((100 * random())::numeric, 2) AS price, time % 2 = 1 AS is_odd FROM (
            SELECT shop, tid, time, item::text FROM bought
            UNION ALL
            SELECT DISTINCT shop, tid, 0, CASE tid % 2 WHEN 0 THEN 'yes' ELSE 'no' END FROM bought
        ) AS lines""")
    db.execute("VACUUM ANALYZE sales")
    db.execute(f"SELECT assoc_rules({shape.mining}, output_table => 'rules')")
    if _BY_SHOP in shape.mining:
        db.execute(f"SELECT assoc_rules(0.4, 0.4, {_BASKETS}, NULL, output_table => 'pooled')")
        db.execute("CREATE VIEW first_shop AS SELECT * FROM rules WHERE shop = 0")


def _function_of(call: str) -> str:
    return call.partition("(")[0]


def _require_every_function(shape: Shape) -> None:
    """With many groups, only a function that takes groups has more to do than without them."""
    expected = set(FUNCTIONS)
    if _BY_SHOP in shape.mining:
        by_group = {"group_cols", "group_col", "dimension_cols", "rules_table"}
        expected = {name for name in FUNCTIONS if by_group & set(declared(name).arguments)}
    require(set(map(_function_of, shape.calls)), expected, "the functions that are cancelled")


def _run(db: Connection, call: str, cancel_after: float) -> tuple[str, float, float]:
    """Return the call's SQLSTATE or "done", its seconds, and the seconds from the cancel on."""
    with connect(db) as miner:
        miner.execute("SET search_path = shape, public; BEGIN")
        began, delay = time.perf_counter(), 0.0
        running = pool.submit(miner.execute, f"SELECT count(*) FROM {call}")
        try:
            running.exception(cancel_after)
        except TimeoutError:
            db.execute("SELECT pg_cancel_backend(%s)", [miner.info.backend_pid])
            delay = seconds(running.exception)
        took, error = time.perf_counter() - began, running.exception()
        miner.close()
    outcome = error.sqlstate if error else "done"
    require(outcome in ("done", _CANCELLED, _REFUSED), True, f"{call}: {error}")
    return outcome, took, delay


def delays(db: Connection, shape: Shape) -> Iterator[tuple[object, ...]]:
    """A call that ends by itself after the cancel counts too, since it was as late as that."""
    random, slowest = Random(0), 0.0
    for call in shape.calls:
        outcome, whole, late = _run(db, call, LONGEST_SECONDS)
        moments = (
            min(whole, LONGEST_SECONDS) * (n + random.random()) / CANCELS for n in range(CANCELS)
        )
        runs = [_run(db, call, moment) for moment in moments]
        worst = max(late, *(delay for _, _, delay in runs))
        slowest = max(slowest, worst)
        ending = {"done": "", _REFUSED: ", refused", _CANCELLED: " or more"}[outcome]
        cancelled = sum(each == _CANCELLED for each, _, _ in runs)
        yield f"`{call}`", f"{ms(whole)}{ending}", cancelled, ms(worst)
    yield "the slowest of all", "", "", ms(slowest)


def main() -> None:
    with database() as db:
        for name, shape in SHAPES.items():
            _require_every_function(shape)
            load(db, shape)
            header = "call", "whole call", f"cancelled, of {CANCELS}", "slowest cancel"
            print_table(f"Stopping on {name}", header, delays(db, shape))
