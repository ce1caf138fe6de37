-- A value as text that is the same in every session. The settings cannot go on the calling
-- function, where they would also change what a user's view computes.
CREATE FUNCTION @schema@._assoc_label(value anyelement) RETURNS pg_catalog.text
LANGUAGE sql STABLE STRICT
@label_settings@
AS $$
    SELECT value::pg_catalog.text
$$;

CREATE FUNCTION @schema@._assoc_labels(elements anyarray) RETURNS pg_catalog.text[]
LANGUAGE sql STABLE STRICT
@label_settings@
AS $$
    SELECT elements::pg_catalog.text[]
$$;
