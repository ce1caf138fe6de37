-- The query comes as an argument, since plpy would send its text in UTF-8 to any database.
CREATE FUNCTION @schema@._assoc_plan(explaining pg_catalog.text) RETURNS pg_catalog.text
LANGUAGE plpgsql
AS $$
DECLARE
    plan pg_catalog.text;
BEGIN
    EXECUTE explaining INTO plan;
    RETURN plan;
END
$$;
