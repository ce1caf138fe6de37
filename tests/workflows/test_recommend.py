import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import given_rules
import strategies
from doc_examples import DOCS
from fixtures.long_runs import examples
from given_rules import AWKWARD, mined, offers, store
from testbed.sql_calls import call, create, create_case_blind_collation, load, refusal, run, spelled


def recommend(db, basket, **options):
    return call(db, "assoc_recommend", list(basket), **options)


def recommend_all(db, tid="tid", table="sales", **options):
    by_basket = {}
    for key, *offer in call(db, "assoc_recommend_all", tid, "item", table, **options):
        by_basket.setdefault(key, []).append(tuple(offer))
    return by_basket


def expected_for_all(rules, baskets, **options):
    found = {str(tid): offers(rules, basket, **options) for tid, basket in enumerate(baskets, 1)}
    return {tid: some for tid, some in found.items() if some}


def items(found):
    return [offer[0] for offer in found]


@examples(60)
@given(
    given_rules.hand_made,
    strategies.baskets,
    st.integers(1, 6),
    st.none() | strategies.taxonomies,
    st.none() | st.lists(st.sampled_from(strategies.NAMES), min_size=1, max_size=2),
)
def test_both_equal_brute_force(db, rules, baskets, k, taxonomy, excluded):
    store(db, rules)
    load(db, baskets)
    options = {"k": k, "taxonomy": taxonomy, "exclude_items": excluded}
    assert recommend_all(db, **options) == expected_for_all(rules, baskets, **options)
    for basket in [*baskets[:1], *baskets[-1:], set()]:
        assert recommend(db, basket, **options) == offers(rules, basket, **options)


def test_a_recommendation_appears_once(db):
    load(db, spelled("abc*2"))
    run(db, 1, 1)
    assert items(recommend(db, "ab")) == ["c"]
    assert items(recommend(db, ["a", None, "b", "a"])) == ["c"]


@pytest.mark.parametrize("memory", ["2GB", "64kB"])
def test_many_baskets_in_memory_and_in_parts(db, memory):
    random = Random(1)
    baskets = [set(random.choices("abcdefghijklmnop", k=4)) for _ in range(1500)]
    load(db, baskets)
    run(db, 0.02, 0.2)
    db.execute(f"SET pg_assoc.memory_limit = '{memory}'")
    assert recommend_all(db, k=3) == expected_for_all(mined(db), baskets, k=3)


@pytest.mark.parametrize("encoding", ["UTF8", "LATIN1"])
def test_awkward_items_and_ids_stay_text(new_database, encoding):
    db = new_database(encoding)
    rules = [(n, [item], AWKWARD, 1.0, 2.0) for n, item in enumerate(AWKWARD)]
    store(db, rules)
    create(db, "sales", "tid text, item text", zip(AWKWARD, AWKWARD, strict=True))
    expected = {item: offers(rules, [item], k=9) for item in AWKWARD}
    assert recommend_all(db, k=9) == expected
    assert {item: recommend(db, [item], k=9) for item in AWKWARD} == expected


def test_arrays_of_other_types_and_shapes(db):
    columns = "ruleid bigint, pre int[], post varchar[], confidence real, lift numeric"
    rules = [(1, "[0:1]={2,1}", "{{3},{4}}", 0.5, 2), (2, "{{1},{5}}", "{6}", 1, 2)]
    create(db, "assoc_rules", columns, rules)
    create(db, "sales", "item int[]", [("{1,2}",)])
    expected = [(item, 0.5, 2, ["2", "1"], 1) for item in "34"]
    assert recommend(db, "12") == expected
    assert recommend_all(db, None) == {"1": expected}


def test_a_taxonomy_comes_from_the_summary_also_through_a_view(db):
    load(db, spelled("ac*2 bc"))
    run(db, 1, 1, taxonomy=[("a", "P"), ("b", "P"), ("z", "P")])
    db.execute("CREATE VIEW sure AS SELECT * FROM assoc_rules WHERE confidence = 1")
    db.execute("CREATE TABLE copied AS TABLE sure")
    load(db, spelled("z"), "today")
    for options in [{}, {"rules_table": "sure"}, {"rules_table": "copied", "taxonomy": "taxonomy"}]:
        assert items(recommend(db, "z", **options)) == ["c"]
        assert items(recommend_all(db, table="today", **options)["1"]) == ["c"]


@pytest.mark.parametrize(
    ("type", "first", "second", "first_again", "second_again"),
    [
        ("citext", "Beer", "Chips", "BEER", "chips"),
        ("numeric", "1.0", "2.50", "1", "2.5"),
        ("text COLLATE blind", "Beer", "Chips", "BEER", "chips"),
    ],
)
def test_items_match_as_in_mining(db, type, first, second, first_again, second_again):
    db.execute("CREATE EXTENSION citext")
    if "blind" in type:
        create_case_blind_collation(db, "blind")
    create(db, "sales", f"tid int, item {type}", [(1, first), (1, second)])
    run(db, 1, 1)
    assert items(recommend(db, [first_again, "other"])) == [second]
    assert recommend(db, [first_again, second_again]) == []
    for new_type in (type, "text"):
        rows = [(1, first_again), (2, first_again), (2, second_again)]
        create(db, "today", f"tid int, item {new_type}", rows)
        assert {t: items(o) for t, o in recommend_all(db, table="today").items()} == {"1": [second]}


