-- Raised from PL/pgSQL, an error has no Python prefix or traceback.
CREATE FUNCTION @schema@._assoc_raise(problem pg_catalog.json) RETURNS pg_catalog.text[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    code text := problem ->> 'sqlstate';
    summary text := problem ->> 'message';
    details text := problem ->> 'detail';
    advice text := problem ->> 'hint';
BEGIN
    -- RAISE takes no NULL option.
    IF details IS NOT NULL AND advice IS NOT NULL THEN
        RAISE USING ERRCODE = code, MESSAGE = summary, DETAIL = details, HINT = advice;
    ELSIF details IS NOT NULL THEN
        RAISE USING ERRCODE = code, MESSAGE = summary, DETAIL = details;
    ELSIF advice IS NOT NULL THEN
        RAISE USING ERRCODE = code, MESSAGE = summary, HINT = advice;
    END IF;
    RAISE USING ERRCODE = code, MESSAGE = summary;
END
$$;
