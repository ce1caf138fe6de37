LANGUAGE plpgsql
@settings@
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @call@;
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
