"""The round trip that docs/spark.md shows."""

import secrets

import psycopg
import pytest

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
            url = f"jdbc:postgresql://{spark_cluster.LOOPBACK}:{port}/postgres"
            login = {"user": "postgres", "password": password, "driver": "org.postgresql.Driver"}
            sales = spark.read.jdbc(
                url, "sales", "receipt", 1, 300, 2, properties=login | {"fetchsize": "100000"}
            )
            rules = assoc_rules(sales, 0.05, 0.3, "receipt", "product")
            rules.write.jdbc(url, "spark_rules", "overwrite", login | {"truncate": "true"})

            db.execute("SELECT assoc_rules(0.05, 0.3, 'receipt', 'product', 'sales', NULL)")
            written, mined = (
                db.execute(f"TABLE {table} ORDER BY ruleid")
                for table in ("spark_rules", "assoc_rules")
            )
            assert list(map(tuple, written.description)) == list(map(tuple, mined.description))
            assert mined.rowcount > 20
            assert written.fetchall() == mined.fetchall()
