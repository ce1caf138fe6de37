"""The bridge uses none of the server's headers, so what it declares is held to each version's."""

import subprocess
from pathlib import Path

import pytest

from fixtures.needs import CHECKOUT
from fixtures.servers import VERSION
from pg_assoc.cli import conda
from pg_assoc.postgres.backend import loader

DECLARED = CHECKOUT / "src/pg_assoc/postgres/backend/server.h"
OTHERS = [pytest.param(each, marks=pytest.mark.long) for each in conda.VERSIONS if each != VERSION]


def complaints(declared, prefix):
    (prefix / "server.h").write_text(declared)
    # The package of PostgreSQL 18 was built with a C library that still has this header.
    (prefix / "xlocale.h").write_text("")
    folders = (f"-I{prefix / folder}" for folder in (".", "include", "include/server"))
    command = [
        "cc",
        "-fsyntax-only",
        "-D_GNU_SOURCE",
        *folders,
        Path(__file__).with_name("real_headers.c"),
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("version", [VERSION, *OTHERS])
def test_every_size_offset_and_signature(version, tmp_path):
    conda.link_postgres(version, tmp_path)
    declared = DECLARED.read_text()
    assert complaints(declared, tmp_path) == ""
    for right, wrong, name in (
        ("sqlerrcode, int, 48", "sqlerrcode, int, 52", "sqlerrcode"),
        ("(Oid a, int b)", "(Oid a, long b)", "table_open"),
        ("ERROR, 21", "ERROR, 20", "21"),
    ):
        assert name in complaints(declared.replace(right, wrong), tmp_path)


@pytest.mark.parametrize(
    ("fact", "value", "said"),
    [
        ("version", "130022", "14 to 18, not 13"),
        ("version", "190001", "14 to 18, not 19"),
        ("max_identifier_length", "255", "max_identifier_length 63, not 255"),
        ("float8_by_value", "false", "float8_by_value true"),
    ],
)
def test_another_server_is_refused(db, fact, value, said):
    cursor = db.execute(loader.SERVER_FACTS)
    facts = dict(
        zip((column.name for column in cursor.description), cursor.fetchone(), strict=True)
    )
    loader.require_known_server(facts)
    with pytest.raises(Exception, match=said):
        loader.require_known_server({**facts, fact: value})
