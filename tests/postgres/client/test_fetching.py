"""The client fetches a view's rows in steps that are short and small."""

import pytest

import pg_assoc
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import names
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.scan import Scan

pytestmark = pytest.mark.client_only


def test_a_view_that_takes_longer_than_the_statement_timeout(db, dsn):
    db.execute("""CREATE VIEW sales AS SELECT n / 2 AS tid, n % 2 AS item
        FROM (SELECT generate_series(0, 499999) AS n) AS numbers
        WHERE n % 10000 > 0 OR pg_sleep(0.025) IS NOT NULL""")
    with pg_assoc.connect(dsn, options="-c statement_timeout=1s") as client:
        found = client.baskets("sales", "tid", "item").itemsets(1)
    assert list(found["count"]) == [250000] * 3


def test_wide_rows_shorten_a_fetch(db, dsn):
    db.execute("""CREATE VIEW sales AS
        SELECT CASE WHEN n % 10 = 0 THEN repeat('x', 100000) WHEN n % 10 > 1 THEN 'y' END AS item
        FROM generate_series(1, 5000) AS n""")
    with pg_assoc.connect(dsn) as client, client._session(Budget()) as session:
        scan = Scan(names.relation("sales", "table", session), [Field("item")])
        sizes = []
        scan.read(lambda batch: sizes.append(int(batch[0].lengths.sum())))
    assert (scan.rows_read, scan.rows_kept, sum(sizes)) == (5000, 4500, 500 * 100000 + 4000)
    assert max(sizes) < 2**24


def test_a_value_past_the_limit_is_refused(db, dsn):
    query = "SELECT 1 AS tid, repeat('x', 9000000) AS item"
    with (
        pg_assoc.connect(dsn, memory_limit="64MB") as client,
        pytest.raises(pg_assoc.LimitExceeded),
    ):
        client.baskets(query=query, tid="tid", item="item")
