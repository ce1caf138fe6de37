CREATE FUNCTION @schema@._assoc_call(function pg_catalog.text, arguments pg_catalog.json)
RETURNS SETOF pg_catalog.text[]
LANGUAGE sql
AS $$
    SELECT CASE WHEN problem IS NULL THEN columns ELSE @schema@._assoc_raise(problem) END
    FROM @schema@._assoc_python($1, $2)
$$;
