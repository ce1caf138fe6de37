LANGUAGE sql
@settings@
AS $$
    SELECT rules.* FROM @call@ AS chunk, @schema@._assoc_rule_rows(chunk) AS rules
$$;
