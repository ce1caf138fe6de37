-- SQL's own CLOSE is refused while a materialized view is created or refreshed.
CREATE FUNCTION @schema@._assoc_close(name pg_catalog.text) RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    opened pg_catalog.refcursor := name;
BEGIN
    CLOSE opened;
END
$$;
