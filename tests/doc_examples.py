"""Finds the examples of the documentation, and runs those in SQL."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGES = [*DOCS.parent.glob("*.md"), *DOCS.glob("*.md")]

_COPY_LINE = re.compile(r"^(\\copy .*)$", re.MULTILINE)
_COPY = re.compile(r"\\copy (.*) (FROM|TO) '([^']*)'(.*)")


def blocks(language, *pages):
    text = "".join(page.read_text("utf-8") for page in pages)
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)


def run_examples(db, path):
    """For each ```sql block, the rows of its last statement that returns any; else [].

    psql's \\copy works too, with files in the working directory.
    """
    return [_run_block(db, block) for block in blocks("sql", path)]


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


def shown_tables(page):
    """The rows of each table that directly follows a ```sql block, as lists of text."""
    table = r"(?m)^```sql\n(?:(?!```).*\n)*```\n\n\|.*\n\|[-|]+\|\n((?:\|.*\n)+)"
    found = re.findall(table, page.read_text("utf-8"))
    return [[line[2:-2].split(" | ") for line in rows.splitlines()] for rows in found]


def returned_tables(db, page):
    """The rows of each ```sql block that returns any, as psql prints them."""
    results = filter(None, run_examples(db, page))
    return [[list(map(_as_psql_prints, row)) for row in rows] for rows in results]


def _as_psql_prints(value):
    if isinstance(value, list):
        return "{" + ",".join(f'"{item}"' if " " in item else item for item in value) + "}"
    return str(value)
