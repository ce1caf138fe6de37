-- Runs a query on some ranges of pages: first on a whole round, and then on each process's share.
-- STABLE, so that it has the snapshot of the cursor that calls it.
CREATE FUNCTION @schema@._assoc_in_parallel(
    query pg_catalog.text,
    firsts pg_catalog.tid[],
    ends pg_catalog.tid[],
    tables pg_catalog.oid[]
)
RETURNS SETOF pg_catalog.record
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1000000 ROWS 1
AS $$
BEGIN
    RETURN QUERY EXECUTE query USING firsts, ends, tables;
END
$$;
