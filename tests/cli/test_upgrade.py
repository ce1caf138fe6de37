"""Each release leaves its script in sql/released. In released/ it leaves a dump of what it stored,
and its upgrade from the release before.
"""

from itertools import pairwise
from pathlib import Path

import psycopg
import pytest

from fixtures.databases import unique_name
from fixtures.installing import NEXT_VERSION, RULES, mine, pg_assoc, run
from pg_assoc.cli import script
from pg_assoc.version import VERSION
from testbed.sql_calls import call, rows_of

DUMPS = Path(__file__).parent / "released"
SAVED = sorted(each.stem for each in DUMPS.glob("*.sql") if "--" not in each.stem)
ROUTES = ["install", "alter extension", "migration"]
# Only the first can be filled without that release's Python code.
MATERIALIZED = """
    CREATE MATERIALIZED VIEW filled AS
    SELECT leverage FROM assoc_rules, assoc_measures(count, support, confidence, lift);
    CREATE MATERIALIZED VIEW kept_profiles AS TABLE profiles WITH NO DATA;
    CREATE MATERIALIZED VIEW kept_sets AS
    SELECT * FROM assoc_itemsets(0.5, 'tid', 'item', 'sales') WITH NO DATA"""
RIGHTS = """
    SELECT proname::text, unnest(coalesce(proacl, acldefault('f', proowner)))::text FROM pg_proc
    WHERE proname IN ('assoc_mine', 'assoc_preview', 'assoc_rules', 'assoc_iceberg')
    ORDER BY 1, 2"""
OWNER = "SELECT proowner::regrole::text FROM pg_proc WHERE proname = 'assoc_items'"


def definitions(host, dsn=None):
    """Every object as pg_dump writes it. It leaves out an extension's, but for this mode."""
    options = ("--schema-only", "--binary-upgrade")
    lines = run(host.server.programs / "pg_dump", *options, dsn or host.dsn).splitlines()
    varying = ("--", "\\", "SELECT pg_catalog.binary_upgrade_set_next")
    return [line for line in lines if line and not line.startswith(varying)]


@pytest.fixture
def next_release(host, release):
    release.become_next_version()
    host.lend_numpy(host.library / NEXT_VERSION)
    return release.command


@pytest.mark.long
def test_an_upgraded_extension_equals_a_fresh_one(host, next_release):
    host.install("--schema=madlib")
    complaint = next_release("check", f"--dsn={host.dsn}", status=1)
    assert f"this command is version {NEXT_VERSION}" in complaint
    assert f"has replaced {VERSION}" in host.install(command=next_release)

    fresh = host.new_database()
    host.install("--schema=madlib", f"--dsn={fresh}", command=next_release)
    assert definitions(host) == definitions(host, fresh)
    assert any("assoc_novelty" in line for line in definitions(host))
    assert mine(host.connect(), "madlib") == RULES
    assert f"cannot upgrade from version {NEXT_VERSION}" in host.install(status=1)


def test_other_databases_keep_their_version_until_alter_extension(host, next_release):
    host.install()
    host.install(f"--dsn={host.new_database()}", command=next_release)
    connection = host.connect()
    assert mine(connection) == RULES
    connection.execute("ALTER EXTENSION pg_assoc UPDATE")
    assert connection.execute("SELECT assoc_novelty()").fetchone() == (1,)
    assert mine(connection) == RULES


def install_released(host, version, route):
    if route == "migration":
        host.psql(
            script.prerequisites('"public"')
            + script.filled(script.template(version), '"public"', host.library)
        )
        return
    [control] = host.server.root.rglob("pg_assoc.control")
    saved = script.filled(script.template(version), "@extschema@", host.library)
    control.with_name(f"pg_assoc--{version}.sql").write_text(saved)
    host.install("--files-only", f"--share-dir={control.parents[1]}")
    host.psql(f"CREATE EXTENSION pg_assoc VERSION '{version}' CASCADE")


def upgrade(host, version, route, command=pg_assoc):
    if route == "install":
        assert f"has replaced {version}" in host.install(command=command)
        return
    [control] = host.server.root.rglob("pg_assoc.control")
    host.install("--files-only", f"--share-dir={control.parents[1]}", command=command)
    if route == "migration":
        host.migrate(f"--from={version}", command=command)
    else:
        host.psql("ALTER EXTENSION pg_assoc UPDATE")


def upgrade_between_releases(host, old, new, route):
    """Applies the upgrade script that the release `new` shipped."""
    shipped = (DUMPS / f"{old}--{new}.sql").read_text()
    if route == "migration":
        host.psql(script.filled(shipped, '"public"', host.library))
        return
    [control] = host.server.root.rglob("pg_assoc.control")
    saved = script.filled(shipped, "@extschema@", host.library)
    control.with_name(f"pg_assoc--{old}--{new}.sql").write_text(saved)
    host.psql(f"ALTER EXTENSION pg_assoc UPDATE TO '{new}'")


def restored(host, tmp_path):
    programs, dump, copy = host.server.programs, tmp_path / "dump", host.new_database()
    run(programs / "pg_dump", "--format=custom", f"--file={dump}", host.dsn)
    run(programs / "pg_restore", "--exit-on-error", f"--dbname={copy}", dump)
    return host.connect(copy)


def check_answers(db, materialized=()):
    answers = dict(db.execute("TABLE answers").fetchall())
    for view, rows in [*answers.items(), *((f"kept_{v}", answers[v]) for v in materialized)]:
        found = db.execute(f'SELECT array_agg(v::text ORDER BY v::text COLLATE "C") FROM {view} v')
        assert found.fetchone() == (rows,), view


