"""This module decides if a table can be read by ranges of pages, and writes SQL for the ranges."""

from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.session import literal

# Each range is read through the parent table, so that the parent's rights apply. It therefore
# visits every partition, and the server keeps a scan of each partition in memory.
_MOST_PARTITIONS = 100
# Citus keeps a table's rows elsewhere, and makes the table depend on it.
_HAS_PLAIN_PAGES = """c.relam = (SELECT oid FROM pg_am WHERE amname = 'heap') AND NOT EXISTS (
    SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid
        AND refclassid = 'pg_extension'::regclass)"""
_LEAVES = f"""
    SELECT count(*) FILTER (WHERE c.relkind <> 'p') AS tables,
        bool_and((c.relkind = 'p' OR ({_HAS_PLAIN_PAGES})) IS TRUE) AS are_plain
    FROM (SELECT relid::oid FROM pg_partition_tree($1::oid) UNION SELECT $1::oid) AS tree
        LEFT JOIN LATERAL (SELECT * FROM pg_class WHERE oid = relid OFFSET 0) c ON true"""


def has_plain_pages(relation: Relation) -> bool:
    """Return whether the relation can be read by ranges of pages. A view never can."""
    session = relation.session
    if (
        relation.kind not in "rmp"
        or not relation.may_read_all
        or relation.has_policy
        or (relation.has_children and relation.kind != "p")
        # A scan by page range takes no predicate lock.
        or session.setting("transaction_isolation") == "serializable"
    ):
        return False
    with session.pinned():
        (row,) = session.ask(_LEAVES, relation.oid)
    return bool(row["are_plain"] and row["tables"] <= _MOST_PARTITIONS)


def source(table: Relation) -> str:
    """Return the SQL that stands for the table after FROM.

    Unless the table is partitioned, the SQL says ONLY. A child that the table gains later would
    have pages that no range covers.
    """
    return table.sql if table.kind == "p" else f"ONLY {table.sql}"


def leaves(relation: Relation) -> str:
    """Return SQL for an oid[] of a table's leaf partitions, or of an unpartitioned table itself."""
    table = f"{literal(relation.sql)}::pg_catalog.regclass"
    if relation.kind != "p":
        return f"ARRAY[{table}::pg_catalog.oid]"
    tree = f"pg_catalog.pg_partition_tree({table})"
    return f"ARRAY(SELECT relid::pg_catalog.oid FROM {tree} WHERE isleaf)"


def ranges(tables: str, pages_in_each: int, block_size: int) -> str:
    """Return a query that cuts tables into ranges of pages, and gives each range's bounds as tids.

    `tables` is SQL for an array of the tables' OIDs. A range covers the same page numbers in every
    table. So the more tables reach those pages, the shorter the range is, and it holds about
    `pages_in_each` pages in all.

    The tables' sizes are taken after the snapshot, so the ranges cover every row that the snapshot
    sees.
    """
    bound = "pg_catalog.format('(%s,0)', {})::pg_catalog.tid"
    reaching = "pg_catalog.row_number() OVER by_size"
    return f"""
        SELECT {bound.format("page")} AS pg_assoc_first,
            {bound.format("LEAST(pg_catalog.int8pl(page, step), top)")} AS pg_assoc_end
        FROM (
            SELECT COALESCE(pg_catalog.lead(pages) OVER by_size, 0), pages,
                GREATEST(pg_catalog.int8div({pages_in_each}, {reaching}), 1)
            FROM (
                SELECT pg_catalog.int8div(pg_catalog.pg_relation_size(leaf), {block_size}) AS pages
                FROM pg_catalog.unnest({tables}) AS leaf
            ) AS sizes WHERE pages IS NOT NULL WINDOW by_size AS (ORDER BY pages DESC)
        ) AS bands (bottom, top, step),
            pg_catalog.generate_series(bottom, pg_catalog.int8mi(top, 1), step) AS page"""
