"""The examples of docs/spark.md."""

import secrets

import psycopg
import pytest

from doc_examples import DOCS, blocks
from fixtures.needs import need
from fixtures.servers import SETTINGS, VERSION
from pg_assoc.cli.private_server import PrivateServer
from testbed import spark_cluster

pytestmark = pytest.mark.long

SALES = """
CREATE TABLE sales AS
SELECT receipt,
       (ARRAY['beer', 'a,"b"', 'é', 'NULL', '{x}', NULL])[1 + 5 * random()]::char(9) AS product
FROM generate_series(1, 300) AS receipt, generate_series(1, 4)"""


def test_from_postgresql_and_back(spark, assoc_rules):
    need(spark_cluster.JDBC_DRIVER.exists(), f"{spark_cluster.JDBC_DRIVER} is missing")
    port, password = spark_cluster.free_port(), secrets.token_hex()
    with PrivateServer(VERSION, SETTINGS) as server:
        with psycopg.connect(server.dsn, autocommit=True) as db:
            db.execute(f"ALTER ROLE postgres PASSWORD '{password}'")
        server.stop()
        rights = "local all all trust\nhost all all samehost scram-sha-256\n"
        (server.data / "pg_hba.conf").write_text(rights)
        server.settings |= {"listen_addresses": spark_cluster.LOOPBACK, "port": port}
        server.dsn = psycopg.conninfo.make_conninfo(server.dsn, port=port)
        server.start()

        with psycopg.connect(server.dsn, autocommit=True) as db:
            db.execute("SELECT setseed(0)")
            db.execute(SALES)
            first, round_trip = blocks("python", DOCS / "spark.md")
            round_trip = round_trip.replace('"analyst"', '"postgres"').replace(
                "localhost:5432/shop", f"{spark_cluster.LOOPBACK}:{port}/postgres"
            )
            names = {"spark": spark, "assoc_rules": assoc_rules, "password": password}
            exec(round_trip + first, names)

            db.execute("SELECT assoc_rules(0.001, 0.5, 'receipt', 'product', 'sales', NULL)")
            written, mined = (
                db.execute(f"TABLE {table} ORDER BY ruleid")
                for table in ("spark_rules", "assoc_rules")
            )
            assert list(map(tuple, written.description)) == list(map(tuple, mined.description))
            assert mined.rowcount > 10
            assert written.fetchall() == mined.fetchall()
