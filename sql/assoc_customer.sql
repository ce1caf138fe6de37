-- A customer may be given as text or as a number, and no built-in type takes both. This type is
-- text to which numbers cast implicitly. Its parts are indented because they are one object to an
-- upgrade or an uninstall.
CREATE TYPE @schema@.assoc_customer;
    CREATE FUNCTION @schema@._assoc_customer_in(pg_catalog.cstring) RETURNS @schema@.assoc_customer
    LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'textin';
    CREATE FUNCTION @schema@._assoc_customer_out(@schema@.assoc_customer) RETURNS pg_catalog.cstring
    LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'textout';
    CREATE FUNCTION @schema@._assoc_customer_recv(pg_catalog.internal) RETURNS @schema@.assoc_customer
    LANGUAGE internal STABLE STRICT PARALLEL SAFE AS 'textrecv';
    CREATE TYPE @schema@.assoc_customer (
        INPUT = @schema@._assoc_customer_in,
        OUTPUT = @schema@._assoc_customer_out,
        RECEIVE = @schema@._assoc_customer_recv,
        LIKE = pg_catalog.text
    );
    CREATE CAST (pg_catalog.text AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.varchar AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.bpchar AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.int2 AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.int4 AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.int8 AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.numeric AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.float4 AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.float8 AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
    CREATE CAST (pg_catalog.uuid AS @schema@.assoc_customer) WITH INOUT AS IMPLICIT;
