LANGUAGE plpgsql
@settings@ SET work_mem = '4MB'
AS $$
BEGIN
    -- Python only writes the query. That has several sorts, each of which may take work_mem.
    RETURN QUERY EXECUTE (SELECT chunk[1] FROM @call@ AS chunk);
END
$$;
