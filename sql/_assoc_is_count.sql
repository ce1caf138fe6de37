-- Whether it is a whole number from `lowest` to 2^32, give or take what a copy as `real` loses.
CREATE FUNCTION @schema@._assoc_is_count(number double precision, lowest double precision)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    SELECT pg_catalog.float8ge(pg_catalog.round(number), lowest)
        AND pg_catalog.float8le(pg_catalog.round(number), 4294967296)
        AND pg_catalog.float8le(
            pg_catalog.abs(pg_catalog.float8mi(number, pg_catalog.round(number))),
            pg_catalog.float8mul(number, 3e-7)
        )
$$;
