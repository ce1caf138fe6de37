CREATE FUNCTION @schema@.assoc_rules(message pg_catalog.text DEFAULT NULL) RETURNS pg_catalog.text
LANGUAGE sql
AS $$
    SELECT c[1] FROM @schema@._assoc_call('help', pg_catalog.json_build_object('message', $1)) AS c
$$;
