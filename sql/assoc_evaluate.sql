CREATE TYPE @schema@.assoc_evaluation AS (
    ruleid integer,
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    p_value double precision,
    p_adjusted double precision
);

-- A p-value comes as two integers m and e, and is exactly m / 2^53 * 2^e.
CREATE FUNCTION @schema@.assoc_evaluate(@parameters@) RETURNS SETOF @schema@.assoc_evaluation
LANGUAGE sql
@settings@
AS $$
    SELECT ruleid, count,
        CASE WHEN total::boolean THEN pg_catalog.float8div(count, total) END,
        CASE WHEN x::boolean THEN pg_catalog.float8div(count, x) END,
        CASE WHEN x::boolean AND y::boolean THEN
            pg_catalog.float8div(pg_catalog.float8mul(count, total), pg_catalog.float8mul(x, y))
        END,
        pg_catalog.float8mul(pg_catalog.float8div(m, 9007199254740992), pg_catalog.dpow(2, e)),
        pg_catalog.float8mul(pg_catalog.float8div(m2, 9007199254740992), pg_catalog.dpow(2, e2))
    FROM (
        SELECT pg_catalog.unnest(c[1]::integer[]), pg_catalog.unnest(c[2]::integer[]),
            pg_catalog.unnest(c[3]::integer[]), pg_catalog.unnest(c[4]::integer[]),
            pg_catalog.unnest(c[5]::integer[]),
            pg_catalog.unnest(c[6]::bigint[]), pg_catalog.unnest(c[7]::integer[]),
            pg_catalog.unnest(c[8]::bigint[]), pg_catalog.unnest(c[9]::integer[])
        FROM @call@ AS c
    ) AS rules (ruleid, count, x, y, total, m, e, m2, e2)
$$;
