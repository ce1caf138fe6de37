-- A base type and its own functions depend on each other, so only a cascade can drop them. This
-- first makes sure that the cascade would take nothing else.
DO $$
DECLARE
    others pg_catalog.text := (
        SELECT pg_catalog.string_agg(pg_catalog.pg_describe_object(classid, objid, objsubid), ', ')
        FROM pg_catalog.pg_type t JOIN pg_catalog.pg_depend ON refobjid IN (t.oid, typarray)
        WHERE t.oid = pg_catalog.to_regtype('@type@') AND deptype = 'n'
            AND refclassid = 'pg_catalog.pg_type'::pg_catalog.regclass
            AND classid <> 'pg_catalog.pg_cast'::pg_catalog.regclass
            AND NOT (classid = 'pg_catalog.pg_proc'::pg_catalog.regclass
                AND objid IN (typinput, typoutput, typreceive))
    );
BEGIN
    IF others IS NOT NULL THEN
        RAISE dependent_objects_still_exist USING DETAIL = others;
    END IF;
    DROP TYPE IF EXISTS @type@ CASCADE;
END
$$;
