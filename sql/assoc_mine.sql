CREATE FUNCTION @schema@.assoc_mine(@parameters@) RETURNS SETOF @schema@.assoc_rule
LANGUAGE sql
@settings@
AS $$
    SELECT rules.* FROM @call@ AS chunk, @schema@._assoc_rule_rows(chunk) AS rules
$$;
