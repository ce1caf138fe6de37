from bisect import bisect_left
from collections import Counter, defaultdict
from random import Random

import pytest

from pg_assoc.cli import shop
from testbed.sql_calls import call, create, refusal, rules


def items(db, table="wide", tid="id", **options):
    baskets = defaultdict(list)
    for key, item in call(db, "assoc_items", table, tid, **options):
        baskets[key].append(item)
    return {key: sorted(basket) for key, basket in baskets.items()}


def labels(db, type, values, table="wide", **options):
    """The item of each value of a column x, without its prefix."""
    create(db, table, f"id int, x {type}", enumerate(values))
    found = items(db, table, **options)
    assert all(len(basket) == 1 for basket in found.values())
    return [found[str(n)][0][2:] if str(n) in found else None for n in range(len(values))]


def test_a_wide_table(db):
    rows = [(1, "CS", 25, True), (2, None, 30, False), (3, "", 40, None), (None, "art", None, None)]
    create(db, "wide", "id int, major text, age int, grad bool", [*rows, (4, "CS", 50, None)])
    assert items(db, bins=2) == {
        "1": ["age=(,40)", "grad=true", "major=CS"],
        "2": ["age=(,40)", "grad=false"],
        "3": ["age=[40,)", "major="],
        "4": ["age=[40,)", "major=CS"],
    }
    assert items(db, columns=["AGE", "age"])["1"] == ["age=25"]
    assert sorted(items(db, tid=None, columns=["id", "major"]).values()) == [
        *(["id=1", "major=CS"], ["id=2"], ["id=3", "major="], ["id=4", "major=CS"], ["major=art"])
    ]


def test_bins_have_equal_frequencies(db):
    found = Counter(labels(db, "int", range(100, 0, -1)))
    assert found == {"(,26)": 25, "[26,51)": 25, "[51,76)": 25, "[76,)": 25}
    assert set(labels(db, "int", [0] * 90 + list(range(1, 11)))) == {"(,1)", "[1,)"}


def test_each_value_lies_in_its_bin_and_each_cut_is_nearest_to_a_quantile(db):
    random = Random(1)
    for _ in range(40):
        bins, size = random.randint(2, 7), random.randint(1, 60)
        values = sorted(int(random.expovariate(0.2)) - 3 for _ in range(size))
        found = labels(db, "int", values, bins=bins)
        if len(set(values)) <= bins:
            assert found == list(map(str, values))
            continue
        holds = "SELECT bool_and(b::int4range @> v) FROM unnest(%s::text[], %s::int[]) AS t (b, v)"
        assert db.execute(holds, [found, values]).fetchone()[0]
        assert 2 <= len(set(found)) <= bins
        assert len(set(zip(values, found, strict=True))) == len(set(values))
        possible = {size, *(bisect_left(values, value) for value in values)}
        made = {size, *map(found.index, found)}
        for target in range(size, size * bins, size):
            assert (
                len({min(abs(c * bins - target) for c in cuts) for cuts in (made, possible)}) == 1
            )


@pytest.mark.parametrize("type", ["float8", "real", "numeric"])
def test_nan_is_an_item_and_infinities_fall_in_the_outer_bins(db, type):
    values = ["-Infinity", "0.05", "0.1", "Infinity", None, *["NaN"] * 5]
    assert labels(db, type, values, bins=2) == [
        *["(,0.1)"] * 2,
        *["[0.1,)"] * 2,
        None,
        *["NaN"] * 5,
    ]


def test_equal_values_are_one_item(db):
    db.execute("CREATE EXTENSION citext; CREATE DOMAIN price AS numeric")
    assert labels(db, "price", ["1.00", "1.0", "1", "2.50"], bins=2) == ["1", "1", "1", "2.5"]
    assert labels(db, "float8", ["0", "-0", 0.1 + 0.2]) == ["0", "0", "0.30000000000000004"]
    assert labels(db, "citext", ["beer", "Beer", None, "wine"]) == ["Beer", "Beer", None, "wine"]
    assert labels(db, "jsonb", ["[1.0]", "[1]", None]) == ["[1.0]", "[1.0]", None]
    assert labels(db, "interval", ["24 hours", "1 day"]) == ["1 day"] * 2
    create(db, "wide", "id citext, x citext, y citext", [("a", "p", "P"), ("A", "q", "p")])
    assert items(db) == {"A": ["x=p", "x=q", "y=P", "y=P"]}


