-- The answer in a row of _assoc_enter, unless that row is a problem to raise.
CREATE FUNCTION @schema@._assoc_answer(outcome pg_catalog.text[]) RETURNS pg_catalog.text
LANGUAGE plpgsql
AS $$
BEGIN
    IF outcome[2] IS NOT NULL THEN
        PERFORM @schema@._assoc_raise(outcome[2]::pg_catalog.json);
    END IF;
    RETURN outcome[1];
END
$$;
