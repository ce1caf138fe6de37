-- What Python answers to a call. For most functions that is the name of a cursor with their rows.
CREATE FUNCTION @schema@._assoc_answer(function pg_catalog.text, arguments pg_catalog.json)
RETURNS pg_catalog.text
LANGUAGE plpgsql
AS $$
DECLARE
    outcome pg_catalog.text[] := @schema@._assoc_enter($1, $2);
BEGIN
    IF outcome[2] IS NOT NULL THEN
        PERFORM @schema@._assoc_raise(outcome[2]::pg_catalog.json);
    END IF;
    RETURN outcome[1];
END
$$;