@pytest.mark.parametrize(
    ("type", "values"),
    [
        ("date", ["-infinity", "2025-01-02", "2025-03-04", "infinity"]),
        ("timestamp", [f"2025-01-0{day} 10:00:00.5" for day in range(1, 5)]),
        ("timestamptz", [f"2025-01-0{day} 23:00:00+00" for day in range(1, 5)]),
        ("time", [f"0{hour}:00:00" for hour in range(4)]),
        ("interval", [f"{days} days" for days in range(2, 6)]),
    ],
)
def test_labels_do_not_depend_on_the_session(db, type, values):
    db.execute("SET DateStyle = German; SET TimeZone = 'Asia/Tokyo'; SET IntervalStyle = iso_8601")
    assert labels(db, type, values) == values
    assert labels(db, type, values, bins=2) == [f"(,{values[2]})"] * 2 + [f"[{values[2]},)"] * 2


def test_a_view_is_computed_under_the_callers_settings(db):
    db.execute("""SET TimeZone = 'Asia/Tokyo';
        CREATE VIEW wide AS SELECT 1 AS id, timestamptz '2025-01-01 23:00+00'::date AS day""")
    assert items(db) == {"1": ["day=2025-01-02"]}


def test_bins_from_gives_new_data_the_same_items(db):
    db.execute("CREATE EXTENSION citext")
    labels(db, "int", [10, 20, 30, 40], "old")
    assert labels(db, "float8", [-5, 30], bins=2, bins_from="old") == ["(,30)", "[30,)"]
    assert labels(db, "numeric", ["10.0", 1, 2, 3, 4], bins_from="old") == ["10", *"1234"]
    labels(db, "int", [None], "old")
    assert labels(db, "int", [7], bins_from="old") == ["7"]
    labels(db, "citext", ["beer"], "old")
    assert labels(db, "citext", ["BEER", "Wine"], bins_from="old") == ["beer", "Wine"]
    assert "citext" in refusal("42804", labels, db, "int", [1], bins_from="old").message_primary
    create(db, "old", "other int", [])
    assert labels(db, "text", ["a"], bins_from="old") == ["a"]
    assert "bins_from" in refusal("42703", labels, db, "int", [1], bins_from="old").message_primary


@pytest.mark.parametrize("encoding", ["UTF8", "LATIN1"])
def test_odd_names_stay_names(new_database, encoding):
    db = new_database(encoding, "My Schema")
    columns = """"Id" int, "a=b" text, a text COLLATE "POSIX", "é'); \\ %s {}" int, value bytea"""
    create(db, "input", columns, [(1, "c", "b=c", 5, b"a")])
    db.execute("SET search_path = ''; SET default_transaction_read_only = on")
    db.execute("SET standard_conforming_strings = off; SET bytea_output = escape")
    found = call(db, '"My Schema".assoc_items', "public.input", '"Id"')
    assert {item for _, item in found} == {'"a=b"=c', "a=b=c", "é'); \\ %s {}=5", "value=\\x61"}


def test_the_input_is_evaluated_once(db):
    db.execute("""CREATE SEQUENCE reads;
        CREATE VIEW wide AS SELECT id, nextval('reads') AS x, -id AS y, to_jsonb(id) AS z
        FROM generate_series(1, 8) AS id""")
    assert items(db, bins=2)["5"] == ["x=[5,)", "y=(,-4)", "z=5"]
    assert db.execute("SELECT currval('reads')").fetchone() == (8,)


def test_a_view_over_it_is_an_input(db):
    shop.load(db)
    db.execute("""CREATE VIEW profile AS SELECT * FROM assoc_items('customers', 'customer_id');
        CREATE TABLE copied AS TABLE profile; SET application_name = analyst""")
    found = rules(db, 0.04, 0.7, table="profile")
    assert found == rules(db, 0.04, 0.7, table="copied")
    assert any(
        pre[0].startswith("age=[30,") and "bought_pc=true" in post for pre, post, *_ in found
    )
    assert db.execute("SHOW application_name").fetchone() == ("analyst",)


def test_it_reads_with_the_callers_rights(db, connect, make_role):
    role = make_role()
    create(db, "wide", "id int, x int, secret int", [(n, n, n) for n in range(10)])
    db.execute(f"""GRANT SELECT (id, x) ON wide TO {role};
        ALTER TABLE wide ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON wide USING (id < 2)""")
    assert items(connect(role), columns=["x"]) == {"0": ["x=0"], "1": ["x=1"]}
    refusal("42501", items, connect(role))


def test_bad_arguments(db):
    create(db, "wide", "id int, notes json", [])
    assert "notes" in refusal("22023", items, db).message_primary
    for options in ({"columns": "{}"}, {"columns": "{NULL}"}, {"columns": ["id"], "bins": 1}):
        refusal("22023", items, db, **options)
    refusal("42703", items, db, columns=["absent"])
    refusal("42P01", items, db, columns=["id"], bins_from="absent")
    assert items(db, columns=["id"]) == {}
