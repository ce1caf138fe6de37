LANGUAGE sql
@settings@
AS $$
    SELECT @columns@
    FROM @call@ AS chunk
$$;
