"""SQL, prepared baskets, the client and frames give the same rows, for every function."""

import pickle
import sys
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from pg_assoc.frames.labels import label
from pg_assoc.workflows.functions import FUNCTIONS
from testbed import client_calls, sql_calls
from testbed.client_calls import with_labels
from testbed.sql_calls import as_relations, create, run

pytestmark = [pytest.mark.in_backend, pytest.mark.filterwarnings("ignore::UserWarning")]

# For each type, its value for a number.
TYPES = {
    "text": lambda n: ["a", "b", "B", 'a "b"', "", "é", "NULL"][n] if n < 7 else f"x, {n}",
    "bigint": lambda n: 11 * n - 20,
    "float8": lambda n: n / 4,
    "numeric": lambda n: Decimal(25 * n).scaleb(-2),
    "date": lambda n: date.fromordinal(738000 + 20 * n),
    "timestamptz": lambda n: datetime.fromtimestamp(1.5 * n, UTC),
    "uuid": lambda n: UUID(int=n << 100),
}


def from_logarithms(value):
    """Windows and the Linux server round a logarithm differently, in its last digit."""
    is_inexact = sys.platform == "win32" and isinstance(value, float)
    return pytest.approx(value, rel=1e-12) if is_inexact else value


def call(db, function, *arguments, **options):
    rows = sql_calls.call(db, function, *arguments, **options)
    if function in ("assoc_evaluate", "assoc_compare", "assoc_substitutes", "assoc_families"):
        return [tuple(map(from_logarithms, row)) for row in rows]
    return rows


def arrow_table(columns):
    """Return a table of several chunks. pyarrow 21 cannot infer the type of a UUID."""
    arrays = {
        name: pa.array([each and each.bytes for each in values], pa.uuid())
        if UUID in map(type, values)
        else values
        for name, values in columns.items()
    }
    return pa.Table.from_batches(pa.table(arrays).to_batches(max_chunksize=5))


FRAMES = {
    "pandas": pd.DataFrame,
    "polars": lambda columns: pl.DataFrame(columns, strict=False),
    "arrow": arrow_table,
    "columns": dict,
}


# Python has no counterpart of these, which reshape or count a wide table where it lies.
ONLY_IN_SQL = {"assoc_items", "assoc_iceberg"}
COMPARED = set()


def compares(*names):
    """Note the functions that a test compares between the hosts."""
    COMPARED.update(f"assoc_{name}" for name in names)
    return lambda test: test


def test_no_function_is_left_out():
    assert set(FUNCTIONS) - ONLY_IN_SQL == COMPARED
    methods = {f"assoc_{name}" for each in (pg_assoc.Baskets, pg_assoc.Rules) for name in dir(each)}
    assert methods.isdisjoint(ONLY_IN_SQL)
    assert methods & set(FUNCTIONS) == client_calls.FUNCTIONS


