-- The rows of a cursor that Python has filled, as values of the example's type.
CREATE FUNCTION @schema@._assoc_rows(name pg_catalog.text, example anyelement) RETURNS SETOF anyelement
LANGUAGE plpgsql
AS $$
DECLARE
    filled pg_catalog.refcursor := name;
BEGIN
    RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
    CLOSE filled;
END
$$;
