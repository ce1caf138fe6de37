"""Each function in the SQL reference has the same parts, and they agree with the server."""

import re

import pytest

from doc_examples import DOCS
from pg_assoc.cli import shop
from pg_assoc.workflows.functions import FUNCTIONS, declared
from testbed.sql_calls import call

PAGE = (DOCS / "sql.md").read_text("utf-8")
NAMES = (*FUNCTIONS, "assoc_measures", "assoc_p_value", "assoc_log_p_value")
TABLE = r"(?:\|.*\n)+"
EXAMPLE = re.compile(rf"(?m)^```sql\n((?:(?!```).*\n)+)```\n\n({TABLE})?")
# A section is keyed by the functions in its heading, and ends at the next heading of that level.
SECTIONS = {
    tuple(heading.split(" and ")): text
    for heading, text in re.findall(r"(?ms)^### (assoc_[^\n]*)\n(.*?)(?=^#{2,3} |\Z)", PAGE)
}
SIGNATURE = """
    SELECT name, pg_get_function_arg_default(oid, place::int)
    FROM pg_proc, unnest(proargnames) WITH ORDINALITY AS argument (name, place)
    WHERE proname = %s AND proargnames <> '{message}' ORDER BY place
"""
COLUMNS = """
    SELECT attname FROM pg_proc JOIN pg_type ON pg_type.oid = prorettype
        JOIN pg_attribute ON attrelid = typrelid
    WHERE proname = %s
"""


def section_of(name):
    """Return the names in the heading of a function's section, its opening, and its parts."""
    [(names, text)] = [each for each in SECTIONS.items() if name in each[0]]
    opening, *parts = re.split(r"(?m)^#### (.*)\n", text)
    return names, opening.strip(), dict(zip(parts[::2], parts[1::2], strict=True))


def cells(table):
    """Return the cells of a Markdown table, row by row, with its header first."""
    header, _, *rows = table.splitlines()
    return [[cell.strip() for cell in row[1:-1].split("|")] for row in (header, *rows)]


def listed(text, kind):
    """For each table whose first column is `kind`, list each name in it with the next cell."""
    tables = [cells(table) for table in re.findall(rf"(?m)^{TABLE}", text)]
    return [
        [(name, row[1].strip("`")) for row in rows for name in re.findall(r"`(\w+)`", row[0])]
        for header, *rows in tables
        if header[0] == kind
    ]


def printed(db, block):
    """Run a block of SQL, and return its last result as the page shows it, or None."""
    cursor, table = db.execute(block), None
    for _ in iter_results(cursor):
        result = cursor.pgresult
        columns = range(result.nfields)
        rows = [[result.get_value(row, at) for at in columns] for row in range(result.ntuples)]
        table = [[column.name for column in cursor.description]]
        table += [[as_cell(value) for value in row] for row in rows]
    return table


def iter_results(cursor):
    """Move the cursor to each result that has columns, in turn."""
    more = True
    while more:
        if cursor.description:
            yield
        more = cursor.nextset()


def as_cell(value):
    """Write a value as psql does. Code spans keep brackets and braces from being read as markup."""
    text = "NULL" if value is None else bytes(value).decode()
    return f"`{text}`" if re.search(r"[\[{]", text) else text


def test_each_example_shows_what_its_sql_returns(db):
    shop.load(db)
    examples = EXAMPLE.findall(PAGE)
    assert len(examples) == PAGE.count("```sql")
    for block, table in examples:
        assert printed(db, block) == (cells(table) if table else None), block
        assert not table or 2 <= len(cells(table)) <= 6, block

    # The page says that prepared baskets give the rules of their rows, also in a rolling window.
    whole = call(db, "assoc_mine", 0.01, 0.6, None, None, "baskets")
    assert whole == call(db, "assoc_mine", 0.01, 0.6, "order_id", "product", "sales")
    pieces = "SELECT * FROM by_day WHERE sold_on < '2025-06-22'"
    rows = "SELECT * FROM sales WHERE sold_on BETWEEN '2025-06-08' AND '2025-06-21'"
    window = call(db, "assoc_mine", 0.02, 0.5, None, None, input_query=pieces)
    assert window == call(db, "assoc_mine", 0.02, 0.5, "order_id", "product", input_query=rows)


def test_every_installed_function_has_a_question_and_a_section(db):
    installed = db.execute(r"SELECT DISTINCT proname FROM pg_proc WHERE proname LIKE 'assoc\_%'")
    questions = re.match(rf"# SQL reference\n\n({TABLE})", PAGE)[1]
    assert sorted(name for (name,) in installed) == sorted(NAMES)
    assert sorted(re.findall(r"`(\w+)`", questions)) == sorted(NAMES)
    assert sorted(name for names in SECTIONS for name in names) == sorted(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_section_has_its_parts_in_order(name):
    names, opening, parts = section_of(name)
    assert opening.startswith(f"`{names[0]}` ")
    assert list(parts) == ["Arguments", "Columns", "Example", "Edge cases"]
    assert any(f"{name}(" in block and table for block, table in EXAMPLE.findall(parts["Example"]))


def test_a_section_lists_the_arguments_in_order_with_their_defaults(db):
    for name in NAMES:
        names, _, parts = section_of(name)
        tables = listed(parts["Arguments"], "argument")
        # Two functions in one section have a table each, unless their arguments are the same.
        if len(names) == len(tables):
            tables = [tables[names.index(name)]]
        shown = dict(row for table in tables for row in table)
        signature = dict(db.execute(SIGNATURE, [name]).fetchall())
        assert list(shown) == list(signature), name
        for argument, default in signature.items():
            assert is_default(db, name, argument, default, shown[argument]), (name, argument)


def is_default(db, name, argument, default, shown):
    """Tell whether the page shows the right default for an argument, given its default in SQL."""
    if default is None:
        return shown == "required"
    if not default.startswith("NULL"):
        return db.execute(f"SELECT {default} = {shown}").fetchone()[0]
    # A default of NULL in SQL may stand for an argument that the function goes on to demand.
    function = declared(name)
    if argument in function.positional and argument not in function.nullable:
        return shown == "required"
    return shown == ("'assoc_rules'" if argument == "rules_table" else "NULL")


def test_a_section_lists_the_columns(db):
    for names in SECTIONS:
        tables = listed(section_of(names[0])[2]["Columns"], "column")
        shown = {column for table in tables[:1] for column, _ in table}
        assert shown == {column for name in names for (column,) in db.execute(COLUMNS, [name])}


@pytest.mark.parametrize("page", ["sql.md", "operations.md", "installing.md", "madlib.md"])
def test_a_page_is_plain_markdown_that_needs_no_source(page):
    prose = re.sub(r"(?ms)^```.*?^```$", "", (DOCS / page).read_text("utf-8"))
    assert not re.findall(r"\b(?:src|core|workflows|postgres)/[\w/]+\.py", prose)
    # MkDocs sees a table or a list only after a blank line.
    assert not re.findall(r"(?m)^[^|\n].*\n\|.*", prose)
    assert not re.findall(r"(?m)^(?!- |\d+\. | ).+\n(?:- |\d+\. ).*", prose)
