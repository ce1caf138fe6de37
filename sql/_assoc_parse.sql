-- The text as a value of the example's type, or NULL if it is none.
CREATE FUNCTION @schema@._assoc_parse(spelling pg_catalog.text, INOUT example anyelement)
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    example := spelling;
EXCEPTION WHEN data_exception OR syntax_error_or_access_rule_violation OR feature_not_supported
    OR integrity_constraint_violation OR invalid_schema_name
THEN
    example := NULL;
END
$$;
