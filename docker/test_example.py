"""Tests a query of your own on PostgreSQL with pg_assoc. Copy it into your project.

docker build --file docker/Dockerfile --tag pg_assoc .
pip install pytest 'testcontainers>=4.15' 'psycopg[binary]'
pytest docker/test_example.py
"""

import secrets

import psycopg
import pytest
from testcontainers.community.postgres import PostgresContainer


def private_container(image):
    """By default its superuser would be test/test, on every interface."""
    container = PostgresContainer(image, password=secrets.token_hex(), driver=None)
    container.ports = {"5432/tcp": ("127.0.0.1", None)}
    return container


@pytest.fixture(scope="session")
def database():
    with (
        private_container("pg_assoc") as container,
        psycopg.connect(container.get_connection_url("127.0.0.1")) as connection,
    ):
        yield connection


def test_gin_leads_to_tonic(database):
    database.execute("""CREATE TEMPORARY TABLE sales (order_id, product) AS
        VALUES (1, 'gin'), (1, 'tonic'), (2, 'gin'), (2, 'tonic'), (3, 'tonic')""")
    query = "SELECT pre, post FROM assoc_mine(0.5, 0.9, 'order_id', 'product', 'sales')"
    assert database.execute(query).fetchall() == [(["gin"], ["tonic"])]
