CREATE TYPE @schema@.assoc_item AS (tid pg_catalog.text, item pg_catalog.text);

-- Python only writes the query, so no row passes through it.
CREATE FUNCTION @schema@.assoc_items(@parameters@) RETURNS SETOF @schema@.assoc_item
LANGUAGE plpgsql
@settings@
AS $$
BEGIN
    RETURN QUERY EXECUTE (SELECT chunk[1] FROM @call@ AS chunk);
END
$$;
