LANGUAGE plpgsql
@settings@ SET work_mem = '4MB'
AS $$
DECLARE
    -- Python only writes the query. That may have several sorts, each of which may take work_mem.
    written pg_catalog.text := (SELECT @call@);
BEGIN
    IF input_query IS NOT NULL THEN
        SET LOCAL transaction_read_only = on;
    END IF;
    RETURN QUERY EXECUTE written;
    -- A handler makes this block a subtransaction, and the mode ends with that.
EXCEPTION WHEN read_only_sql_transaction THEN
    RAISE;
END
$$;
