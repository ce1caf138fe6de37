-- Whether the text can be read as a value of the example's type.
CREATE FUNCTION @schema@._assoc_is_value(spelling pg_catalog.text, example anyelement)
RETURNS boolean
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    example := spelling;
    RETURN true;
EXCEPTION WHEN @no_such_value@ THEN
    RETURN false;
END
$$;
