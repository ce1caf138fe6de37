-- A division in which x/0 is Infinity and 0/0 is NULL. In SQL it would not be inlined, since it uses
-- its arguments twice, and each call would then cost three times as much.
CREATE FUNCTION @schema@._assoc_ratio(above double precision, below double precision)
RETURNS double precision
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
AS $$
BEGIN
    RETURN CASE
        WHEN pg_catalog.float8ne(below, 0) THEN pg_catalog.float8div(above, below)
        WHEN pg_catalog.float8gt(above, 0) THEN 'Infinity'
    END;
END
$$;
