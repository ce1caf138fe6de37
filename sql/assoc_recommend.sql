CREATE TYPE @schema@.assoc_offer AS (
    item pg_catalog.text,
    confidence double precision,
    lift double precision,
    pre pg_catalog.text[],
    ruleid integer
);

CREATE FUNCTION @schema@.assoc_recommend(@parameters@) RETURNS SETOF @schema@.assoc_offer
LANGUAGE sql ROWS 5
@settings@
AS $$
    SELECT c[1], c[2]::double precision, c[3]::double precision, c[4]::pg_catalog.text[],
        c[5]::integer
    FROM @call@ AS c
$$;
