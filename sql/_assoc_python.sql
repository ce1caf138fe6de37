-- The one way into Python. An upgrade must never replace or alter it: a call re-enters it, and
-- PL/Python would then free the copy that is still running. So what changes is in _assoc_load.
CREATE FUNCTION @schema@._assoc_python(
    function pg_catalog.text,
    arguments pg_catalog.json,
    problem pg_catalog.json DEFAULT @schema@._assoc_load()
)
RETURNS SETOF @schema@._assoc_chunk
LANGUAGE plpython3u
AS $$
if problem or "pg_assoc.call" not in GD:
    return [(problem, None, None)]
return GD["pg_assoc.call"](function, arguments, '@schema@')
$$;
