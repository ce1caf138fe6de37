CREATE TYPE @schema@.assoc_preview_row AS (
    support double precision,
    min_count integer,
    itemsets bigint,
    rules bigint
);

CREATE FUNCTION @schema@.assoc_preview(@parameters@) RETURNS SETOF @schema@.assoc_preview_row
LANGUAGE sql ROWS 20
@settings@
AS $$
    SELECT c[1]::double precision, c[2]::integer, c[3]::bigint, c[4]::bigint FROM @call@ AS c
$$;
