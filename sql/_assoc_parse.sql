-- The text as a value of the example's type, or NULL if it is none.
CREATE FUNCTION @schema@._assoc_parse(spelling pg_catalog.text, INOUT example anyelement)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    example := spelling;
EXCEPTION WHEN data_exception OR syntax_error THEN
    example := NULL;
END
$$;
