CREATE FUNCTION @schema@.assoc_p_value(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS double precision
LANGUAGE plpgsql IMMUTABLE STRICT
AS $$
DECLARE
    exponent double precision := @schema@.assoc_log_p_value(count, support, confidence, lift);
BEGIN
    -- PostgreSQL's power raises an error where it underflows.
    RETURN CASE WHEN pg_catalog.float8lt(exponent, -307) THEN 0 ELSE pg_catalog.dpow(10, exponent) END;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_p_value(bigint, double precision, double precision, double precision)
IS 'assoc_p_value gives the chance of so high a count if a rule''s sides were independent.';
