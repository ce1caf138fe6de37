-- Two of PostgreSQL's own routines, declared for other types of the same layout. Both only read a
-- value as bytes, and they save the conversion of each row that array_send and textsend make.

-- An array as it lies in memory. Fixed-width elements are its last bytes.
CREATE FUNCTION @schema@._assoc_image(anyarray) RETURNS pg_catalog.bytea
LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'byteasend';

-- string_agg for text, with a separator that text cannot hold.
CREATE FUNCTION @schema@._assoc_pack_next(internal, pg_catalog.text, pg_catalog.bytea)
RETURNS internal
LANGUAGE internal IMMUTABLE PARALLEL SAFE AS 'bytea_string_agg_transfn';

CREATE AGGREGATE @schema@._assoc_pack(pg_catalog.text, pg_catalog.bytea) (
    SFUNC = @schema@._assoc_pack_next,
    STYPE = internal,
    FINALFUNC = pg_catalog.bytea_string_agg_finalfn,
    PARALLEL = SAFE
);
