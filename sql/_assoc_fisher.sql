-- The kernel with nothing around it, since it runs once a rule. NULL until a call says `is_loaded`.
CREATE FUNCTION @schema@._assoc_fisher(margins bigint[], is_loaded boolean) RETURNS double precision
LANGUAGE plpython3u STABLE STRICT
AS $python$
if is_loaded and "pg_assoc" in __import__("sys").modules:
    from pg_assoc.core.apply._significance import log10_p_value
    SD["kernel"] = log10_p_value
return SD["kernel"](*margins) if SD else None
$python$;
