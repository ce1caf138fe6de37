-- The one way into Python. The path is written in at install time, so no setting can redirect it.
CREATE OR REPLACE FUNCTION @schema@._assoc_python(function pg_catalog.text, arguments pg_catalog.json)
RETURNS SETOF @schema@._assoc_chunk
LANGUAGE plpython3u
AS $python$
library, version = @library@, "@version@"
if "loader" not in SD:
    import importlib.util, json
    path = f"{library}/{version}/current/pg_assoc/server/loader.py"
    spec = importlib.util.spec_from_file_location("pg_assoc_loader", path)
    loader = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(loader)
    except OSError as error:
        return [(json.dumps({
            "sqlstate": "55000",
            "message": f"could not read the Python code of pg_assoc {version} in {library}",
            "detail": f"{error.strerror}: {path}",
            "hint": "Run pg-assoc install on the database host; pg-assoc check says more.",
        }), None, None)]
    SD["loader"] = loader
return SD["loader"].call(f"{library}/{version}", version, GD, function, arguments, '@schema@')
$python$;
