-- STABLE, so that all the cursors share the snapshot of the statement that calls it.
CREATE FUNCTION @schema@._assoc_open(queries pg_catalog.text[]) RETURNS SETOF pg_catalog.text
LANGUAGE plpgsql STABLE
AS $$
DECLARE
    query pg_catalog.text;
    opened pg_catalog.refcursor;
BEGIN
    FOREACH query IN ARRAY queries LOOP
        opened := NULL;
        OPEN opened NO SCROLL FOR EXECUTE query;
        RETURN NEXT opened;
    END LOOP;
END
$$;
