from testbed.sql_calls import create, run


def test_names_outside_ascii_in_a_database_that_is_not_in_utf8(new_database):
    db = new_database("LATIN1")
    db.execute("CREATE TYPE clé AS (n int); CREATE TYPE goût AS ENUM ('a', 'b')")
    create(db, "sales", "tid clé, item goût", [("(1)", "a"), ("(1)", "b")])
    name = '''"règles\\'"""'''
    for _ in ("made", "replaced"):
        run(db, output_table=name)
        assert db.execute(f"SELECT count(*) FROM {name}").fetchone() == (2,)
