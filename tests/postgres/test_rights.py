"""Everything runs as the caller."""

import pytest

from testbed import brute_force
from testbed.sql_calls import BEER, call, load, refusal, rows_of, rules, run, stored

pytestmark = pytest.mark.both_ways(always=True)

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)


@pytest.fixture
def analyst(db, connect, make_role):
    """A connection as a role with two columns to read and one schema to write in."""
    role = make_role()
    load(db, BEER)
    db.execute(f"""
        ALTER TABLE sales ADD secret text DEFAULT 'hidden';
        GRANT SELECT (tid, item) ON sales TO {role};
        CREATE SCHEMA work; GRANT USAGE, CREATE ON SCHEMA work TO {role};
        REVOKE TEMPORARY ON DATABASE {db.info.dbname} FROM PUBLIC;
    """)
    return connect(role)


@pytest.mark.parametrize("algorithm", ["auto", "partition"])
def test_the_least_rights_are_enough(db, analyst, algorithm):
    for _ in range(2):
        run(analyst, schema="work", algorithm=algorithm)
    assert stored(analyst, "work.assoc_rules") == EXPECTED
    owners = db.execute("SELECT DISTINCT tableowner FROM pg_tables WHERE schemaname = 'work'")
    assert owners.fetchall() == [(analyst.info.user,)]


def test_what_the_caller_may_not_read_or_write(db, analyst):
    db.execute("CREATE TABLE private (item text, parent text)")
    refusal("42501", run, analyst, item="secret", schema="work")
    refusal("42501", run, analyst, group_cols=["secret"], schema="work")
    refusal("42501", run, analyst, taxonomy="private", schema="work")
    assert "output_schema" in refusal("42501", run, analyst, schema="public").message_hint


@pytest.mark.parametrize(
    "reader",
    [
        "assoc_sequences(0.1, 'item', '{}', 'item', 'sales')",
        "assoc_next(0.1, 0.1, 'item', '{}', 'tid', 'sales')",
        "assoc_bundles('tid', 'item', 'sales', '{}')",
    ],
)
def test_a_time_or_a_value_is_read_as_the_caller(db, analyst, reader):
    db.execute("ALTER TABLE sales ADD paid int DEFAULT 1")
    refusal("42501", rows_of, analyst, reader.replace("{}", "paid"))
    allowed = reader.replace("{}", "tid")
    assert rows_of(analyst, allowed) == rows_of(db, allowed)
    db.execute("""ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
        CREATE POLICY early ON sales USING (tid <= 2)""")
    visible = rows_of(analyst, allowed)
    assert visible != rows_of(db, allowed)
    db.execute("DELETE FROM sales WHERE tid > 2")
    assert visible == rows_of(db, allowed) != []


def test_row_level_security_holds(db, analyst):
    db.execute(f"""
        GRANT SELECT ON sales TO {analyst.info.user};
        ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
        CREATE POLICY early ON sales
        USING (tid <= 4 AND current_setting('application_name') = 'till');
    """)
    analyst.execute("SET application_name = till")
    run(analyst, schema="work")
    assert stored(analyst, "work.assoc_rules") == brute_force.rules(BEER[:4], 0.25, 0.5)


def test_only_the_owner_replaces_a_result(db, analyst):
    run(analyst, schema="work")
    assert "output_table" in refusal("42501", run, db, 0.9, schema="work").message_hint
    analyst.execute(
        "ALTER TABLE work.assoc_rules ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"
    )
    refusal("42501", run, analyst, schema="work")
    assert stored(db, "work.assoc_rules") == EXPECTED


def test_replacing_keeps_grants_views_and_publications(db, analyst):
    run(db)
    db.execute(f"""
        GRANT SELECT ON assoc_rules TO {analyst.info.user};
        CREATE VIEW mine AS TABLE assoc_rules;
        CREATE PUBLICATION everything FOR ALL TABLES;
    """)
    run(db, 0.5)
    assert stored(analyst) == stored(db, "mine") == brute_force.rules(BEER, 0.5, 0.5)


def test_a_name_is_only_a_name(db):
    load(db, BEER)
    name = '''"x""'; DROP TABLE sales; -- $1 {} %s \\"'''
    db.execute(f"CREATE SCHEMA {name}")
    db.execute(f"CREATE TYPE {name}.{name[:-1]}t\" AS ENUM ('on')")
    db.execute(f"""
        CREATE TABLE {name}.input AS
        SELECT tid, item, 'on'::{name}.{name[:-1]}t" AS {name} FROM sales""")
    for _ in range(2):
        run(db, table=f"{name}.input", schema=name, output_table=name, group_cols=[name])
    assert stored(db, f"{name}.{name}") == rules(db) == EXPECTED


