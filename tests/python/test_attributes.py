"""A table of attributes gives the items of assoc_items, from a frame, a file and the client."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
from fixtures.long_runs import examples
from pg_assoc.cli.main import main
from testbed.client_calls import client_on
from testbed.sql_calls import create

SMALL = st.integers(-3, 8)
VALUES = {
    "bigint": SMALL.map(lambda n: n * 10**17 + 1) | SMALL,
    "float8": SMALL.map(lambda n: n / 10) | st.sampled_from([1e20, 1e-7, -0.0, float("inf")]),
    "numeric": SMALL.map(lambda n: Decimal(n * 25).scaleb(-2)),
    "date": SMALL.map(lambda n: date(2025, 1, 1) + timedelta(n)),
    "timestamp": SMALL.map(lambda n: datetime(2025, 1, 1) + timedelta(seconds=n / 2)),
    "timestamptz": SMALL.map(lambda n: datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=n)),
    "time": SMALL.map(lambda n: time(n + 5, 30)),
    "interval": SMALL.map(lambda n: timedelta(days=10 * n, hours=n)),
    "bool": st.booleans(),
    "text": st.sampled_from(["a", "B", "c=d", "é"]),
}
IN_TEXT_FILES = VALUES.keys() - {"time", "interval", "bool"}
PEOPLE = pd.DataFrame({"age": range(20, 60, 5), "city": ["Oslo", "Rome"] * 4})


@st.composite
def tables(draw):
    """A column's type, its values, and those of a table to take the bins from."""
    type = draw(st.sampled_from(list(VALUES)))
    some = st.lists(VALUES[type], min_size=1, max_size=12)
    return type, [*draw(some), None], draw(st.none() | some)


def items_by_row(baskets):
    """For baskets that are grouped by their id."""
    return {row.id: row.items for row in baskets.itemsets(1, kind="maximal")}


@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.in_backend
@examples(120)
@given(tables(), st.integers(2, 5))
def test_every_host_makes_the_same_items(db, tmp_path, table, bins):
    type, values, others = table
    frames = [{"id": list(range(len(each))), "a=b": each} for each in (values, others or [])]
    for name, frame in zip(("people", "others"), frames, strict=True):
        create(db, name, f'id int, "a=b" {type}', list(zip(*frame.values(), strict=True)))
        pd.DataFrame(frame, dtype=object).to_csv(tmp_path / f"{name}.csv", index=False)
    asked = "SELECT tid::int, ARRAY[item] FROM assoc_items('people', 'id', NULL, %s, %s)"
    expected = dict(db.execute(asked, [bins, others and "others"]).fetchall())
    how = {"attributes": True, "bins": bins, "group_cols": "id"}
    stored = client_on(db).baskets("people", bins_from=others and "others", **how)
    assert items_by_row(stored) == expected
    for kind in (dict, pl.DataFrame):
        frame, reference = map(kind, frames)
        read = pg_assoc.baskets(frame, bins_from=others and reference, **how)
        assert items_by_row(read) == expected
    if type in IN_TEXT_FILES:
        reference = others and tmp_path / "others.csv"
        read = pg_assoc.read(tmp_path / "people.csv", bins_from=reference, **how)
        assert {int(id): items for id, items in items_by_row(read).items()} == expected


def test_columns_ids_and_spellings_through_the_client(db):
    rows = [(1, "x", 1, '{"a":1.0}'), (1, None, 2, '{"a":1}'), (2, "x", None, None)]
    create(db, "people", "id int, shop text, n int, doc jsonb", rows)
    baskets = client_on(db).baskets("people", "id", attributes=True, columns=["n", "doc"])
    assert [row.items for row in baskets.itemsets(1, kind="maximal")] == [
        ['doc={"a": 1.0}', "n=1", "n=2"]
    ]
    by_shop = client_on(db).baskets("people", attributes=True, group_cols="shop")
    assert {row.shop for row in by_shop.itemsets(0.5)} == {"x", None}


def items_of(baskets):
    return sorted(row.items[0] for row in baskets.itemsets(min_count=1, max_itemset_size=1))


