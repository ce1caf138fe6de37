import psycopg
import pytest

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
