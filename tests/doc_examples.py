"""Runs the SQL of a page of the documentation."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"

_BLOCK = re.compile(r"^```sql\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_COPY_LINE = re.compile(r"^(\\copy .*)$", re.MULTILINE)
_COPY = re.compile(r"\\copy (.*) (FROM|TO) '([^']*)'(.*)")


def run_examples(db, path):
    """For each ```sql block, the rows of its last statement that returns any; else [].

    psql's \\copy works too, with files in the working directory.
    """
    return [_run_block(db, block) for block in _BLOCK.findall(Path(path).read_text("utf-8"))]


def _run_block(db, block):
    rows = []
    for piece in filter(str.strip, _COPY_LINE.split(block)):
        if copy := _COPY.fullmatch(piece):
            _copy(db, *copy.groups())
            continue
        cursor, more = db.execute(piece), True
        while more:
            if cursor.description:
                rows = cursor.fetchall()
            more = cursor.nextset()
    return rows


def _copy(db, what, direction, file, options):
    stream = {"FROM": "STDIN", "TO": "STDOUT"}[direction]
    with db.cursor().copy(f"COPY {what} {direction} {stream}{options}") as copy:
        if direction == "FROM":
            copy.write(Path(file).read_bytes())
        else:
            Path(file).write_bytes(b"".join(copy))