def test_codes_stay_whole_and_words_for_a_gap_are_gaps(tmp_path):
    lines = [f"0{n},{n if n else '?'},{'NA' if n else 'EU'}" for n in range(5)]
    (path := tmp_path / "people.csv").write_text("\n".join(["zip,n,region", *lines]))
    assert items_of(pg_assoc.read(path, layout="attributes", bins=2)) == [
        *("n=(,3)", "n=[3,)", "region=EU", "region=NA"),
        *(f"zip=0{n}" for n in range(5)),
    ]
    stores = pd.DataFrame({"store": pd.Categorical([1, 2, 3])})
    assert items_of(pg_assoc.baskets(stores, attributes=True, bins=2)) == [
        f"store={n}" for n in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    ("form", "values"),
    [("{},50", 12), ("{}/01/2025", 12), ("{}.01.2025", 12), ("Jan {}, 2025", 12), ("A{}", 200)],
)
def test_a_column_that_could_not_be_binned_is_told_of(form, values):
    with pytest.warns(UserWarning, match=f'"price" has {values} values'):
        pg_assoc.baskets({"price": list(map(form.format, range(values)))}, attributes=True)


def test_other_bins_are_told_of_until_they_come_from_the_mined_rows(recwarn):
    rules, new = pg_assoc.baskets(PEOPLE, attributes=True).rules(0.1), PEOPLE.assign(age=range(8))
    with pytest.warns(UserWarning, match="different bins.*bins_from"):
        rules.recommend_all(pg_assoc.baskets(new, attributes=True))
    rules.recommend_all(pg_assoc.baskets(new, attributes=True, bins_from=PEOPLE))
    assert not recwarn


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attributes": True, "bins": 1}, "bins must be a whole number, 2 or more"),
        ({"attributes": True, "one_hot": True}, "either"),
        ({"attributes": True, "item": "city"}, "name one column"),
        ({"attributes": True, "columns": []}, "no column of attributes"),
        ({"attributes": True, "bins_from": PEOPLE[["city"]]}, 'bins_from: no column "age"'),
        ({"attributes": True, "bins_from": PEOPLE.astype(str)}, "holds no number"),
        ({"attributes": True, "bins_from": "people"}, "must be a frame"),
        ({"tid": "age", "item": "city", "bins": 3}, "only for attributes"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises(pg_assoc.BadArgument, match=message):
        pg_assoc.baskets(PEOPLE, **options)


def test_the_command(tmp_path, capsys):
    PEOPLE.assign(age=[20, 60, 21, 61] * 2).to_csv(path := tmp_path / "people.csv")
    assert main(["mine", str(path), "--layout=attributes", "--bins=2", "--support=0.5"]) == 0
    assert "age=[60,)" in capsys.readouterr().out


def test_a_few_new_rows_with_no_bins_are_told_of():
    few = pg_assoc.baskets({"age": [29, 41]}, attributes=True)
    many = pg_assoc.baskets(PEOPLE, attributes=True)
    for mined, applied in ((many, few), (pg_assoc.baskets(PEOPLE[:2], attributes=True), many)):
        with pytest.warns(UserWarning, match="different bins.*bins_from"):
            mined.rules(0.1).recommend_all(applied)


def test_the_mined_rows_decide_what_kind_each_column_is(tmp_path):
    def new(**columns):
        return items_of(pg_assoc.baskets(columns, attributes=True, bins=2, bins_from=PEOPLE))

    assert new(Age=["29", "NA"], city=[float("nan")] * 2) == ["age=(,40)"]
    assert new(age=[None], city=["Oslo"]) == ["city=Oslo"]
    with pytest.raises(pg_assoc.BadArgument, match='holds a number there, but "old" here'):
        new(age=["29", "old"])
    (mined := tmp_path / "mined.csv").write_text("zip,age\n01234,1\n12345,2\n12346,inf\n")
    (later := tmp_path / "later.csv").write_text("zip,age\n12345,NA\n")
    assert items_of(pg_assoc.read(later, attributes=True, bins=2, bins_from=mined)) == ["zip=12345"]
    assert "age=(,2)" in items_of(pg_assoc.read(mined, attributes=True, bins=2))


def test_a_stray_word_among_numbers_is_told_of(tmp_path):
    lines = ["id,age", *(f"x,{age}" for age in (*range(30), "unknown"))]
    (path := tmp_path / "people.csv").write_text("\n".join(lines))
    with pytest.warns(UserWarning, match='"age" is not binned, since it holds "unknown"'):
        pg_assoc.read(path, attributes=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attributes": True, "value_col": "spend"}, "value_col needs a row for each item"),
        ({}, "give one_hot .* or attributes"),
        ({"one_hot": True}, "give it as tid. .*give attributes"),
    ],
)
def test_the_client_refuses_as_a_frame_does(db, options, message):
    create(db, "people", "city text, spend int", [("Oslo", 10)])
    with pytest.raises(pg_assoc.BadArgument, match=f"(?s){message}"):
        client_on(db).baskets("people", **options)
