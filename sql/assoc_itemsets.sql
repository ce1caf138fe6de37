CREATE FUNCTION @schema@.assoc_itemsets(@parameters@) RETURNS SETOF @schema@.assoc_itemset
LANGUAGE sql
@settings@
AS $$
    SELECT items::pg_catalog.text[], count, pg_catalog.float8div(count, total)
    FROM @call@ AS chunk, LATERAL (
        SELECT pg_catalog.unnest(chunk[2]::@schema@._assoc_side[]) AS items,
            pg_catalog.unnest(chunk[3]::integer[]) AS count,
            chunk[1]::integer AS total
    ) AS itemsets
$$;
