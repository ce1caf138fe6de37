"""A call with few rules on 10 M rows, in each shape that they come in, and on prepared baskets."""

from functools import partial

from benchmarks import quest
from benchmarks.harness import (
    Connection,
    SelfTimed,
    database,
    ms,
    print_table,
    require,
    seconds,
    side_by_side,
)

BASKETS = 1_000_000
SHAPES = ("ordered", "partitioned", "filtered_view", "joined_view", "arrays", "scattered")
_MONTH = BASKETS // 12 + 1
_TABLES = f"""
    CREATE TABLE ordered AS SELECT tid, 'item ' || item AS item FROM quest;
    CREATE TABLE partitioned (LIKE ordered) PARTITION BY RANGE (tid);
    {
    "".join(
        f"CREATE TABLE month_{n} PARTITION OF partitioned"
        f" FOR VALUES FROM ({n * _MONTH}) TO ({(n + 1) * _MONTH});"
        for n in range(12)
    )
}
    INSERT INTO partitioned TABLE ordered;
    CREATE VIEW filtered_view AS SELECT * FROM ordered WHERE tid > 0;
    CREATE TABLE products AS SELECT DISTINCT item AS id, 'item ' || item AS name FROM quest;
    CREATE VIEW joined_view AS SELECT tid, name AS item FROM quest JOIN products ON id = item;
    CREATE TABLE scattered AS
        SELECT md5(tid::text)::uuid AS tid, now() AS sold_at, 1.5 AS price, 2 AS quantity, item
        FROM ordered ORDER BY random();
    CREATE TABLE arrays AS SELECT tid, array_agg(item) AS item FROM ordered GROUP BY tid;
    CREATE TABLE tonight AS
        SELECT tid + {BASKETS} AS tid, item FROM ordered WHERE tid <= {BASKETS // 100}"""


def load(db: Connection) -> None:
    quest.load(db, "quest", BASKETS)
    db.execute(_TABLES)
    db.execute("VACUUM (FREEZE, ANALYZE)")
    db.execute("CHECKPOINT")


def mined(db: Connection, table: str) -> list[tuple]:
    columns = "NULL, NULL" if table == "prepared" else "'tid', 'item'"
    return db.execute(f"SELECT * FROM assoc_mine(0.007, 0.9, {columns}, '{table}')").fetchall()


def prepare(db: Connection, table: str, append: bool = False) -> None:
    db.execute(f"SELECT assoc_prepare('tid', 'item', '{table}', 'prepared', append => {append})")


def shapes(db: Connection):
    expected = mined(db, "ordered")
    for table in SHAPES:
        require(mined(db, table), expected, table)
        item = "unnest(item)" if table == "arrays" else "item"
        grouped = f"SELECT {item}, count(*) FROM {table} GROUP BY 1"
        times = side_by_side(
            {
                "ours": partial(mined, db, table),
                "floor": partial(db.execute, grouped, prepare=False),
            }
        )
        yield table, *map(ms, times.values()), f"{times['ours'] / times['floor']:.1f}"


def prepared(db: Connection):
    def anew():
        db.execute("DROP TABLE IF EXISTS prepared")
        return SelfTimed(seconds(partial(prepare, db, "ordered")))

    anew()
    require(mined(db, "prepared"), mined(db, "ordered"), "prepared baskets")
    sizes = "SELECT pg_total_relation_size('prepared'), pg_total_relation_size('ordered')"
    small, large = db.execute(sizes).fetchone()
    yield "MB", f"{small / 2**20:.0f}", f"{large / 2**20:.0f}", f"{small / large:.3f}"
    times = side_by_side({name: partial(mined, db, name) for name in ("prepared", "ordered")}, 5)
    yield "a call", *map(ms, times.values()), f"{times['prepared'] / times['ordered']:.3f}"
    times = side_by_side({"all": anew, "more": partial(prepare, db, "tonight", append=True)}, 5)
    share = f"{times['more'] / times['all']:.3f}"
    yield "appending 1%; preparing all", ms(times["more"]), ms(times["all"]), share


def main() -> None:
    with database() as db:
        load(db)
        header = "input", "assoc_mine", "GROUP BY item", "ours over GROUP BY"
        print_table("10 M rows, few rules", header, shapes(db))
        print_table(
            "Prepared baskets", ("", "prepared", "the ordered table", "ratio"), prepared(db)
        )
