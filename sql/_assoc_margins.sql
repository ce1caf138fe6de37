-- A rule's count, n(X), n(Y) and N, from its measures. Each measure is one division of integers,
-- so rounding gives them back exactly. A count of 0 says nothing of the other three.
CREATE FUNCTION @schema@._assoc_margins(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS bigint[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    x double precision;
    y double precision;
    n double precision;
BEGIN
    -- Within these bounds, which NaN fails, no division overflows.
    IF pg_catalog.float8ge(LEAST(count, support, confidence, lift), 1e-10)
        AND pg_catalog.float8le(GREATEST(support, confidence, lift), 1e10)
    THEN
        x := pg_catalog.float8div(count, confidence);
        n := pg_catalog.float8div(count, support);
        y := pg_catalog.float8div(pg_catalog.float8mul(confidence, n), lift);
        IF @schema@._assoc_is_count(x, count) AND @schema@._assoc_is_count(y, count)
            AND @schema@._assoc_is_count(n, pg_catalog.float8mi(
                pg_catalog.float8pl(pg_catalog.round(x), pg_catalog.round(y)), count))
        THEN
            RETURN ARRAY[count, x::bigint, y::bigint, n::bigint];
        END IF;
    ELSIF pg_catalog.int8eq(count, 0) AND pg_catalog.float8eq(support, 0) THEN
        RETURN '{0,NULL,NULL,NULL}';
    END IF;
    RAISE 'count %, support %, confidence % and lift % describe no 2x2 table',
        count, support, confidence, lift
    USING ERRCODE = '22023',
        HINT = 'Pass the count, support, confidence and lift of one rule, in that order and unrounded.';
END
$$;
