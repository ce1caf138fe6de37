-- Runs a query on some ranges of pages: first on a whole round, and then, in a worker, on each
-- range. STABLE, so that it has the snapshot of the cursor that calls it.
--
-- The reader keeps a round within its memory limit, and work_mem keeps it off the disk. A batch is
-- larger than a worker's queue, so a leader that packed too would keep the workers waiting.
CREATE FUNCTION @schema@._assoc_in_parallel(
    query pg_catalog.text,
    firsts pg_catalog.tid[],
    ends pg_catalog.tid[],
    tables pg_catalog.oid[]
)
RETURNS SETOF pg_catalog.record
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1000000 ROWS 1
SET work_mem = '96MB'
SET parallel_leader_participation = off
AS $$
BEGIN
    RETURN QUERY EXECUTE query USING firsts, ends, tables;
END
$$;
