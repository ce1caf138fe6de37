CREATE TYPE @schema@.assoc_item AS (tid pg_catalog.text, item pg_catalog.text);

-- Python only writes the query, so no row passes through it. The query has several sorts, each
-- of which may take work_mem.
CREATE FUNCTION @schema@.assoc_items(@parameters@) RETURNS SETOF @schema@.assoc_item
LANGUAGE plpgsql
@settings@ SET work_mem = '4MB'
AS $$
BEGIN
    RETURN QUERY EXECUTE (SELECT chunk[1] FROM @call@ AS chunk);
END
$$;
