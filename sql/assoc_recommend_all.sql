CREATE TYPE @schema@.assoc_basket_offer AS (
    tid pg_catalog.text,
    item pg_catalog.text,
    confidence double precision,
    lift double precision,
    pre pg_catalog.text[],
    ruleid integer
);

CREATE FUNCTION @schema@.assoc_recommend_all(@parameters@)
RETURNS SETOF @schema@.assoc_basket_offer
LANGUAGE sql
@settings@
AS $$
    SELECT pg_catalog.unnest(c[1]::pg_catalog.text[]), pg_catalog.unnest(c[2]::pg_catalog.text[]),
        pg_catalog.unnest(c[4]::double precision[]), pg_catalog.unnest(c[5]::double precision[]),
        pg_catalog.unnest(c[3]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(c[6]::integer[])
    FROM @call@ AS c
$$;
