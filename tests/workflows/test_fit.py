"""assoc_fit writes the rules of its method, the same however the rows come, within its limits."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from given_rules import AWKWARD, CUSTOMERS
from pg_assoc.core.fitting import habits, recommender, regression
from testbed import brute_force
from testbed.sql_calls import BEER, call, create, load, notices, refusal, run


def load_with_customers(db, baskets, customers, type="text"):
    rows = [
        (tid, item, customer if place == 0 or tid % 2 else None)
        for tid, (basket, customer) in enumerate(zip(baskets, customers, strict=True))
        for place, item in enumerate(sorted(basket))
    ]
    create(db, "sales", f"tid int, item text, who {type}", rows)


def fit(db, table="sales", **options):
    (row,) = call(db, "assoc_fit", "tid", "item", table, "fitted", **options)
    rules = db.execute("SELECT * FROM fitted ORDER BY ruleid").fetchall()
    assert [rule[0] for rule in rules] == list(range(1, row[2] + 1))
    return rules


def require_equal(rules, expected):
    found = {(next(iter(r[1]), None), *r[2], r[9]): tuple(r[3:9]) for r in rules}
    assert found.keys() == expected.keys()
    assert len(found) == len(rules)
    for key, (*measures, weight) in expected.items():
        assert found[key] == (*measures, pytest.approx(weight, rel=1e-9, abs=1e-12))


def random_shop(seed, baskets, items, customers):
    random = Random(seed)
    weights = [1 / (n + 3) for n in range(items)]
    return (
        [set(map(str, random.choices(range(items), weights, k=7))) for _ in range(baskets)],
        [str(random.randrange(customers)) for _ in range(baskets)],
    )


@examples(60)
@given(strategies.baskets, st.lists(st.sampled_from(strategies.ITEMS), max_size=1), st.data())
def test_it_equals_brute_force(db, baskets, excluded, data):
    baskets = [basket for basket in baskets if basket]
    customers = [data.draw(st.sampled_from(CUSTOMERS)) for _ in baskets]
    load_with_customers(db, baskets, customers)
    rules = fit(db, customer_col="who", exclude_items=excluded or None)
    require_equal(rules, brute_force.fitted(baskets, customers, excluded))


@pytest.mark.parametrize("memory", ["2GB", "64kB"])
def test_only_the_strongest_partners_and_rules_are_kept(monkeypatch, memory):
    for module in (recommender, habits):
        monkeypatch.setattr(module, "MOST_RULES", 9)
    monkeypatch.setattr(regression, "_MOST_PARTNERS", 25)
    monkeypatch.setattr(regression, "_MOST_CELLS", 1000)
    baskets, customers = random_shop(1, 400, 45, 6)
    rows = {"item": list(map(sorted, baskets)), "who": customers}
    rules = list(pg_assoc.baskets(rows, item="item", customer_col="who", memory_limit=memory).fit())
    assert min(rule.weight for rule in rules) < 0
    require_equal(rules, brute_force.fitted(baskets, customers, most_rules=9, most_partners=25))


def test_no_order_of_rows_threads_or_memory_changes_a_bit(db):
    load_with_customers(db, *random_shop(2, 5000, 400, 150))
    expected = fit(db, customer_col="who")
    for kind in (lambda rule: rule[1] and rule[1][0], lambda rule: rule[9]):
        owners = [kind(rule) for rule in expected if kind(rule)]
        assert max(map(owners.count, owners[::500])) == 100
    db.execute("CREATE TABLE shuffled AS SELECT * FROM sales ORDER BY hashtext(ctid::text)")
    for threads, memory in ((1, "2GB"), (2, "200kB")):
        db.execute(f"SET pg_assoc.threads = {threads}; SET pg_assoc.memory_limit = '{memory}'")
        assert fit(db, "shuffled", customer_col="who") == expected


def test_customers_get_fewer_rules_to_stay_within_max_rules(db):
    load_with_customers(db, *random_shop(3, 200, 12, 20))
    general, heard = fit(db), notices(db)
    whole = fit(db, customer_col="who")
    db.execute(f"SET pg_assoc.max_rules = {len(general) + 3 * 20 + 19}")
    fewer = fit(db, customer_col="who")
    assert any("each customer gets at most 3 rules" in notice for notice in heard)
    for customer in map(str, range(20)):
        own = [[rule[1:] for rule in each if rule[9] == customer] for each in (fewer, whole)]
        assert own[0] == own[1][:3]
    db.execute(f"SET pg_assoc.max_rules = {len(general) - 1}")
    assert "max_rules" in refusal("54000", fit, db).message_primary
    assert db.execute("SELECT * FROM fitted ORDER BY ruleid").fetchall() == fewer


@pytest.mark.parametrize("memory", ["2GB", "64kB"])
def test_a_basket_has_one_customer(db, memory):
    load_with_customers(db, *random_shop(4, 900, 12, 20))
    db.execute(f"SET pg_assoc.memory_limit = '{memory}'; INSERT INTO sales VALUES (77, 'x', 'eve')")
    error = refusal("22023", fit, db, customer_col="who")
    assert 'basket "77" has two customers' in error.message_primary
    assert '"eve"' in error.message_primary


def test_customers_are_equal_as_their_type_has_it(db):
    db.execute("CREATE EXTENSION citext")
    create(db, "sales", "tid int, item text, who citext", [(1, "a", "Ann"), (1, "b", "ANN")])
    assert {rule[9] for rule in fit(db, customer_col="who")} == {None, "ANN"}


@pytest.mark.parametrize("encoding", ["UTF8", "LATIN1"])
def test_awkward_items_and_customers_stay_text(new_database, encoding):
    db, names = new_database(encoding), [*AWKWARD, "@", "@NULL", "é" * 3000]
    baskets = [{name, "tea"} for name in names] * 3
    load_with_customers(db, baskets, names * 3)
    require_equal(fit(db, customer_col="who"), brute_force.fitted(baskets, names * 3))
    for name in names:
        assert call(db, "assoc_recommend", ["tea"], "fitted", customer=name)[0][0] == name
    db.execute("DELETE FROM fitted WHERE pre = '{}'")
    for name in names:
        assert call(db, "assoc_recommend", [name], "fitted")[0][::3] == ("tea", [name])


def test_arrays_and_prepared_baskets_give_the_same_table(db):
    load(db, BEER)
    expected = fit(db)
    db.execute("CREATE TABLE lists AS SELECT tid, array_agg(item) item FROM sales GROUP BY tid")
    assert fit(db, "lists") == expected
    assert fit(db, "lists", customer_col="tid") == fit(db, customer_col="tid")
    call(db, "assoc_prepare", "tid", "item", "sales", "prepared")
    call(db, "assoc_fit", None, None, "prepared", "fitted")
    assert db.execute("SELECT * FROM fitted ORDER BY ruleid").fetchall() == expected
    refusal("22023", call, db, "assoc_fit", None, None, "prepared", "fitted", customer_col="tid")


def test_it_replaces_only_a_fitted_table_and_keeps_one_index(db):
    load(db, BEER)
    assert fit(db) == fit(db)
    assert db.execute("SELECT FROM pg_index WHERE indrelid = 'fitted'::regclass").rowcount == 1
    summary = "SELECT method, format_version, total_baskets FROM fitted_summary"
    assert db.execute(summary).fetchall() == [("assoc_fit", 3, 7)]
    run(db)
    for name in ("assoc_rules", "sales"):
        refusal("42P07", call, db, "assoc_fit", "tid", "item", "sales", name)
    refusal("42P07", run, db, output_table="fitted")


def test_an_input_with_nothing_to_learn_says_so(db):
    load(db, [])
    heard = notices(db)
    assert fit(db) == []
    assert call(db, "assoc_recommend", ["a"], "fitted") == []
    load(db, [{"a"}, {"b"}])
    assert len(fit(db)) == 2
    assert ["no baskets" in heard[0], "no rule has a left side" in heard[1]] == [True, True]


def test_other_functions_leave_out_the_customers(db):
    load_with_customers(db, BEER, ["secret"] * 7)
    general = [rule[0] for rule in fit(db, customer_col="who") if rule[9] is None]
    assert [
        row[0] for row in call(db, "assoc_evaluate", "tid", "item", "sales", "fitted")
    ] == general
    compared = call(db, "assoc_compare", "tid", "item", "sales", "tid", "fitted")
    assert {row[0] for row in compared} <= set(general)
    db.execute("DELETE FROM fitted WHERE customer IS NULL")
    assert {row[1] for row in call(db, "assoc_predict", "tid", "item", "sales", "fitted")} == {None}
    error = refusal("22023", call, db, "assoc_explain", ["beer"], ["chips"], "fitted")
    assert "were fitted" in error.message_primary


def test_a_backtest_on_the_fitted_baskets_is_warned_of(db):
    load_with_customers(db, BEER, ["ann"] * 7)
    fit(db, customer_col="who")
    heard = notices(db)
    call(db, "assoc_backtest", "tid", "item", "sales", "fitted", customer_col="who")
    call(db, "assoc_backtest", "tid", "item", "sales", "fitted", customer_col="tid")
    assert ["very baskets" in each for each in heard] == [True, False, True]
    assert "no rule names any customer" in heard[1]


def test_in_python_no_report_or_slice_shows_a_customer(tmp_path):
    rows = {"item": [["a", "b"]] * 3 + [["rare"]], "who": ["ann"] * 3 + ["secret"]}
    rules = pg_assoc.baskets(rows, item="item", customer_col="who").fit()
    assert rules.to_pandas().columns[-2:].tolist() == ["weight", "customer"]
    assert set(rules.best(99).customer) == {None}
    assert "5 rules" in rules.report(tmp_path / "page.html")
    rules[rules.customer != "secret"].save(tmp_path / "some.parquet")
    assert all(b"secret" not in path.read_bytes() for path in tmp_path.iterdir())
    with pytest.raises(pg_assoc.BadArgument, match="no groups"):
        pg_assoc.baskets(rows, item="item", group_cols="who").fit()


@pytest.mark.parametrize(("has_habits", "least_gain"), [(True, 1.1), (False, 0.98)])
def test_customers_help_where_they_have_habits_and_do_no_harm_elsewhere(has_habits, least_gain):
    def read(seed, **options):
        baskets, customers = random_shop(seed, 3000, 80, 800)
        for basket, customer in zip(baskets, customers, strict=True):
            basket.update([f"own {int(customer) % 97}"] if has_habits else [])
        return pg_assoc.baskets({"item": baskets, "who": customers}, item="item", **options)

    rates = [
        read(5, customer_col=column).fit().backtest(read(6, customer_col=column), k=2)[0].hit_rate
        for column in ("who", None)
    ]
    assert rates[0] > least_gain * rates[1]
