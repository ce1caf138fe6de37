-- A cursor's next rows as a relation, so that SQL can pack them before Python sees them.
CREATE FUNCTION @schema@._assoc_fetch(name pg_catalog.text, size integer)
RETURNS SETOF pg_catalog.record
LANGUAGE plpgsql
AS $$
BEGIN
    RETURN QUERY EXECUTE pg_catalog.format('FETCH %s FROM %I', size, name);
END
$$;
