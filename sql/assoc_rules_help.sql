CREATE FUNCTION @schema@.assoc_rules(message pg_catalog.text DEFAULT NULL) RETURNS pg_catalog.text
LANGUAGE sql
AS $$
    SELECT @schema@._assoc_answer(outcome)
    FROM @schema@._assoc_enter('help', pg_catalog.json_build_object('message', $1)) AS outcome
$$;
COMMENT ON FUNCTION @schema@.assoc_rules(pg_catalog.text)
IS 'assoc_rules with no argument, or with ''usage'', says how to mine rules.';