@pytest.mark.parametrize("route", ["install", "migration"])
@pytest.mark.parametrize("old", script.released_versions())
def test_an_upgraded_release_equals_a_fresh_install(host, old, route):
    install_released(host, old, route)
    upgrade(host, old, route)
    fresh = host.new_database()
    if route == "migration":
        host.migrate(dsn=fresh)
    else:
        host.install(f"--dsn={fresh}")
    assert definitions(host) == definitions(host, fresh)
    assert mine(host.connect()) == RULES


@pytest.mark.many_cases
@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("old", script.released_versions())
def test_what_users_stored_survives(host, old, route, tmp_path):
    install_released(host, old, route)
    db, role = host.connect(), unique_name()
    db.execute((DUMPS / f"{old}.sql").read_text() + MATERIALIZED)
    db.execute(f"""
        CREATE ROLE {role} LOGIN;
        GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role};
        REVOKE EXECUTE ON FUNCTION assoc_mine, assoc_preview FROM PUBLIC;
        GRANT EXECUTE ON FUNCTION assoc_preview TO {role} WITH GRANT OPTION;
        ALTER FUNCTION assoc_items OWNER TO {role};
        ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC""")
    rights = db.execute(RIGHTS).fetchall()

    upgrade(host, old, route)
    assert db.execute(OWNER).fetchall() == [(role,)]
    db.execute("REFRESH MATERIALIZED VIEW kept_profiles; REFRESH MATERIALIZED VIEW kept_sets")
    db.execute("ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO PUBLIC")
    for each in (db, restored(host, tmp_path)):
        check_answers(each, ["profiles", "sets"])
        assert rows_of(each, "filled") == rows_of(each, "(SELECT leverage FROM measured) AS m")
        assert each.execute(RIGHTS).fetchall() == rights
        analyst = host.connect(each.info.dsn, user=role)
        assert rows_of(analyst, "previewed") == rows_of(
            analyst, "assoc_preview('tid', 'item', 'sales')"
        )
        for denied in ("mined", "assoc_mine(1, 1, 'tid', 'item', 'sales')"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                rows_of(analyst, denied)

    for (view,) in db.execute("SELECT view FROM answers").fetchall():
        db.execute(f"DROP VIEW {view} CASCADE")
    db.execute("DROP MATERIALIZED VIEW kept_sets, filled")
    pg_assoc("uninstall", f"--dsn={host.dsn}")
    assert not db.execute("SELECT FROM pg_proc WHERE proname ~ 'assoc_'").rowcount
    db.execute(f"DROP OWNED BY {role}")


@pytest.mark.many_cases
@pytest.mark.parametrize("route", ["install", "migration"])
def test_views_survive_one_upgrade_after_another(host, next_release, route, tmp_path):
    install_released(host, "0.1.0", route)
    host.psql((DUMPS / "0.1.0.sql").read_text())
    upgrade(host, "0.1.0", route)
    upgrade(host, VERSION, route, next_release)
    check_answers(restored(host, tmp_path))


@pytest.mark.many_cases
@pytest.mark.parametrize("route", ROUTES)
def test_views_survive_an_upgrade_through_every_release(host, route, tmp_path):
    first, *later = script.released_versions()
    install_released(host, first, route)
    host.psql((DUMPS / f"{first}.sql").read_text())
    for old, new in pairwise([first, *later]):
        upgrade_between_releases(host, old, new, route)
    upgrade(host, later[-1], route)
    check_answers(host.connect())
    check_answers(restored(host, tmp_path))


@pytest.mark.parametrize("released", SAVED)
def test_a_releases_dump_restores_into_this_version(host, released):
    host.install()
    host.psql((DUMPS / f"{released}.sql").read_text())
    check_answers(host.connect())


def test_the_sql_of_a_released_version_never_changes():
    """An installed version is never upgraded to itself, so changed SQL needs a new version."""
    assert VERSION not in SAVED or script.template() == script.source("released", f"{VERSION}.sql")


def test_format_1_is_not_called_changed_for_its_counts_or_labels(host):
    host.install()
    db = host.connect()
    db.execute((DUMPS / "0.1.0.sql").read_text())
    midnight, one = "2025-01-01 00:00Z", "2025-01-01 01:00Z"
    rules = (["a"], ["b"], "of_lists"), ([midnight], [one], "of_visits")
    lists, visits = (call(db, "assoc_explain", *rule)[0] for rule in rules)
    assert (lists[:5], visits[:5]) == ((1, 2, 2, 2, 4), (1, 1, 1, 1, 1))
    assert "empty baskets" in lists[-1]
    assert "changed" not in lists[-1] + visits[-1]
    assert call(db, "assoc_evaluate", "tid", "item", "visits", "of_visits")[0][1] == 1

    db.execute("INSERT INTO lists VALUES ('{a}'); INSERT INTO visits VALUES (2, now())")
    assert all("changed" in call(db, "assoc_explain", *rule)[0][-1] for rule in rules)
    call(
        db,
        "assoc_rules",
        0.5,
        0.5,
        "tid",
        "item",
        "sales",
        None,
        output_table="by_kind",
        taxonomy="kinds",
    )
    check_answers(db)


@pytest.mark.long
def test_an_upgraded_migration_equals_a_fresh_one(host, next_release):
    host.migrate()
    host.migrate(f"--from={VERSION}", command=next_release)

    fresh = host.new_database()
    host.migrate(command=next_release, dsn=fresh)
    assert definitions(host) == definitions(host, fresh)
    host.install("--files-only", command=next_release)
    assert mine(host.connect()) == RULES
