"""Rules that were mined with a taxonomy show it, so no copy is applied without one by mistake."""

import pytest

from testbed.backends import wait_until
from testbed.sql_calls import call, create, load, notices, refusal, rows_of, run, spelled

TAXONOMY = [("a", "P"), ("b", "P"), ("c", "Q")]
APPLYING = (
    "assoc_recommend('{{a}}', {})",
    "assoc_recommend_all('tid', 'item', 'today', {})",
    "assoc_evaluate('tid', 'item', 'today', {})",
)

pytestmark = pytest.mark.both_ways


@pytest.fixture(autouse=True)
def _sales(db):
    load(db, spelled("ac*2 bc"))
    load(db, spelled("a bc"), "today")


def categories(db):
    rows = db.execute("SELECT pre, post, categories FROM assoc_rules")
    return {"".join([*pre, ">", *post]): "".join(found) for pre, post, found in rows}


def test_the_column_comes_with_a_taxonomy_and_stays(db):
    run(db, 1, 1)
    db.execute("CREATE VIEW older AS TABLE assoc_rules")
    run(db, 1, 1, taxonomy=TAXONOMY)
    assert categories(db) == {"P>c": "P", "c>P": "P", "P>Q": "PQ", "Q>P": "PQ"}
    assert [row[0] for row in call(db, "assoc_recommend", ["a"], "older")] == ["Q", "c"]
    run(db, 0.5, 1)
    assert categories(db) == {"a>c": ""}
    db.execute("ALTER TABLE assoc_rules RENAME TO plain")
    assert [row[0] for row in call(db, "assoc_recommend", ["a"], "plain")] == ["c"]


def test_each_of_many_rules_has_its_own_categories(db):
    rows = [(store, 1, item) for store in (1, 2) for item in "abcdefghi"]
    create(db, "sales", "store int, tid int, item text", rows)
    assert run(db, 1, 1, taxonomy=TAXONOMY, group_cols=["store"])[2] > 2**16
    wrong = """SELECT count(*) FROM assoc_rules WHERE categories IS DISTINCT FROM
        ARRAY(SELECT item FROM unnest(pre || post) AS item WHERE item IN ('P', 'Q') ORDER BY 1)"""
    assert db.execute(wrong).fetchone() == (0,)


def test_only_the_call_that_adds_the_column_blocks_readers(db, connect, background):
    run(db)
    reader, watcher = connect(), connect()
    with db.transaction():
        total = run(db, taxonomy=TAXONOMY)[2]
        read = background(rows_of, reader, "assoc_rules")
        wait_until(watcher, reader.info.backend_pid, "wait_event_type = 'Lock'")
    assert len(read.result()) == total
    with db.transaction():
        run(db, 1, 1, taxonomy=TAXONOMY)
        assert len(background(rows_of, reader, "assoc_rules").result(10)) == total


@pytest.mark.parametrize(
    "parting",
    ["ALTER TABLE assoc_rules RENAME TO other", "CREATE TABLE other AS TABLE assoc_rules"],
)
def test_rules_away_from_their_summary_need_the_taxonomy(db, parting):
    run(db, 1, 1, taxonomy=TAXONOMY)
    expected = [rows_of(db, each.format("'assoc_rules'")) for each in APPLYING]
    db.execute(f"{parting}; CREATE VIEW seen AS TABLE other")
    for table in ("'other'", "'seen'"):
        for each, rows in zip(APPLYING, expected, strict=True):
            assert "taxonomy" in refusal("22023", rows_of, db, each.format(table)).message_primary
            assert rows_of(db, each.format(f"{table}, taxonomy => 'taxonomy'")) == rows


@pytest.mark.sql_only
def test_a_copy_without_the_column_gets_a_warning(db):
    run(db, 1, 1, taxonomy=TAXONOMY)
    db.execute("CREATE TABLE bare AS SELECT ruleid, pre, post, confidence, lift FROM assoc_rules")
    hints = []
    db.add_notice_handler(lambda notice: hints.append((notice.severity, notice.message_hint)))
    for each in APPLYING[1:]:
        rows_of(db, each.format("'bare'"))
        rows_of(db, each.format("'bare', taxonomy => 'taxonomy'"))
    assert [(level, "taxonomy" in hint) for level, hint in hints] == [("WARNING", True)] * 2


def test_a_summary_of_other_rules_does_not_lend_its_taxonomy(db):
    create(db, "brands", "item text, parent text", [("a", "Acme")])
    run(db, 0.5, 1, taxonomy="brands", output_table="live")
    run(db, 1, 1, taxonomy=TAXONOMY)
    db.execute("DROP TABLE live; ALTER TABLE assoc_rules RENAME TO live")
    for each in APPLYING:
        assert '"P"' in refusal("55000", rows_of, db, each.format("'live'")).message_primary


def test_a_category_that_the_taxonomy_has_lost_gets_a_warning(db):
    run(db, 1, 1, taxonomy=TAXONOMY)
    db.execute("UPDATE taxonomy SET parent = 'R' WHERE parent = 'P'")
    for each in APPLYING:
        heard = notices(db)
        rows_of(db, each.format("'assoc_rules'"))
        assert heard[0].partition(". ")[0].endswith(': "P"')


def test_a_view_over_rules_of_two_taxonomies(db):
    create(db, "brands", "item text, parent text", [("a", "Acme")])
    run(db, taxonomy="brands", output_table="by_brand")
    run(db, taxonomy=TAXONOMY)
    db.execute("CREATE VIEW together AS TABLE by_brand UNION ALL TABLE assoc_rules")
    error = refusal("22023", rows_of, db, APPLYING[0].format("'together'"))
    assert "different taxonomies" in error.message_primary


def test_a_group_column_may_have_that_name_only_without_a_taxonomy(db):
    db.execute("ALTER TABLE sales ADD categories text[] DEFAULT '{x}'")
    refusal("22023", run, db, group_cols=["categories"], taxonomy=TAXONOMY)
    run(db, group_cols=["categories"])
    assert rows_of(db, APPLYING[0].format("'assoc_rules'"))[0][0] == "c"
