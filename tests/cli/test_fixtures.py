from unittest.mock import Mock

import psycopg
import pytest
from docker.utils import convert_port_bindings

from fixtures import servers
from fixtures.needs import need


@pytest.mark.parametrize(
    ("dsn_variable", "engine_answers", "expected"),
    [
        ("dbname=mine", True, servers.given_server),
        ("", True, servers.container),
        ("", False, servers.own_server),
    ],
)
def test_choice_of_server(monkeypatch, dsn_variable, engine_answers, expected):
    monkeypatch.setenv("PG_ASSOC_TEST_DSN", dsn_variable)
    monkeypatch.setattr(servers, "docker_answers", lambda: engine_answers)
    assert servers.choose_server() is expected


def test_an_absent_docker_engine_does_not_answer(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    assert not servers.docker_answers()


@pytest.mark.parametrize(
    ("ci", "outcome"), [("true", pytest.fail.Exception), ("", pytest.skip.Exception)]
)
def test_a_missing_tool_fails_only_in_ci(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        need(None, "no such tool")
    assert raised.type is outcome


def test_a_new_role_has_no_rights(db, connect, make_role):
    role = make_role()
    db.execute("CREATE EXTENSION citext")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        connect(role).execute("CREATE TABLE mine (item citext)")
    db.execute(f"GRANT CREATE ON SCHEMA public TO {role}")
    connect(role).execute("CREATE TABLE mine (item citext)")


def test_a_database_in_another_encoding_and_schema(new_database):
    other = new_database(encoding="WIN1252", schema="My Lib")
    query = """SELECT current_setting('server_encoding'), extnamespace::regnamespace::text
               FROM pg_extension WHERE extname = 'pg_assoc'"""
    assert other.execute(query).fetchall() == [("WIN1252", '"My Lib"')]


def test_a_container_listens_on_loopback_with_a_password_of_its_own(monkeypatch):
    monkeypatch.setattr("testcontainers.core.container.DockerClient", Mock())
    one, other = (servers.docker_example()["private_container"]("pg_assoc") for _ in range(2))
    assert convert_port_bindings(one.ports) == {
        "5432/tcp": [{"HostIp": "127.0.0.1", "HostPort": ""}]
    }
    assert len({one.password, other.password, "test"}) == 3


def test_the_query_of_the_docker_example(db):
    servers.docker_example()["test_gin_leads_to_tonic"](db)
