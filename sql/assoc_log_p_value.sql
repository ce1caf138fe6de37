CREATE FUNCTION @schema@.assoc_log_p_value(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS double precision
LANGUAGE plpgsql IMMUTABLE STRICT
AS $$
DECLARE
    margins bigint[] := @schema@._assoc_margins(count, support, confidence, lift);
    answer double precision;
BEGIN
    IF pg_catalog.int8eq(count, 0) THEN
        RETURN 0;
    END IF;
    answer := @schema@._assoc_fisher(margins, false);
    IF answer IS NULL THEN
        -- The cheapest call that loads the Python code, or says why it cannot.
        PERFORM @schema@._assoc_answer(@schema@._assoc_enter('help', '{"message": null}'));
        answer := @schema@._assoc_fisher(margins, true);
    END IF;
    RETURN answer;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_log_p_value(bigint, double precision, double precision, double precision)
IS 'assoc_log_p_value gives the base 10 logarithm of a rule''s p-value, which never underflows.';
