"""Times recommending and evaluating against their goals."""

from benchmarks import quest
from benchmarks.harness import (
    Connection,
    database,
    ms,
    print_table,
    require,
    seconds,
    side_by_side,
)

# A few generated baskets are empty, so this leaves a little over 100,000.
BASKETS, LEAST_RULES, CONFIDENCE = 100_500, 50_000, 0.5

_INPUT = "'tid', 'item', 'sales'"
# Both sides compute every column of every row, and send only this.
_DIGEST = "SELECT count(*), sum(hashtext(concat(tid, item, pre, ruleid))), max(lift) FROM ({}) AS o"
_OURS = f"SELECT * FROM assoc_recommend_all({_INPUT})"

# The plain joins get their tables, indexes, integer items, ranked rules and memory for free.
_PREPARED = """
SET work_mem = '1GB'; SET jit = off;
CREATE TABLE baskets AS SELECT tid, array_agg(item) AS items FROM sales GROUP BY tid;
CREATE INDEX ON baskets USING gin (items);
CREATE TABLE ranked AS
    WITH sold AS (SELECT item, count(*) FROM sales GROUP BY item)
    SELECT DISTINCT ON (ruleid) ruleid, pre, confidence, lift, sold.item AS rarest,
        pre::int[] AS wants, post::int[] AS gives,
        dense_rank() OVER (ORDER BY confidence DESC, lift DESC, ruleid)::int AS rank
    FROM assoc_rules, unnest(pre::int[]) AS item JOIN sold USING (item) ORDER BY ruleid, sold.count;
CREATE INDEX ON ranked (rarest)"""
_JOINS = {
    "a GIN index on the baskets": "ranked JOIN baskets ON items @> wants",
    "each rule's rarest item": """(SELECT *, unnest(items) AS held FROM baskets) AS baskets
        JOIN ranked ON rarest = held AND wants <@ items""",
}
_PLAIN = """
SELECT tid, item, confidence, lift, pre, ruleid FROM (
    SELECT *, row_number() OVER (PARTITION BY tid ORDER BY rank, item::text COLLATE "C") AS place
    FROM (
        SELECT tid, item, min(rank) AS rank
        FROM (SELECT tid, items, rank, unnest(gives) AS item FROM {} WHERE NOT gives <@ items) AS o
        WHERE item <> ALL (items) GROUP BY tid, item
    ) AS best
) AS placed JOIN ranked USING (rank) WHERE place <= 5"""


def support_for_enough_rules(db: Connection) -> float:
    """The highest that gives LEAST_RULES, to the basket."""
    preview = f"SELECT support FROM assoc_preview({_INPUT}, %s, '10s') WHERE rules >= %s"
    low = db.execute(preview, [CONFIDENCE, LEAST_RULES]).fetchall()[0][0]
    last = f"""SELECT support FROM assoc_mine(%s, %s, {_INPUT})
        ORDER BY support DESC OFFSET {LEAST_RULES - 1} LIMIT 1"""
    return float(db.execute(last, [low, CONFIDENCE]).fetchall()[0][0])


def _recommend_all(db: Connection) -> list[tuple[str, str, str]]:
    def digest(query: str) -> object:
        return db.execute(_DIGEST.format(query)).fetchone()

    expected, plain = digest(_OURS), {}
    # These take long, so each runs once, and that run is also the check.
    for name, join in _JOINS.items():
        plain[name] = seconds(lambda j=join: require(digest(_PLAIN.format(j)), expected, j))
    ours = side_by_side({"ours": lambda: digest(_OURS)})["ours"]
    return [
        ("`assoc_recommend_all`", ms(ours), "10,000 ms"),
        *(
            (f"plain SQL, by {name}", f"{ms(each)} ({each / ours:.1f} times ours)", "10 times ours")
            for name, each in plain.items()
        ),
    ]


def _evaluate(db: Connection, mine: str, rules: int) -> list[tuple[str, str, str]]:
    evaluate = f"SELECT count(*) FROM assoc_evaluate({_INPUT})"
    same = f"{evaluate} JOIN assoc_rules USING (ruleid, count, support, confidence, lift)"
    require(db.execute(same).fetchone(), (rules,), "assoc_evaluate")
    times = side_by_side(
        {"evaluate": lambda: db.execute(evaluate), "mine": lambda: db.execute(mine)},
        before_each=lambda: db.execute("VACUUM assoc_rules"),
    )
    return [
        ("`assoc_evaluate`", ms(times["evaluate"]), "no slower than mining"),
        ("mining those rules", ms(times["mine"]), ""),
    ]


def main() -> None:
    with database() as db:
        quest.load(db, "sales", BASKETS)
        db.execute("VACUUM ANALYZE sales")
        support = support_for_enough_rules(db)
        mine = f"SELECT total_rules FROM assoc_rules({support}, {CONFIDENCE}, {_INPUT}, NULL)"
        rules = db.execute(mine).fetchall()[0][0]
        db.execute(_PREPARED)
        db.execute("VACUUM ANALYZE")
        baskets = db.execute("SELECT count(*) FROM baskets").fetchall()[0][0]
        rows = [*_recommend_all(db), *_evaluate(db, mine, rules)]
    title = f"{rules:,} rules and {baskets:,} Quest baskets (T10 I4)"
    print_table(title, ("call", "ms", "goal"), rows)
