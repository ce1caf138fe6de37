from fixtures.installing import pg_assoc
from fixtures.servers import VERSION
from pg_assoc.cli import shop


def test_the_demo_prints_the_call_and_its_best_rules():
    output = pg_assoc("sandbox", "--demo", f"--postgres={VERSION}")
    assert "FROM assoc_rules(" in output
    assert any("{diapers}" in line and "{beer}" in line for line in output.splitlines())


def test_the_prompt_reads_a_users_file(tmp_path):
    (tmp_path / "mine.csv").write_text("1,tea\n1,scone\n2,tea\n")
    typed = """CREATE TABLE mine (id int, item text);
\\copy mine FROM 'mine.csv' CSV
SELECT pre || post FROM assoc_mine(0.5, 1, 'id', 'item', 'mine');
"""
    assert "{scone,tea}" in pg_assoc("sandbox", f"--postgres={VERSION}", input=typed, cwd=tmp_path)


def confidence(db, rule, where="true"):
    """The large orders are left out, since they hold a little of everything."""
    query = f"""SELECT avg((items @> %s)::int)::float8 FROM (
                    SELECT array_agg(product) || array_agg(category) AS items
                    FROM sales JOIN products USING (product) WHERE {where} GROUP BY order_id
                    HAVING count(*) < 11
                ) AS orders WHERE items @> %s"""
    return db.execute(query, [list(rule.post), list(rule.pre)]).fetchone()[0]


def test_the_shop_holds_what_was_planted_and_only_where_it_was(db):
    shop.load(db)
    for rule in (*shop.PLANTED_RULES, shop.PLANTED_CATEGORY_RULE):
        where = f"store = '{rule.store}'" if rule.store else "true"
        where += f" AND extract(quarter FROM sold_on) = {rule.quarter}" if rule.quarter else ""
        assert abs(confidence(db, rule, where) - rule.confidence) < 0.08, rule
        if rule.store or rule.quarter:
            assert confidence(db, rule, f"NOT ({where})") < 0.15, rule

    query = """SELECT avg(bought_pc::int) FROM customers
               GROUP BY age = ANY (%s) AND income >= %s ORDER BY 1"""
    (others,), (planted,) = db.execute(query, [list(shop.PC_AGES), shop.PC_INCOMES.start])
    assert others < 0.2 < 0.8 < planted


def test_the_shop_is_the_same_every_time(db, new_database):
    other = new_database(schema=None)
    shop.load(db)
    shop.load(other)
    for table in ("sales", "products", "categories", "customers"):
        assert db.execute(f"TABLE {table}").fetchall() == other.execute(f"TABLE {table}").fetchall()
