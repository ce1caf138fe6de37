from functools import partial

import pytest

from pg_assoc.core.miners.algorithms import IN_PASSES
from testbed import workloads
from testbed.sql_calls import call, refusal, run

QUICK = workloads.workloads("quick")


@pytest.mark.many_cases
@pytest.mark.parametrize("data", sorted({workload.data for workload in QUICK}))
def test_quick_rows_in_memory_and_in_passes(db, shared, data):
    workloads.load(db, data)
    (rows,) = db.execute(f'SELECT count(*) FROM "{data}"').fetchone()
    for row in (workload for workload in QUICK if workload.data == data):
        mine = partial(run, db, row.support, row.confidence, table=f'"{data}"')
        for algorithm in ("auto", *IN_PASSES):
            limit = "" if algorithm == "auto" else f"{rows * 20 // 1024}kB"
            db.execute(f"SET pg_assoc.memory_limit = '{limit}'")
            mine(algorithm=algorithm)
            assert workloads.table_checksum(db) == (row.rules, row.checksum), (row, algorithm)
    # So the baskets were in parts.
    assert "'auto'" in refusal("54000", mine, algorithm="eclat").message_hint


@pytest.mark.parametrize(
    ("data", "support", "counts"),
    [("groceries", 0.001, [13_492, 13_464, 7_794]), ("mushroom", 0.1, [574_431, 4_885, 547])],
)
def test_itemset_counts(db, shared, data, support, counts):
    workloads.load(db, data)
    query = "SELECT count(*) FROM assoc_itemsets(%s, 'tid', 'item', %s, kind => %s)"
    kinds = ("frequent", "closed", "maximal")
    assert [db.execute(query, [support, data, kind]).fetchone()[0] for kind in kinds] == counts


def test_non_redundant_count(db, shared):
    workloads.load(db, "groceries")
    arguments = "assoc_mine", 0.001, 0.5, "tid", "item", "groceries"
    assert len(call(db, *arguments, max_rhs_size=1)) == 5668
    assert len(call(db, *arguments, max_rhs_size=1, non_redundant=True)) == 5096


@pytest.mark.many_cases
@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize(
    ("data", "counts"),
    [("bms1", [120, 42]), ("zaki", [2]), ("sign", [292, 73]), ("leviathan", [876])],
)
def test_sequences(db, data, counts):
    workloads.load_detailed(db, data)
    for count in counts:
        query = f"""SELECT events, count
            FROM assoc_sequences(NULL, 'sid', 'time', 'item', '{data}', min_count => {count})"""
        assert workloads.comparable(db.execute(query)) == workloads.expected_rows(f"{data}_{count}")


@pytest.mark.usefixtures("shared")
def test_the_time_and_money_of_online_retail(db):
    workloads.load_detailed(db, "onlineretail")
    timed = "'sid', 'time', 'item', 'onlineretail', min_count => 87"
    for name, query in {
        "patterns_87": f"SELECT events, count FROM assoc_sequences(NULL, {timed})",
        "rules_87_0.3": f"""SELECT json_build_array(earlier, later), count
            FROM assoc_next(NULL, 0.3, {timed})""",
        "utility_5000000": """SELECT ARRAY[items], value
            FROM assoc_bundles('tid', 'item', 'onlineretail', 'value',
                min_value => 5000000, min_itemset_size => 1, max_itemset_size => 1000)""",
    }.items():
        found = workloads.comparable(db.execute(query))
        assert found == workloads.expected_rows(f"onlineretail_{name}"), name
