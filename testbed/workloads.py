"""The public data sets and their right answers, for the tests and the benchmarks."""

import csv
import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
TID_TYPES = {"onlineretail": "text", "completejourney": "bigint"}


@dataclass(frozen=True)
class Workload:
    data: str
    support: float
    confidence: float
    max_itemset_size: int | None
    baskets: int
    itemsets: int
    rules: int
    single_rhs_rules: int
    checksum: int

    def __str__(self):
        return f"{self.data}-{self.support}-{self.confidence}"


def workloads(suite):
    """Empty where the folder is absent."""
    path = SHARED / "expected/rules.tsv"
    lines = path.read_text().splitlines() if path.exists() else []
    return [
        Workload(data, float(support), float(confidence), *(int(n) if n else None for n in rest))
        for in_suite, data, support, confidence, *rest in csv.reader(lines[1:], delimiter="\t")
        if in_suite == suite
    ]


@cache
def columns(data):
    with gzip.open(SHARED / f"data/{data}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        rows = [row for row in list(csv.reader(file))[1:] if all(row)]
    return [tid for tid, _ in rows], [item for _, item in rows]


def typed_columns(data):
    """As a frame would hold them: ids of the table's type, and items as text."""
    tids, items = columns(data)
    return {"tid": tids if TID_TYPES.get(data) == "text" else list(map(int, tids)), "item": items}


def load(db, data):
    load_file(db, data, f"tid {TID_TYPES.get(data, 'integer')}, item text", f"data/{data}.csv.gz")


def load_file(db, table, columns, path):
    db.execute(f'CREATE TABLE "{table}" ({columns})')
    with db.cursor().copy(f'COPY "{table}" FROM STDIN (FORMAT csv, HEADER)') as copy:
        copy.write(gzip.decompress((SHARED / path).read_bytes()))


def table_checksum(db):
    """(rules, checksum) of the table assoc_rules."""
    return db.execute((SHARED / "expected/checksum.sql").read_text()).fetchone()


def _side(items):
    return "\t".join(map(str, items))


def checksum(rules):
    """The same for rules in Python."""
    lines = (f"{_side(rule.pre)} => {_side(rule.post)} {rule.count}" for rule in rules)
    return len(rules), sum(int(hashlib.md5(line.encode()).hexdigest()[:12], 16) for line in lines)


_RAW_COLUMNS = {
    "onlineretail.raw": """invoice text, stock_code text, description text, quantity int,
        invoiced_at timestamp, unit_price numeric, customer int, country text""",
    "completejourney.raw": """household int, store int, basket bigint, product int, quantity int,
        sales_value numeric, sold_at timestamp""",
    "completejourney.products": """product int, manufacturer int, department text, brand text,
        category text, type text, size text""",
}


def load_raw(db, data):
    """As a table whose name has an underscore for the dot."""
    load_file(db, data.replace(".", "_"), _RAW_COLUMNS[data], f"data/{data}.csv.gz")


_SALES = """SELECT *, round(quantity * unit_price * 100) AS pence FROM onlineretail_raw
    WHERE quantity > 0 AND unit_price > 0 AND customer IS NOT NULL"""


def load_detailed(db, data):
    """A table (sid, time, item). That of onlineretail also has tid and value."""
    if data != "onlineretail":
        load_file(db, data, "sid int, time int, item text", f"data/sequences/{data}.csv.gz")
        return
    load_raw(db, "onlineretail.raw")
    db.execute(f"""CREATE TABLE onlineretail AS SELECT customer AS sid, invoiced_at AS time,
        stock_code AS item, invoice AS tid, pence AS value FROM ({_SALES}) AS sales""")


def expected_rows(name):
    """From a file of sequences or bundles: each row's sets of items, and its number."""
    with gzip.open(SHARED / f"expected/sequences/{name}.csv.gz", "rt", newline="") as file:
        return comparable(
            ([part.split("|") for cell in cells for part in cell.split(" > ")], int(number))
            for *cells, number in list(csv.reader(file))[1:]
        )


def comparable(rows):
    return sorted((list(map(sorted, sets)), number) for sets, number in rows)
