-- Tells _assoc_enter which code to run, or returns a problem. The path is written in at install
-- time and handed over in GD, which only PL/Python can reach, so no user can redirect it.
CREATE OR REPLACE FUNCTION @schema@._assoc_load() RETURNS pg_catalog.json
LANGUAGE plpython3u
AS $python$
library, version = @library@, "@version@"
if "call" not in SD:
    import functools, importlib.util, json
    path = f"{library}/{version}/current/pg_assoc/postgres/backend/loader.py"
    spec = importlib.util.spec_from_file_location("pg_assoc_loader", path)
    loader = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(loader)
    except OSError as error:
        return json.dumps({
            "sqlstate": "55000",
            "message": f"could not read the Python code of pg_assoc {version} in {library}",
            "detail": f"{error.strerror}: {path}",
            "hint": "Run pg-assoc install on the database host; pg-assoc check says more.",
        })
    SD["call"] = functools.partial(loader.Outcomes, f"{library}/{version}", version, GD)
GD["pg_assoc.call"] = SD["call"]
$python$;
