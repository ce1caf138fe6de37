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
