-- A value as text that is the same in every session. The settings cannot go on the calling
-- function, where they would also change what a user's view computes.
CREATE FUNCTION @schema@._assoc_label(value anyelement) RETURNS pg_catalog.text
LANGUAGE sql STABLE STRICT
SET DateStyle = 'ISO' SET TimeZone = 'UTC' SET IntervalStyle = 'postgres' SET bytea_output = 'hex'
SET lc_monetary = 'C' SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
AS $$
    SELECT value::pg_catalog.text
$$;
