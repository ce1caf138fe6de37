"""A column may have a type in a schema that the caller may not use. Plain SQL still reads it."""

import pytest

from testbed.sql_calls import call, refusal, rows_of, run

pytestmark = pytest.mark.both_ways(always=True)


@pytest.fixture
def analyst(db, connect, make_role):
    role = make_role()
    db.execute(f"""
        CREATE SCHEMA internal;
        CREATE TYPE internal.status AS ENUM ('open', 'paid', 'void', 'lost');
        CREATE TYPE internal.span AS RANGE (subtype = integer);
        CREATE DOMAIN internal.code AS text;
        CREATE TABLE sales (tid int, item text, status internal.status, code internal.code,
            span internal.span);
        INSERT INTO sales VALUES
            (1, 'a', 'void', 'x', '[1,2)'), (1, 'b', 'lost', 'x', '[1,2)'),
            (2, 'a', 'paid', 'y', '[1,2)'), (2, 'b', 'paid', 'y', '[1,2)');
        CREATE VIEW paid AS SELECT tid, item FROM sales WHERE status = 'paid';
        CREATE SCHEMA work; GRANT USAGE, CREATE ON SCHEMA work TO {role}""")
    run(db, 0.5)
    run(db, 0.5, item="status", output_table="of_status")
    db.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}")
    return connect(role)


@pytest.mark.parametrize(
    ("function", "arguments", "options"),
    [
        ("itemsets", (0.5, "tid", "item", "paid"), {}),
        ("itemsets", (0.5, "tid", "status", "sales"), {"exclude_items": ["nothing", "void"]}),
        ("compare", ("tid", "item", "sales", "status"), {}),
        ("evaluate", ("tid", "item", "sales"), {"strata_cols": ["status", "code"]}),
        ("sequences", (0.5, "tid", "status", "item", "sales"), {}),
        ("recommend", (["void", "nothing"], "of_status"), {}),
        ("recommend_all", ("tid, status, code", "item", "sales"), {}),
    ],
)
def test_an_enum_or_a_domain_gives_the_owners_answer(db, analyst, function, arguments, options):
    own, owners = (call(c, f"assoc_{function}", *arguments, **options) for c in (analyst, db))
    assert own == owners != []


@pytest.mark.sql_only
def test_so_do_the_functions_on_wide_tables(db, analyst):
    columns = "'{status,code}'"
    for query in (
        f"assoc_iceberg('sales', {columns}, 1)",
        f"assoc_items('sales', 'tid', {columns})",
    ):
        assert rows_of(analyst, query) == rows_of(db, query) != []


def test_a_call_that_must_name_the_type_says_which_right_it_lacks(analyst):
    for options in ({"group_cols": ["status"]}, {"group_cols": ["code"]}, {"item": "span"}):
        error = refusal("42501", run, analyst, schema="work", **options)
        assert "GRANT USAGE ON SCHEMA internal" in error.message_hint
