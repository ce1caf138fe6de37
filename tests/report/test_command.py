import os

import pytest
from report.rule_tables import SHOP, create_rules

from pg_assoc.cli.main import main
from testbed.sql_calls import create


@pytest.fixture
def refusal(plain_db, write_report, capsys, tmp_path):
    """The message of a run that fails, and so writes nothing."""
    create_rules(plain_db, SHOP)

    def refusal(*arguments):
        assert write_report(*arguments) == 1
        assert not (tmp_path / "rules.html").exists()
        return capsys.readouterr().err

    return refusal


@pytest.mark.parametrize(
    ("created", "asked"),
    [("rules", "RULES"), ('"My %s.{x}"', '"My %s.{x}"'), ("shop.rules", "Shop.rules")],
)
def test_names_follow_sql(plain_db, write_report, capsys, created, asked):
    plain_db.execute("CREATE SCHEMA shop")
    create_rules(plain_db, SHOP, created)
    assert write_report("--table", asked) == 0
    assert "Showing 6 rules" in capsys.readouterr().out


def test_a_view_on_the_search_path(plain_db, write_report, capsys):
    create_rules(plain_db, SHOP)
    plain_db.execute(f"""
        CREATE SCHEMA shop;
        CREATE VIEW shop.strong AS SELECT *, 'x' AS note FROM assoc_rules WHERE lift > 2;
        ALTER DATABASE {plain_db.info.dbname} SET search_path = public, shop""")
    assert write_report("--table", "strong") == 0
    assert "Showing 2 rules; none left out." in capsys.readouterr().out


def test_sides_as_text_and_a_column_of_other_categories(plain_db, write_report, capsys):
    create_rules(plain_db, SHOP)
    plain_db.execute("""CREATE VIEW texts AS SELECT ruleid, pre::text, post::text, count, support,
        confidence, lift, conviction, ARRAY[1] AS categories FROM assoc_rules""")
    assert write_report("--table", "texts", "--limit", "2") == 0
    said = capsys.readouterr().out
    assert "2 of 6" in said
    assert "categor" not in said


def test_the_page_may_go_to_a_device(plain_db, write_report):
    create_rules(plain_db, SHOP)
    assert write_report("-o", os.devnull) == 0


@pytest.mark.parametrize(
    "name", ["nowhere", '"ASSOC_RULES"', "assoc_rules; DROP TABLE assoc_rules", "a.b.c.d", '"', ""]
)
def test_a_name_is_never_run(plain_db, refusal, name):
    assert f'table or view "{name}" does not exist' in refusal("--table", name)
    assert plain_db.execute("SELECT count(*) FROM assoc_rules").fetchone() == (6,)


def test_missing_columns_are_named(plain_db, refusal):
    plain_db.execute("ALTER TABLE assoc_rules DROP post, DROP lift")
    assert '"assoc_rules" lacks the rule columns post, lift' in refusal()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("lift = NULL", "expected a positive lift in rule 3 of assoc_rules, got NULL"),
        ("support = 'NaN'", "expected a positive support in rule 3 of assoc_rules, got nan"),
        ("support = 0", "expected a positive support in rule 3 of assoc_rules, got 0"),
        ("pre = NULL", "expected items in pre of rule 3 of assoc_rules, got None"),
        ("post = '{}'", "expected items in post of rule 3 of assoc_rules, got []"),
        ("post = '{NULL}'", "expected items in post of rule 3 of assoc_rules, got [None]"),
    ],
)
def test_a_row_that_is_no_rule(plain_db, refusal, edit, message):
    plain_db.execute(f"UPDATE assoc_rules SET {edit} WHERE ruleid = 3")
    assert message in refusal()


def test_a_limit_of_zero(refusal):
    assert "expected a --limit of 1 or more, got 0" in refusal("--limit", "0")


def test_no_report_of_a_fitted_table_shows_a_customer(db, dsn, tmp_path, capsys):
    create(db, "sales", "tid int, item text, who text", [(1, "tea", "secret"), (1, "jam", None)])
    db.execute("""SELECT assoc_fit('tid', 'item', 'sales', 'fitted', customer_col => 'who');
        CREATE VIEW by_customer AS SELECT customer, ruleid, pre, post, count, support, confidence,
            lift, conviction FROM fitted""")
    report = ["report", "--dsn", dsn, "-o", str(page := tmp_path / "page.html"), "--table"]
    assert [main([*report, table]) for table in ("fitted", "by_customer")] == [0, 1]
    said = capsys.readouterr()
    assert "Showing 2 rules" in said.out
    assert "what each customer has bought" in said.err
    assert "secret" not in page.read_text("utf-8")
