-- Gives each new function the owner and the grants of the one that it takes after.
DO $$
DECLARE
    callers_path pg_catalog.text := pg_catalog.current_setting('search_path');
    model pg_catalog.pg_proc;
    heir pg_catalog.pg_proc;
    pair record;
    statement pg_catalog.text;
BEGIN
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
    FOR pair IN VALUES @pairs@ LOOP
        SELECT * INTO STRICT model FROM pg_proc WHERE oid = pair.column1::regproc;
        EXECUTE format('ALTER ROUTINE %s OWNER TO %s', pair.column2, model.proowner::regrole);
        SELECT * INTO STRICT heir FROM pg_proc WHERE oid = pair.column2::regprocedure;
        CONTINUE WHEN heir.proacl IS NOT DISTINCT FROM model.proacl;
        FOR statement IN
            SELECT format(action, pair.column2,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
            FROM (
                VALUES (1, 'REVOKE ALL ON ROUTINE %s FROM %s', heir.proacl),
                    (2, 'GRANT ALL ON ROUTINE %s TO %s %s', model.proacl)
            ) AS steps (step, action, acl), aclexplode(coalesce(acl, acldefault('f', model.proowner)))
            ORDER BY step
        LOOP
            EXECUTE statement;
        END LOOP;
        -- In an extension's script those grants are noted as its own, and pg_dump would omit them.
        DELETE FROM pg_init_privs WHERE classoid = 'pg_proc'::regclass AND objoid = heir.oid;
        DELETE FROM pg_shdepend
        WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
            AND classid = 'pg_proc'::regclass AND objid = heir.oid AND deptype = 'i';
    END LOOP;
    PERFORM set_config('search_path', callers_path, true);
END
$$;
