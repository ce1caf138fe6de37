CREATE TYPE @schema@.assoc_explanation AS (
    ruleid integer,
    count integer,
    pre_count integer,
    post_count integer,
    baskets integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision,
    reason pg_catalog.text
);

CREATE FUNCTION @schema@.assoc_explain(@parameters@) RETURNS SETOF @schema@.assoc_explanation
LANGUAGE sql ROWS 1
@settings@
AS $$
    SELECT c[1]::integer, c[2]::integer, c[3]::integer, c[4]::integer, c[5]::integer,
        c[6]::double precision, c[7]::double precision, c[8]::double precision,
        c[9]::double precision, c[10]
    FROM @call@ AS c
$$;
