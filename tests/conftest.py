"""The fixtures, each a small plugin in fixtures/. A test that uses none of them needs no server.

server          the session's server, with the extension's files in place; `.dsn` is a superuser's
db              an autocommit connection to a fresh database, with the extension in public
dsn             that database's connection string
connect         connect(role=None, **options): one more autocommit connection to that database
make_role       make_role(attributes=""): the name of a new login role with no rights
new_database    new_database(encoding="UTF8", schema="public"): a connection to another fresh
                database, with the extension in that schema, or without it if schema is None
private_server  a PrivateServer of this test's own: `.dsn`, `.kill()`, `.start()`, `.standby()`
background      background(function, ...): a future
shared          the folder of public data sets beside the checkout; skips if it is absent

In a module marked `both_ways`, each test runs a second time with its database on a server that has
no PL/Python, where `testbed.sql_calls.call` goes through the client.

`from fixtures.needs import need` gives need(found, reason), for what a machine may lack: it skips
the test, or fails it when CI=true. `from fixtures.databases import dsn_of` gives the connection
string of a connection, with its password.

The server is the first of:
1. PG_ASSOC_TEST_DSN, a superuser on a server where `pg-assoc install` has placed this code;
2. a container built from docker/Dockerfile, if a Docker engine answers;
3. a private server.
PG_ASSOC_TEST_PG picks the major version of the last two. citext is available on each. With
PG_ASSOC_TEST_WORKERS=1, a private server gives even the smallest query a parallel plan.
"""

pytest_plugins = [
    "fixtures.needs",
    "fixtures.servers",
    "fixtures.databases",
    "fixtures.threads",
    "fixtures.long_runs",
]
