-- Drops each old function. One that a view or the like depends on becomes a call of the new one,
-- outside the extension, so that pg_dump writes it out with that view.
DO $$
DECLARE
    callers_path pg_catalog.text := pg_catalog.current_setting('search_path');
    old pg_catalog.regprocedure;
    pair record;
BEGIN
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
    FOR pair IN VALUES @pairs@ LOOP
        old := pair.column1::regproc;
        BEGIN
            EXECUTE format('DROP FUNCTION %s', old);
        EXCEPTION WHEN dependent_objects_still_exist THEN
            -- An atomic body is bound as it is created, but cannot take an argument of any type.
            EXECUTE format(
                'CREATE OR REPLACE FUNCTION %s(%s) RETURNS %s ' || CASE
                    WHEN old::text LIKE '%anycompatible%' THEN 'LANGUAGE sql AS %L'
                    ELSE 'BEGIN ATOMIC %s; END'
                END,
                pair.column1, pg_get_function_arguments(old), pg_get_function_result(old),
                'SELECT * FROM ' || pair.column2);
            EXECUTE format('COMMENT ON FUNCTION %s IS %L', old,
                'Kept for views of an earlier pg_assoc. Drop it once they have been created again.');
            IF EXISTS (
                SELECT FROM pg_depend
                WHERE classid = 'pg_proc'::regclass AND objid = old AND deptype = 'e'
            ) THEN
                EXECUTE format('ALTER EXTENSION pg_assoc DROP FUNCTION %s', old);
                EXECUTE format('ALTER FUNCTION %s DEPENDS ON EXTENSION pg_assoc', old);
            END IF;
        END;
    END LOOP;
    PERFORM set_config('search_path', callers_path, true);
END
$$;
