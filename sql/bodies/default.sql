LANGUAGE plpgsql
@settings@
AS $$
DECLARE
    answer pg_catalog.refcursor := @call@;
BEGIN
    RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', answer);
    CLOSE answer;
END
$$;
