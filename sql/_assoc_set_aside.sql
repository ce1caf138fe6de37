-- Hands Python a row that is too wide to be packed with the others. Always false.
CREATE FUNCTION @schema@._assoc_set_aside(width bigint, fields pg_catalog.bytea[]) RETURNS boolean
LANGUAGE plpython3u
AS $python$
if module := __import__("sys").modules.get("pg_assoc.postgres.plpython.fetching"):
    module.set_aside(width, fields)
return False
$python$;