@pytest.fixture
def stores(db):
    """a brings b in the north, c in the south, and d where the store is NULL."""
    pairs = enumerate([("north", "ab"), ("south", "ac"), (None, "ad")], 1)
    columns = '"Store" text, tid int, item text'
    create(db, "sales", columns, [(s, tid, item) for tid, (s, some) in pairs for item in some])
    run(db, 1, 1, group_cols=['"Store"'])
    create(db, "today", columns, [("south", 1, "a"), (None, 2, "a"), ("east", 3, "a")])


def test_each_basket_gets_its_own_groups_rules(db, stores):
    db.execute("CREATE TABLE copied AS TABLE assoc_rules")
    for options in [{}, {"rules_table": "copied", "group_cols": ['"Store"']}]:
        found = recommend_all(db, table="today", **options)
        assert {tid: items(some) for tid, some in found.items()} == {"1": ["c"], "2": ["d"]}
    refused = refusal("22023", recommend_all, db, rules_table="copied")
    assert 'leads with "Store"' in refused.message_primary
    load(db, spelled("a"), "no_store")
    assert "group_cols" in refusal("42703", recommend_all, db, table="no_store").message_primary


def test_an_id_in_two_groups_is_refused(db, stores):
    db.execute("INSERT INTO today VALUES ('north', 1, 'a')")
    assert 'basket "1"' in refusal("22023", recommend_all, db, table="today").message_primary


def test_one_basket_needs_one_group(db, stores):
    assert 'WHERE "Store" = ' in refusal("22023", recommend, db, "a").message_hint
    bare = "SELECT ruleid, pre, post, confidence, lift FROM assoc_rules"
    db.execute(f"""
        CREATE VIEW south AS SELECT * FROM assoc_rules WHERE "Store" = 'south';
        CREATE TABLE copied AS TABLE south;
        CREATE VIEW bare_south AS {bare} WHERE "Store" = 'south';
        CREATE VIEW mixed AS {bare}""")
    assert items(recommend(db, "a", rules_table="south")) == ["c"]
    assert items(recommend(db, "a", rules_table="bare_south")) == ["c"]
    assert items(recommend(db, "a", rules_table="copied", group_cols=['"Store"'])) == ["c"]
    assert "mixes" in refusal("22023", recommend, db, "a", rules_table="mixed").message_primary
    assert "mixes" in refusal("22023", recommend_all, db, rules_table="mixed").message_primary


@pytest.mark.parametrize(
    "change",
    ["ruleid = NULL", "pre = '{a,NULL}'", "post = NULL", "post = '{b,NULL}'", "lift = NULL"],
)
def test_a_rule_with_a_null_is_refused(db, change):
    store(db, [(1, ["a"], ["b"], 1, 1)])
    load(db, spelled("a"))
    db.execute(f"UPDATE assoc_rules SET {change}")
    assert "NULL" in refusal("22023", recommend, db, "a").message_primary
    assert "NULL" in refusal("22023", recommend_all, db).message_primary


def test_what_is_no_table_of_rules_is_refused(db):
    load(db, spelled("a"))
    refusal("42P01", recommend, db, "a")
    assert "ruleid" in refusal("42703", recommend, db, "a", rules_table="sales").message_primary
    create(db, "assoc_rules", given_rules.COLUMNS.replace("[]", ""), [])
    assert "no array" in refusal("22023", recommend_all, db).message_primary
    refusal("22023", recommend, db, "a", k=0)


def test_a_huge_basket_and_a_huge_rule(db):
    items = "ARRAY(SELECT generate_series(1, 199999)::text)"
    store(db, [(1, [], ["x"], 1, 1)])
    db.execute(f"UPDATE assoc_rules SET pre = {items}; SET statement_timeout = '20s'")
    assert db.execute(f"SELECT item FROM assoc_recommend({items})").fetchall() == [("x",)]
    db.execute("INSERT INTO assoc_rules SELECT r.* FROM assoc_rules r, generate_series(1, 40)")
    db.execute("SET statement_timeout = '300ms'")
    refusal("57014", db.execute, f"SELECT item FROM assoc_recommend({items})")


def test_a_basket_of_any_type(db):
    for type, (held, offered) in {
        "int": ("7", "8"),
        "bool": ("true", "false"),
        "date": ("2025-01-02", "2025-02-01"),
        "varchar": ("a,b", "c"),
    }.items():
        db.execute("RESET DateStyle")
        create(db, "sales", f"tid int, item {type}", [(1, held), (1, offered)])
        run(db)
        db.execute("CREATE TABLE copied AS TABLE assoc_rules; SET DateStyle = German")
        for table in ("assoc_rules", "copied"):
            query = f"SELECT item FROM assoc_recommend(ARRAY['{held}', NULL]::{type}[], '{table}')"
            assert db.execute(query).fetchall() == [(offered,)], type
        db.execute("DROP TABLE copied")


def test_the_index_that_the_docs_show(db):
    load(db, [{f"i{(n * step) % 29}" for step in range(1, 7)} for n in range(29)])
    run(db, 0.03, 0.5)
    db.execute("""INSERT INTO assoc_rules VALUES
        (0, '{}', '{always}', 1, 1, 1, 99), (-1, '[4:5]={i2,i1}', '{shifted}', 1, 1, 1, 99)""")
    expected = recommend(db, ["i1", "i2"], k=99)
    assert {"always", "shifted"} < {offer[0] for offer in expected}
    db.execute(re.search(r"CREATE INDEX.*", (DOCS / "sql.md").read_text())[0])
    with db.transaction():
        db.execute("ANALYZE assoc_rules")
        assert recommend(db, ["i1", "i2"], k=99) == expected
        index = "SELECT indexrelid FROM pg_index WHERE indrelid = 'assoc_rules'::regclass"
        assert db.execute(f"SELECT pg_stat_get_xact_numscans(({index})) > 0").fetchone()[0]
