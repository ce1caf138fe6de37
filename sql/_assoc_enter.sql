-- The one way into Python. An upgrade must never replace or alter it: a call re-enters it, and
-- PL/Python would then free the copy that is still running. So what changes is in _assoc_load.
-- Each row is an answer and a problem, of which one is NULL.
CREATE FUNCTION @schema@._assoc_enter(
    function pg_catalog.text,
    arguments pg_catalog.json,
    problem pg_catalog.json DEFAULT @schema@._assoc_load()
)
RETURNS SETOF pg_catalog.text[]
LANGUAGE plpython3u
AS $$
if problem or "pg_assoc.call" not in GD:
    return [[None, problem]]
return GD["pg_assoc.call"](function, arguments, '@schema@')
$$;
