"""Calls the SQL functions on baskets given as sets of labels."""

from types import SimpleNamespace

import psycopg
import pytest
from psycopg.sql import SQL, Identifier, Literal

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres.sqlstates import sqlstate_of
from testbed import brute_force, client_calls

BEER = [
    {"beer", "diapers", "chips"},
    *[{"beer", "diapers"}] * 2,
    {"beer", "chips"},
    {"beer"},
    {"beer", "diapers", "chips"},
    {"beer", "diapers"},
]
RULE_COLUMNS = "ruleid, pre, post, count, support, confidence, lift, conviction"


def spelled(text):
    """'ab*2 c' is two baskets of a and b, and one of c."""
    runs = (word.partition("*") for word in text.split())
    return [set(items) for items, _, times in runs for _ in range(int(times or 1))]


def create(db, table, columns, rows):
    db.execute(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({columns})")
    with db.cursor().copy(f"COPY {table} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def create_case_blind_collation(db, name):
    options = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
    try:
        db.execute(f"CREATE COLLATION {name} ({options})")
    except psycopg.errors.FeatureNotSupported:
        pytest.skip("this server has no ICU")


def load(db, baskets, table="sales"):
    rows = ((tid, item) for tid, basket in enumerate(baskets, 1) for item in basket)
    create(db, table, "tid integer, item text", rows)


def load_with_customers(db, baskets, customers):
    rows = [(n, item, customers[n]) for n, basket in enumerate(baskets) for item in basket]
    create(db, "sales", "tid integer, item text, customer integer", rows)


def as_relations(db, options):
    """The options, with a taxonomy or values given as pairs put into tables."""
    options = dict(options)
    for name, second in (("taxonomy", "parent text"), ("item_values", "value numeric")):
        if isinstance(options.get(name), list):
            create(db, name, f"item text, {second}", options[name])
            options[name] = name
    return options


def statement(function, *arguments, **options):
    named = (SQL("{} => {}").format(Identifier(k), Literal(v)) for k, v in options.items())
    listed = SQL(", ").join([*map(Literal, arguments), *named])
    return SQL("SELECT * FROM {}({})").format(SQL(function), listed)


def call(db, function, *arguments, **options):
    if is_clients(db):
        return client_calls.call(db, function, *arguments, **as_relations(db, options))
    return db.execute(statement(function, *arguments, **as_relations(db, options))).fetchall()


def is_clients(db):
    return isinstance(db, client_calls.ClientsConnection)


def run(
    db, support=0.25, confidence=0.5, tid="tid", item="item", table="sales", schema=None, **more
):
    """The row that assoc_rules returns."""
    return call(db, "assoc_rules", support, confidence, tid, item, table, schema, **more)[0]


def stored(db, table="assoc_rules", options=()):
    return brute_force.comparable(db.execute(f"SELECT {RULE_COLUMNS} FROM {table}"), options)


def rules(db, *arguments, **options):
    """Runs assoc_rules, and returns its table in the form of brute_force.rules."""
    total = run(db, *arguments, **options)[2]
    found = stored(db, options=options)
    assert len(found) == total
    return found


def arrows(found):
    return {f"{''.join(pre)}>{''.join(post)}" for pre, post, *_ in found}


def notices(db):
    """A list that fills with the connection's notices and warnings."""
    heard = []
    if is_clients(db):
        db.listeners.append(heard)
    db.add_notice_handler(lambda notice: heard.append(notice.message_primary))
    return heard


def refusal(sqlstate, action, *arguments, **options):
    """Checks that the action fails cleanly, and returns the error's diagnostics."""
    with pytest.raises((psycopg.Error, AssocError)) as caught:
        action(*arguments, **options)
    error = caught.value
    if isinstance(error, AssocError):
        assert sqlstate_of(error) == sqlstate, str(error)
        return SimpleNamespace(
            message_primary=error.message, message_detail=error.detail, message_hint=error.hint
        )
    assert error.sqlstate == sqlstate, str(error)
    assert "Traceback" not in str(error)
    assert "plpy" not in str(error)
    return error.diag


# A call of each function that writes nothing, on the tables that `load_shop` makes.
READERS = {
    "mine": "assoc_mine(0.25, 0.5, 'tid', 'item', 'sales', taxonomy => 'kinds',"
    " item_values => 'prices', max_lhs_value => 2)",
    "mine in passes": "assoc_mine(0.25, 0.5, 'tid', 'item', 'sales', algorithm => 'partition')",
    "itemsets": "assoc_itemsets(0.25, 'tid', 'item', 'sales', taxonomy => 'kinds')",
    "preview": "assoc_preview('tid', 'item', 'sales', taxonomy => 'kinds')",
    "items": "assoc_items('sales', NULL, '{tid}', 2, bins_from => 'earlier')",
    "one_hot": "assoc_one_hot('sales', 'item')",
    "iceberg": "assoc_iceberg('sales', '{tid,item}', 2)",
    "explain": "assoc_explain('{snack}', '{beer}', 'rules')",
    "recommend": "assoc_recommend('{chips}', 'rules')",
    "recommend_all": "assoc_recommend_all('tid', 'item', 'sales', 'rules')",
    "recommend by weights": "assoc_recommend('{chips}', 'fitted', customer => 2)",
    "recommend_all by weights": "assoc_recommend_all('tid', 'item', 'sales', 'fitted',"
    " customer_col => 'tid')",
    "backtest by weights": "assoc_backtest('tid', 'item', 'sales', 'fitted',"
    " customer_col => 'tid')",
    "evaluate": "assoc_evaluate('tid', 'item', 'sales', 'rules', taxonomy => 'kinds')",
    "related": "assoc_related('tid', 'item', 'sales')",
    "related by surprise": "assoc_related('tid', 'item', 'sales', order_by => 'surprise',"
    " customer_col => 'tid')",
    "families": "assoc_families('tid', 'item', 'pairs', customer_col => 'tid')",
    "substitutes": "assoc_substitutes('tid', 'item', 'sales', min_expected => 1)",
    "compare": "assoc_compare('tid', 'item', 'sales', 'tid', 'rules')",
    "backtest": "assoc_backtest('tid', 'item', 'sales', 'rules')",
    "rule_list": "assoc_rule_list(0.25, 0.5, 'tid', 'item', 'sales', '{beer}')",
    "predict": "assoc_predict('tid', 'item', 'sales', 'one_each')",
    "sequences": "assoc_sequences(0.25, 'item', 'tid', 'item', 'sales', max_gap => '2')",
    "next": "assoc_next(0.25, 0.5, 'item', 'tid', 'tid', 'sales', within => '2')",
    "bundles": "assoc_bundles('tid', 'item', 'sales', 'tid')",
}


def load_shop(db):
    load(db, BEER)
    db.execute("CREATE TABLE earlier AS SELECT * FROM sales WHERE tid < 6")
    load(db, spelled("ab*9 cd*40"), "pairs")
    create(db, "kinds", "item text, parent text", [("chips", "snack")])
    prices = [("beer", 2), ("chips", 1), ("diapers", 5), ("snack", 1)]
    create(db, "prices", "item text, value numeric", prices)
    run(db, taxonomy="kinds", output_table="rules")
    call(db, "assoc_fit", "tid", "item", "earlier", "fitted", customer_col="tid")
    db.execute("""CREATE TABLE one_each AS SELECT ruleid, pre, post FROM rules
        WHERE cardinality(post) = 1 AND categories = '{}'""")


def rows_of(db, relation):
    """Of a table, or of a call with constant arguments."""
    if is_clients(db) and "(" in relation:
        function, arguments, options = client_calls.parsed(relation)
        return sorted(call(db, function, *arguments, **options), key=repr)
    return sorted(db.execute(f"SELECT * FROM {relation}").fetchall(), key=repr)


def can_call(db, relation):
    """The client has no function on a wide table."""
    return not is_clients(db) or client_calls.parsed(relation)[0] in client_calls.FUNCTIONS
