CREATE TYPE @schema@.assoc_cell AS (cell pg_catalog.jsonb, total numeric);

-- A chunk holds each cell as a list of JSON members, and the totals.
CREATE FUNCTION @schema@.assoc_iceberg(@parameters@) RETURNS SETOF @schema@.assoc_cell
LANGUAGE sql
@settings@
AS $$
    SELECT pg_catalog.format('{%s}', pg_catalog.array_to_string(members, ','))::pg_catalog.jsonb,
        total
    FROM @call@ AS chunk, LATERAL (
        SELECT pg_catalog.unnest(chunk[1]::@schema@._assoc_side[]) AS members,
            pg_catalog.unnest(chunk[2]::numeric[]) AS total
    ) AS cells
$$;
