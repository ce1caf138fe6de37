-- SETOF, so that SELECT (assoc_rules(...)).* mines once and not once for each column.
CREATE FUNCTION @schema@.assoc_rules(@parameters@) RETURNS SETOF @schema@.assoc_rules_results
LANGUAGE sql ROWS 1
@settings@
AS $$
    SELECT c[1], c[2], c[3]::integer, c[4]::interval FROM @call@ AS c
$$;

CREATE FUNCTION @schema@.assoc_rules(message pg_catalog.text DEFAULT NULL) RETURNS pg_catalog.text
LANGUAGE sql
AS $$
    SELECT c[1] FROM @schema@._assoc_call('help', pg_catalog.json_build_object('message', $1)) AS c
$$;
