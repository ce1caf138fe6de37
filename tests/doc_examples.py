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
