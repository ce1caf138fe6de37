-- The next rules for an INSERT, as rows of the example's type. Each `turn` makes a new call.
CREATE FUNCTION @schema@._assoc_next_rules(turn integer, example anyelement) RETURNS SETOF anyelement
LANGUAGE plpgsql
AS $$
DECLARE
    answer pg_catalog.refcursor := @schema@._assoc_answer('next rules', '{}');
BEGIN
    RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', answer);
    CLOSE answer;
END
$$;
