"""Makes a call of a SQL function through the client instead, so that one test can check both.

The client borrows the test's own backend, and so sees its settings, role and transaction.
"""

import ast
import re
import warnings
from dataclasses import replace

import psycopg

from pg_assoc.postgres.client.connection import made_ready
from pg_assoc.python.database import Database
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.workflows.functions import declared

_ON_BASKETS = ("mine", "itemsets", "preview", "related", "substitutes", "rule_list")
_ON_BASKETS += ("sequences", "next", "bundles", "families")
_ON_RULES = ("explain", "recommend", "recommend_all", "evaluate", "compare", "backtest", "predict")
FUNCTIONS = {f"assoc_{name}" for name in ("rules", "fit", *_ON_BASKETS, *_ON_RULES)}


class ClientsConnection(psycopg.Connection):
    """To a database with no extension. `listeners` are lists that get the client's warnings."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.listeners = []


class _Borrowed(psycopg.Connection):
    def __init__(self, lender):
        handlers = lender.pgconn.notice_handler, lender.pgconn.notify_handler
        super().__init__(lender.pgconn)
        lender.pgconn.notice_handler, lender.pgconn.notify_handler = handlers

    def _check_intrans_gen(self, attribute):
        """The lender may be in a transaction, whose settings then stand."""
        yield from ()

    def __del__(self):
        pass


def client_on(db):
    names = ("memory_limit", "max_rules", "threads")
    settings = (f"nullif(current_setting('pg_assoc.{name}', true), '')" for name in names)
    qualified = ", ".join(settings).replace("current_setting", "pg_catalog.current_setting")
    return Database(
        lambda: made_ready(_Borrowed(db)), Limits(*db.execute(f"SELECT {qualified}").fetchone())
    )


def with_labels(read):
    """The same baskets or rules, but their results have integer items as text, as SQL's do."""
    if isinstance(read, Rules):
        return read._with(read._rule_set.with_record(has_integer_items=False))
    read._record = replace(read._record, has_integer_items=False)
    return read


def parsed(sql):
    """A call's function, arguments and options."""
    lists = re.sub(r"'\{(.*?)\}'", lambda found: repr(found[1].split(",")), sql)
    tree = ast.parse(lists.replace("=>", "=").replace("NULL", "None"), mode="eval").body
    options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in tree.keywords}
    function = ast.unparse(tree.func).removeprefix("public.")
    return function, [*map(ast.literal_eval, tree.args)], options


def call(db, function, *arguments, **options):
    options = dict(zip(declared(function).arguments, arguments, strict=False)) | options
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        result = _answer(client_on(db), function.removeprefix("assoc_"), options)
    for heard in db.listeners:
        heard += (str(each.message) for each in caught if each.category is UserWarning)
    return list(map(tuple, result))


def _answer(client, name, options):
    def baskets(group_cols):
        table, tid, item = (options.pop(n, None) for n in ("input_table", "tid_col", "item_col"))
        query, tid = options.pop("input_query", None), options.pop("sid_col", tid)
        details = {n: options.pop(n, None) for n in ("time_col", "value_col", "customer_col")}
        read = client.baskets(table, tid, item, query=query, group_cols=group_cols, **details)
        return with_labels(read)

    group_cols = options.pop("group_cols", None)
    if name in ("rules", "fit"):
        table = options.pop("output_table", None) or "assoc_rules"
        schema = options.pop("output_schema", None)
        return client.write(getattr(baskets(group_cols), name)(**options), table, schema)
    if name in _ON_BASKETS:
        return getattr(baskets(None), name)(**options)
    table = options.pop("rules_table", None) or "assoc_rules"
    rules = client.rules(table, taxonomy=options.pop("taxonomy", None), group_cols=group_cols)
    rules = with_labels(rules)
    if name == "explain":
        return rules.explain(options["pre"], options["post"], options.get("input_query"))
    if name == "recommend":
        return rules.recommend(**options)
    groups = [f'"{column}"' for column in rules.columns[: rules.columns.index("ruleid")]]
    groups = [options["group_col"]] if name == "compare" else groups
    return getattr(rules, name)(baskets([*groups, *options.get("strata_cols", ())]), **options)