def test_objects_on_the_search_path_cannot_stand_in_for_ours(db):
    load(db, BEER)
    db.execute("""
        CREATE EXTENSION citext;
        CREATE VIEW typed AS SELECT tid::numeric, item::citext, 1.0 AS store FROM sales;
        CREATE SCHEMA trap;
        DO $$ DECLARE f record; BEGIN
            FOR f IN SELECT proname, oidvectortypes(proargtypes) AS arguments FROM pg_proc
                WHERE oidvectortypes(proargtypes) !~ 'internal|"any"|cstring|handler|trigger|pg_ddl'
                    AND proname ~ ('assoc|^(array_|int[48]|float8|to_reg|pg_rel|json|unnest|format'
                        || '|decode|count|min|generate_|trim_|set_config|current_s|parse_|has_sch)')
            LOOP
                EXECUTE format('CREATE FUNCTION trap.%I(%s) RETURNS bool LANGUAGE plpgsql AS %L',
                    f.proname, f.arguments, 'BEGIN RAISE ''trapped''; END');
            END LOOP;
            FOR f IN SELECT oprname, oprleft::regtype AS type FROM pg_operator
                WHERE oprleft = oprright AND oprleft::regtype::text IN (
                    'integer', 'bigint', 'double precision', 'text', 'oid', 'tid', 'name')
            LOOP
                EXECUTE format('CREATE OR REPLACE FUNCTION trap.spring(%s, %1$s) RETURNS bool
                    LANGUAGE plpgsql AS %L', f.type, 'BEGIN RAISE ''trapped''; END');
                EXECUTE format('CREATE OPERATOR trap.%s (LEFTARG = %s, RIGHTARG = %2$s,
                    FUNCTION = trap.spring)', f.oprname, f.type);
            END LOOP;
        END $$;
        CREATE TABLE trap.text (); CREATE TABLE trap.pg_class (); CREATE TABLE trap.int4 ();
        CREATE TABLE trap.int8 (); CREATE TABLE trap.float8 (); CREATE TABLE trap.json ();
        SET search_path = trap, pg_catalog, public;
    """)
    for statement in (
        "assoc_rules(.25, .5, 'tid', 'item', 'sales', 'public')",
        "assoc_rules(.25, .5, 'tid', 'item', 'sales', 'public', algorithm => 'dic')",
        "assoc_rules(.25, .5, 'tid', 'item', 'typed', 'public', output_table => 'grouped',"
        " group_cols => '{store}', exclude_items => '{gin}')",
        "assoc_mine(.25, .5, 'tid', 'item', 'sales')",
        "assoc_itemsets(.25, 'tid', 'item', 'sales')",
        "assoc_itemsets(.25, 'tid, store', 'item', input_query => 'TABLE typed')",
    ):
        assert rows_of(db, f"public.{statement}")
    db.execute("CREATE VIEW public.one AS SELECT * FROM grouped")
    for statement in (
        "assoc_preview('tid', 'item', 'typed')",
        "assoc_explain('{chips}', '{beer}', 'one')",
        "assoc_recommend('{chips}', 'one')",
        "assoc_recommend_all('tid', 'item', 'typed', 'grouped')",
        "assoc_evaluate('tid', 'item', 'typed', 'grouped')",
    ):
        assert rows_of(db, f"public.{statement}")
    assert stored(db) == stored(db, "grouped") == EXPECTED


def test_a_view_sees_the_callers_search_path(db):
    load(db, BEER)
    db.execute("""
        CREATE FUNCTION inner_helper(text) RETURNS text LANGUAGE sql AS 'SELECT $1';
        CREATE FUNCTION helper(text) RETURNS text LANGUAGE plpgsql
        AS 'BEGIN RETURN inner_helper($1); END';
        CREATE VIEW helped AS SELECT tid, helper(item) AS item FROM sales;
    """)
    assert rules(db, table="helped") == EXPECTED


def test_a_read_only_transaction(db):
    load(db, BEER)
    db.execute("SET default_transaction_read_only = on")
    for algorithm in ("auto", "sampling"):
        found = call(db, "assoc_mine", 0.25, 0.5, "tid", "item", "sales", algorithm=algorithm)
        assert brute_force.comparable(found) == EXPECTED
    assert "assoc_mine" in refusal("25006", run, db).message_hint