@st.composite
def shops(draw):
    """A question, and its baskets as rows of any types, with gaps and repeats."""
    baskets, support, confidence, options = draw(strategies.rule_questions())
    item_type, id_type, shop_type = (draw(st.sampled_from(list(TYPES))) for _ in range(3))
    value_of = {name: TYPES[item_type](n) for n, name in enumerate(strategies.ITEMS)}
    shop_of = st.sampled_from([None, *map(TYPES[shop_type], (3, 4))])
    rows = [
        (shop, TYPES[id_type](n // 2), bool(n % 2), value_of[item])
        for n, basket in enumerate(baskets)
        for shop in [draw(shop_of)]
        for item in sorted(basket)
    ]
    rows += [*rows[::4], (None, None, True, value_of["a"]), (None, TYPES[id_type](99), True, None)]

    def named(name):
        return str(value_of.get(name, name))

    for option, value in options.items():
        if option in ("taxonomy", "item_values"):
            second = named if option == "taxonomy" else Decimal
            options[option] = [(named(item), second(other)) for item, other in value]
        elif isinstance(value, list):
            options[option] = list(map(named, value))
    columns = f"shop {shop_type}, member {id_type}, is_late bool, item {item_type}"
    collated = columns.replace("shop text", 'shop text COLLATE "C"')
    return collated, draw(st.permutations(rows)), support, confidence, options, [*value_of.values()]


def as_text(group):
    """pandas holds integers as floats if there is a null among them, and a group keeps its type."""
    return str(int(group) if isinstance(group, float) and group.is_integer() else group)


def some_of(options, *names):
    return {name: value for name, value in options.items() if name in names}


@compares(
    *("rules", "prepare", "evaluate", "recommend", "recommend_all", "backtest", "compare"),
    *("explain", "itemsets", "related", "substitutes", "preview"),
)
@examples(60)
@given(shops(), st.sampled_from(list(FRAMES)), st.booleans(), st.data())
def test_rules_and_what_is_done_with_them(db, dsn, shop, frame, is_grouped, data):
    columns, rows, support, confidence, options, items = shop
    for name in ("assoc_rules", "own", "again", "prepared"):
        db.execute(f"DROP TABLE IF EXISTS {name}, {name}_summary CASCADE")
    create(db, "sales", columns, rows)
    groups, tid = ["shop"] * is_grouped, ["member", "is_late"]
    run(db, support, confidence, "member, is_late", group_cols=groups or None, **options)
    table = db.execute("SELECT * FROM assoc_rules ORDER BY ruleid").fetchall()
    values = dict(zip(("shop", *tid, "item"), map(list, zip(*rows, strict=True)), strict=True))
    pre, post = (
        data.draw(st.lists(st.sampled_from(some), min_size=1, max_size=2))
        for some in (items[:4], items[4:])
    )
    sql_input = "member, is_late", "item", "sales"
    # Prepared in two calls, which share baskets.
    for half in (0, 1):
        query = f"SELECT * FROM sales WHERE hashtext(ctid::text) & 1 = {half}"
        more = {"group_cols": ["shop"], "append": True, "input_query": query}
        call(db, "assoc_prepare", *sql_input[:2], None, "prepared", **more)
    prepared = None, None, "prepared"
    run(
        db,
        support,
        confidence,
        *prepared,
        group_cols=groups or None,
        output_table="again",
        **options,
    )
    assert db.execute("SELECT * FROM again ORDER BY ruleid").fetchall() == table
    for function in ("assoc_evaluate", "assoc_recommend_all", "assoc_backtest"):
        assert sorted(call(db, function, *prepared)) == sorted(call(db, function, *sql_input))

    with pg_assoc.connect(dsn) as client:
        read = with_labels(client.baskets("sales", tid, "item", group_cols=groups))
        mined = read.rules(support, confidence, **as_relations(db, options))
        client.write(mined, "own")
        held = with_labels(pg_assoc.baskets(FRAMES[frame](values), tid, "item", group_cols=groups))
        framed = held.rules(support, confidence, **options)
        ways = [(mined, read), (framed, held), (with_labels(client.rules()), held)]
    ways.append((pickle.loads(pickle.dumps(framed)), read))

    assert db.execute("SELECT * FROM own ORDER BY ruleid").fetchall() == table
    records = [
        db.execute(f"SELECT to_jsonb(s) - 'mined_at' FROM {name}_summary AS s").fetchone()
        for name in ("own", "assoc_rules")
    ]
    assert records[0] == records[1]
    for rules, baskets in ways:
        assert [(*map(as_text, rule[: len(groups)]), *rule[len(groups) :]) for rule in rules] == [
            (*map(as_text, row[: len(groups)]), *row[len(groups) :][:8]) for row in table
        ]
        assert list(rules.evaluate(baskets)) == call(db, "assoc_evaluate", *sql_input)
        assert sorted(rules.recommend_all(baskets, k=2)) == sorted(
            call(db, "assoc_recommend_all", *sql_input, k=2)
        )
        assert list(rules.backtest(baskets)) == call(db, "assoc_backtest", *sql_input)
        if is_grouped:
            assert list(rules.compare(baskets)) == call(db, "assoc_compare", *sql_input, "shop")
        else:
            assert list(rules.recommend(pre)) == call(db, "assoc_recommend", pre)
    if is_grouped:
        return
    names = [list(map(label, side)) for side in (pre, post)]
    explained = call(db, "assoc_explain", *names)
    assert [list(rules.explain(pre, post)) for rules, _ in ways[:3]] == [explained] * 3
    assert list(ways[3][0].explain(pre, post, held)) == explained
    for_itemsets = some_of(options, "max_itemset_size", "exclude_items", "taxonomy", "algorithm")
    for_preview = some_of(
        options, "max_rhs_size", "lhs_items", "taxonomy", "min_lift", "significance"
    )
    for_related = some_of(options, "min_count", "lhs_items", "include_items")
    for_substitutes = {"min_expected": 1, **some_of(options, "taxonomy")}
    assert call(db, "assoc_explain", *names, "again") == explained
    with pg_assoc.connect(dsn) as client:
        from_pieces = with_labels(client.baskets("prepared"))
    for baskets in (read, held, from_pieces):
        assert list(baskets.itemsets(0.2, **for_itemsets)) == call(
            db, "assoc_itemsets", 0.2, *sql_input, **for_itemsets
        )
        assert list(baskets.related(**for_related)) == call(
            db, "assoc_related", *sql_input, **for_related
        )
        assert list(baskets.substitutes(**for_substitutes)) == call(
            db, "assoc_substitutes", *sql_input, **for_substitutes
        )
        assert list(baskets.preview(confidence, **for_preview)) == call(
            db, "assoc_preview", *sql_input, confidence, **for_preview
        )


class Shop:
    """Rows of (shop, id, detail, item) in a table, and as each Python host reads them.

    SQL's functions here take no groups, so a grouped answer is compared with a call for each shop.
    """

    def __init__(self, db, rows, detail_type, data):
        self._db, self._is_grouped = db, data.draw(st.booleans())
        self._frame = FRAMES[data.draw(st.sampled_from(list(FRAMES)))]
        item_type, id_type = (data.draw(st.sampled_from(list(TYPES))) for _ in range(2))
        self._value_of = {name: TYPES[item_type](n) for n, name in enumerate(strategies.ITEMS)}
        typed = [
            (owner % 3, TYPES[id_type](owner), detail, self._value_of[item])
            for owner, detail, item in rows
        ]
        self._rows = [*typed, (0, None, None, self._value_of["a"])]
        data.draw(st.randoms(use_true_random=True)).shuffle(self._rows)
        columns = f"shop int, id {id_type}, detail {detail_type}, item {item_type}"
        create(db, "sales", columns, self._rows)

    def named(self, names):
        return [str(self._value_of.get(name, name)) for name in names]

    def with_names(self, options):
        return {k: self.named(v) if isinstance(v, list) else v for k, v in options.items()}

    def in_python(self, client, **detail):
        groups = ["shop"] if self._is_grouped else None
        columns = map(list, zip(*self._rows, strict=True))
        frame = self._frame(dict(zip(("shop", "id", "detail", "item"), columns, strict=True)))
        yield with_labels(client.baskets("sales", "id", "item", group_cols=groups, **detail))
        yield with_labels(pg_assoc.baskets(frame, "id", "item", group_cols=groups, **detail))

    def in_sql(self, function, *arguments, **options):
        if not self._is_grouped:
            return call(self._db, function, *arguments, input_table="sales", **options)
        queries = (f"SELECT * FROM sales WHERE shop = {shop}" for shop in range(3))
        answers = (call(self._db, function, *arguments, input_query=q, **options) for q in queries)
        return [(shop, *row) for shop, rows in enumerate(answers) for row in rows]


# For each type of time: its value for a number, and the text of a span of that many steps.
TIMES = {
    "int": (lambda n: n, "{}"),
    "numeric": (lambda n: Decimal(n) / 10, "0.{}"),
    "date": (lambda n: date.fromordinal(738000 + n), "P{}D"),
    "timestamptz": (lambda n: datetime.fromtimestamp(3600 * n, UTC), "{}:00"),
    "interval": (lambda n: timedelta(hours=12 * n), "{}.5 days"),
    "text": (lambda n: f"2025-01-{n + 8}", "{} days"),
}


@compares("sequences", "next")
@examples(60)
@given(strategies.timed_rows, st.sampled_from(list(TIMES)), st.data())
def test_sequences(db, dsn, rows, time_type, data):
    time_of, span = TIMES[time_type]
    timed = [(owner, time_of(time), item) for owner, time, item in rows]
    shop = Shop(db, [*timed, (1, None, "a")], time_type, data)
    support = data.draw(strategies.sequence_supports)
    columns = {"sid_col": "id", "time_col": "detail", "item_col": "item"}
    with pg_assoc.connect(dsn) as client:
        hosts = list(shop.in_python(client, time_col="detail"))
        for name, drawn in (
            ("sequences", strategies.pattern_options),
            ("next", strategies.next_options),
        ):
            options = shop.with_names(data.draw(drawn))
            options |= {k: span.format(v) for k, v in some_of(options, "max_gap", "within").items()}
            expected = shop.in_sql(f"assoc_{name}", support, **columns, **options)
            for baskets in hosts:
                assert list(getattr(baskets, name)(support, **options)) == expected


@compares("bundles")
@examples(45)
@given(
    strategies.valued_rows, strategies.bundle_options, st.sampled_from([Decimal, float]), st.data()
)
def test_bundles(db, dsn, rows, options, number, data):
    valued = [(owner, number(value), item) for owner, value, item in rows]
    shop = Shop(db, [*valued, (1, None, "a")], "numeric" if number is Decimal else "float8", data)
    options = shop.with_names(options)
    expected = shop.in_sql("assoc_bundles", "id", "item", value_col="detail", **options)
    with pg_assoc.connect(dsn) as client:
        for baskets in shop.in_python(client, value_col="detail"):
            assert list(baskets.bundles(**options)) == expected


@compares("families")
@examples(30)
@given(strategies.customers_baskets(), st.data())
def test_families_and_partners_by_surprise(db, dsn, baskets, data):
    rows = [
        (3 * number + copy, customer, item)
        for number, (basket, customer) in enumerate(zip(*baskets, strict=True))
        for item in sorted(basket)
        for copy in range(2)
    ]
    shop = Shop(db, rows, "int", data)
    in_sql = {"tid_col": "id", "item_col": "item", "customer_col": "detail"}
    families = shop.in_sql("assoc_families", significance=1, **in_sql)
    partners = shop.in_sql("assoc_related", order_by="surprise", **in_sql)
    with pg_assoc.connect(dsn) as client:
        for read in shop.in_python(client, customer_col="detail"):
            assert list(read.families(significance=1)) == families
            assert list(read.related(order_by="surprise")) == partners


@compares("rule_list", "predict")
@examples(45)
@given(strategies.baskets, strategies.sequence_supports, st.integers(1, 5), st.data())
def test_rule_lists(db, dsn, baskets, support, max_length, data):
    targets = {"a", "b"}
    with_one_target = [
        (basket - targets) | {min(basket & targets or {"b"})} for basket in [*baskets, {"a"}]
    ]
    rows = [(n, None, item) for n, basket in enumerate(with_one_target) for item in sorted(basket)]
    shop = Shop(db, rows, "int", data)
    options = {"targets": shop.named(sorted(targets)), "max_length": max_length}
    expected = shop.in_sql("assoc_rule_list", support, 0.5, "id", "item", **options)
    with pg_assoc.connect(dsn) as client:
        hosts = list(shop.in_python(client))
        for own, other in (hosts, hosts[::-1]):
            rules = own.rule_list(support, 0.5, **options)
            # In Python the ids run across the groups.
            at = rules.columns.index("ruleid")
            assert list(rules) == [
                (*row[:at], ruleid, *row[at + 1 :]) for ruleid, row in enumerate(expected, 1)
            ]
            db.execute("DROP TABLE IF EXISTS listed, listed_summary")
            client.write(rules, "listed")
            predicted = sorted(call(db, "assoc_predict", "id", "item", "sales", "listed"))
            assert len(predicted) == len(with_one_target)
            for each in (
                rules,
                with_labels(client.rules("listed")),
                pickle.loads(pickle.dumps(rules)),
            ):
                assert sorted(each.predict(own)) == sorted(each.predict(other)) == predicted


@examples(30)
@given(strategies.baskets)
def test_the_measures(db, baskets):
    rules = with_labels(pg_assoc.baskets(baskets).rules(0.1, 0))
    create(db, "r", "id int, c int, s float8, f float8, l float8", ((r[0], *r[3:7]) for r in rules))
    in_sql = db.execute("""SELECT id, m.*, assoc_p_value(c, s, f, l), assoc_log_p_value(c, s, f, l)
        FROM r, assoc_measures(c, s, f, l) AS m ORDER BY id""").fetchall()
    assert list(rules.measures()) == [row[:-2] for row in in_sql]
    assert rules.p_value().tolist() == pytest.approx([row[-2] for row in in_sql], rel=1e-14)
    assert rules.log_p_value().tolist() == [from_logarithms(row[-1]) for row in in_sql]


@compares("one_hot", "mine")
@examples(30)
@given(
    st.lists(
        st.tuples(
            st.booleans() | st.none(), st.integers(-1, 2), st.sampled_from(["TRUE", "0", "", None])
        ),
        max_size=8,
    )
)
def test_one_hot(db, dsn, rows):
    create(db, "wide", "tea bool, jam int, egg text", rows)
    query = "SELECT * FROM assoc_one_hot('wide')"
    expected = call(db, "assoc_mine", 0.1, 0.1, None, "items", input_query=query)
    frame = pd.DataFrame(rows, columns=["tea", "jam", "egg"])
    with pg_assoc.connect(dsn) as client:
        for baskets in (
            client.baskets("wide", one_hot=True),
            pg_assoc.baskets(frame, one_hot=True),
        ):
            assert list(baskets.rules(0.1, 0.1)) == expected


@compares("fit")
@examples(40)
@given(shops(), st.sampled_from(list(FRAMES)))
def test_fitted_rules_and_what_is_done_with_them(db, dsn, tmp_path, shop, frame):
    columns, rows, _, _, _, items = shop
    create(db, "sales", columns, rows)
    tid, sql_input = ["member", "is_late"], ("member, is_late", "item", "sales")
    call(db, "assoc_fit", *sql_input, "fitted", customer_col="shop")
    table = db.execute("SELECT * FROM fitted ORDER BY ruleid").fetchall()
    values = dict(zip(("shop", *tid, "item"), map(list, zip(*rows, strict=True)), strict=True))
    held = with_labels(pg_assoc.baskets(FRAMES[frame](values), tid, "item", customer_col="shop"))
    held.fit().save(path := tmp_path / "fitted.parquet")
    with pg_assoc.connect(dsn) as client:
        read = with_labels(client.baskets("sales", tid, "item", customer_col="shop"))
        client.write(read.fit(), "own")
        ways = [(read.fit(), read), (held.fit(), held), (with_labels(client.rules("fitted")), held)]
    ways += [(pickle.loads(pickle.dumps(held.fit())), read), (pg_assoc.load(path), held)]
    assert db.execute("SELECT * FROM own ORDER BY ruleid").fetchall() == table
    records = """SELECT to_jsonb(s) - 'mined_at' FROM own_summary AS s
        UNION SELECT to_jsonb(s) - 'mined_at' FROM fitted_summary AS s"""
    assert db.execute(records).rowcount == 1
    customer = next((row[0] for row in rows if row[0] is not None), None)
    cart = [str(items[0])]
    whose = None if customer is None else str(customer)
    for rules, baskets in ways:
        assert list(rules) == table
        for method in ("recommend_all", "backtest"):
            in_sql = call(db, f"assoc_{method}", *sql_input, "fitted", customer_col="shop")
            assert sorted(getattr(rules, method)(baskets)) == sorted(in_sql)
        assert list(rules.evaluate(baskets)) == call(db, "assoc_evaluate", *sql_input, "fitted")
        in_sql = call(db, "assoc_recommend", cart, "fitted", customer=whose)
        assert list(rules.recommend(cart, customer=customer)) == in_sql
