ALTER FUNCTION @schema@.assoc_rules("support" pg_catalog.float8, "confidence" pg_catalog.float8, "tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "output_schema" pg_catalog.text, "verbose" pg_catalog.bool, "max_itemset_size" pg_catalog.int4, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "output_table" pg_catalog.text, "algorithm" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "min_lift" pg_catalog.float8, "non_redundant" pg_catalog.bool, "taxonomy" pg_catalog.text, "item_values" pg_catalog.text, "max_lhs_value" pg_catalog.numeric, "min_rhs_value" pg_catalog.numeric, "top_k" pg_catalog.int4, "order_by" pg_catalog.text, "group_cols" pg_catalog.text[]) RENAME TO assoc_rules_0_1_0;

ALTER FUNCTION @schema@.assoc_recommend_all("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "rules_table" pg_catalog.text, "k" pg_catalog.int4, "taxonomy" pg_catalog.text, "group_cols" pg_catalog.text[]) RENAME TO assoc_recommend_all_0_1_0;

ALTER FUNCTION @schema@.assoc_recommend("basket" pg_catalog.text[], "rules_table" pg_catalog.text, "k" pg_catalog.int4, "taxonomy" pg_catalog.text, "group_cols" pg_catalog.text[]) RENAME TO assoc_recommend_0_1_0;

ALTER FUNCTION @schema@.assoc_preview("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "confidence" pg_catalog.float8, "time_budget" pg_catalog.interval, "max_itemset_size" pg_catalog.int4, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "algorithm" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "min_lift" pg_catalog.float8, "non_redundant" pg_catalog.bool, "taxonomy" pg_catalog.text, "item_values" pg_catalog.text, "max_lhs_value" pg_catalog.numeric, "min_rhs_value" pg_catalog.numeric) RENAME TO assoc_preview_0_1_0;

ALTER FUNCTION @schema@.assoc_mine("support" pg_catalog.float8, "confidence" pg_catalog.float8, "tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "verbose" pg_catalog.bool, "max_itemset_size" pg_catalog.int4, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "algorithm" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "min_lift" pg_catalog.float8, "non_redundant" pg_catalog.bool, "taxonomy" pg_catalog.text, "item_values" pg_catalog.text, "max_lhs_value" pg_catalog.numeric, "min_rhs_value" pg_catalog.numeric, "top_k" pg_catalog.int4, "order_by" pg_catalog.text) RENAME TO assoc_mine_0_1_0;

ALTER FUNCTION @schema@.assoc_itemsets("support" pg_catalog.float8, "tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "kind" pg_catalog.text, "verbose" pg_catalog.bool, "max_itemset_size" pg_catalog.int4, "algorithm" pg_catalog.text, "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "taxonomy" pg_catalog.text) RENAME TO assoc_itemsets_0_1_0;

ALTER FUNCTION @schema@.assoc_items("input_table" pg_catalog.text, "tid_col" pg_catalog.text, "columns" pg_catalog.text[], "bins" pg_catalog.int4, "bins_from" pg_catalog.text) RENAME TO assoc_items_0_1_0;

ALTER FUNCTION @schema@.assoc_iceberg("input_table" pg_catalog.text, "dimension_cols" pg_catalog.text[], "threshold" pg_catalog.numeric, "measure_col" pg_catalog.text) RENAME TO assoc_iceberg_0_1_0;

ALTER FUNCTION @schema@.assoc_explain("pre" pg_catalog.text[], "post" pg_catalog.text[], "rules_table" pg_catalog.text) RENAME TO assoc_explain_0_1_0;

ALTER FUNCTION @schema@.assoc_evaluate("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "rules_table" pg_catalog.text, "taxonomy" pg_catalog.text, "group_cols" pg_catalog.text[]) RENAME TO assoc_evaluate_0_1_0;

DROP FUNCTION @schema@._assoc_parse(spelling pg_catalog.text, INOUT example anyelement);

CREATE TYPE @schema@.assoc_basket AS (
    "tid" pg_catalog.text,
    "items" pg_catalog.text[]
);

CREATE TYPE @schema@.assoc_prepare_results AS (
    "output_schema" pg_catalog.text,
    "output_table" pg_catalog.text,
    "total_baskets" pg_catalog.int8,
    "total_time" pg_catalog.interval
);

CREATE TYPE @schema@.assoc_related_item AS (
    "item" pg_catalog.text,
    "rank" pg_catalog.int4,
    "related" pg_catalog.text,
    "count" pg_catalog.int4,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_substitute AS (
    "item" pg_catalog.text,
    "other" pg_catalog.text,
    "count" pg_catalog.int4,
    "expected" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "p_value" pg_catalog.float8,
    "p_adjusted" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_comparison AS (
    "ruleid" pg_catalog.int4,
    "group_value" pg_catalog.text,
    "pre_count" pg_catalog.int4,
    "count" pg_catalog.int4,
    "confidence" pg_catalog.float8,
    "others_confidence" pg_catalog.float8,
    "p_value" pg_catalog.float8,
    "p_adjusted" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_backtest_result AS (
    "trials" pg_catalog.int8,
    "hits" pg_catalog.int8,
    "hit_rate" pg_catalog.float8,
    "coverage" pg_catalog.float8,
    "baseline_hit_rate" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_prediction AS (
    "tid" pg_catalog.text,
    "prediction" pg_catalog.text,
    "ruleid" pg_catalog.int4
);

CREATE TYPE @schema@.assoc_sequence AS (
    "events" pg_catalog.jsonb,
    "count" pg_catalog.int4,
    "support" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_next_rule AS (
    "ruleid" pg_catalog.int4,
    "earlier" pg_catalog.text[],
    "later" pg_catalog.text[],
    "count" pg_catalog.int4,
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_bundle AS (
    "items" pg_catalog.text[],
    "count" pg_catalog.int4,
    "value" pg_catalog.numeric
);

CREATE OR REPLACE FUNCTION @schema@._assoc_load() RETURNS pg_catalog.json
LANGUAGE plpython3u
AS $python$
library, version = @library@, "0.2.0"
if "call" not in SD:
    import functools, importlib.util, json
    path = f"{library}/{version}/current/pg_assoc/postgres/plpython/loader.py"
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
    SD["call"] = functools.partial(loader.call, f"{library}/{version}", version, GD)
GD["pg_assoc.call"] = SD["call"]
$python$;

CREATE FUNCTION @schema@._assoc_close(name pg_catalog.text) RETURNS void
LANGUAGE plpgsql
AS $$
DECLARE
    opened pg_catalog.refcursor := name;
BEGIN
    CLOSE opened;
END
$$;

CREATE OR REPLACE FUNCTION @schema@._assoc_fisher(margins bigint[], is_loaded boolean) RETURNS double precision
LANGUAGE plpython3u STABLE STRICT
AS $python$
if is_loaded and "pg_assoc" in __import__("sys").modules:
    from pg_assoc.core.apply._significance import log10_p_value
    SD["kernel"] = log10_p_value
return SD["kernel"](*margins) if SD else None
$python$;

CREATE FUNCTION @schema@._assoc_in_parallel(
    query pg_catalog.text,
    firsts pg_catalog.tid[],
    ends pg_catalog.tid[],
    tables pg_catalog.oid[]
)
RETURNS SETOF pg_catalog.record
LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1000000 ROWS 1
AS $$
BEGIN
    RETURN QUERY EXECUTE query USING firsts, ends, tables;
END
$$;

CREATE FUNCTION @schema@._assoc_is_value(spelling pg_catalog.text, example anyelement)
RETURNS boolean
LANGUAGE plpgsql STABLE
AS $$
BEGIN
    example := spelling;
    RETURN true;
EXCEPTION WHEN data_exception OR syntax_error_or_access_rule_violation OR feature_not_supported
    OR integrity_constraint_violation OR invalid_schema_name THEN
    RETURN false;
END
$$;

CREATE OR REPLACE FUNCTION @schema@._assoc_label(value anyelement) RETURNS pg_catalog.text
LANGUAGE sql STABLE STRICT
SET DateStyle = 'ISO'
SET TimeZone = 'UTC'
SET IntervalStyle = 'postgres'
SET bytea_output = 'hex'
SET lc_monetary = 'C'
SET search_path = 'pg_catalog', 'pg_temp'
SET quote_all_identifiers = 'off'
AS $$
    SELECT value::pg_catalog.text
$$;

CREATE FUNCTION @schema@._assoc_labels(elements anyarray) RETURNS pg_catalog.text[]
LANGUAGE sql STABLE STRICT
SET DateStyle = 'ISO'
SET TimeZone = 'UTC'
SET IntervalStyle = 'postgres'
SET bytea_output = 'hex'
SET lc_monetary = 'C'
SET search_path = 'pg_catalog', 'pg_temp'
SET quote_all_identifiers = 'off'
AS $$
    SELECT elements::pg_catalog.text[]
$$;

CREATE OR REPLACE FUNCTION @schema@._assoc_image(anyarray) RETURNS pg_catalog.bytea
LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE AS 'byteasend';

CREATE OR REPLACE FUNCTION @schema@._assoc_pack_next(internal, pg_catalog.text, pg_catalog.bytea)
RETURNS internal
LANGUAGE internal IMMUTABLE PARALLEL SAFE AS 'bytea_string_agg_transfn';

CREATE OR REPLACE AGGREGATE @schema@._assoc_pack(pg_catalog.text, pg_catalog.bytea) (
    SFUNC = @schema@._assoc_pack_next,
    STYPE = internal,
    FINALFUNC = pg_catalog.bytea_string_agg_finalfn,
    PARALLEL = SAFE
);

CREATE OR REPLACE FUNCTION @schema@._assoc_ratio(above double precision, below double precision)
RETURNS double precision
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
AS $$
BEGIN
    RETURN CASE
        WHEN pg_catalog.float8ne(below, 0) THEN pg_catalog.float8div(above, below)
        WHEN pg_catalog.float8gt(above, 0) THEN 'Infinity'
    END;
END
$$;

CREATE FUNCTION @schema@._assoc_set_aside(width bigint, fields pg_catalog.bytea[]) RETURNS boolean
LANGUAGE plpython3u
AS $python$
if module := __import__("sys").modules.get("pg_assoc.postgres.plpython.fetching"):
    module.set_aside(width, fields)
return False
$python$;

CREATE FUNCTION @schema@.assoc_rules(
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.text DEFAULT NULL,
    "output_schema" pg_catalog.text DEFAULT NULL,
    "verbose" pg_catalog.bool DEFAULT false,
    "max_itemset_size" pg_catalog.int4 DEFAULT NULL,
    "max_lhs_size" pg_catalog.int4 DEFAULT NULL,
    "max_rhs_size" pg_catalog.int4 DEFAULT NULL,
    "output_table" pg_catalog.text DEFAULT 'assoc_rules',
    "algorithm" pg_catalog.text DEFAULT 'auto',
    "lhs_items" pg_catalog.text[] DEFAULT NULL,
    "rhs_items" pg_catalog.text[] DEFAULT NULL,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "min_lift" pg_catalog.float8 DEFAULT NULL,
    "non_redundant" pg_catalog.bool DEFAULT false,
    "taxonomy" pg_catalog.text DEFAULT NULL,
    "item_values" pg_catalog.text DEFAULT NULL,
    "max_lhs_value" pg_catalog.numeric DEFAULT NULL,
    "min_rhs_value" pg_catalog.numeric DEFAULT NULL,
    "top_k" pg_catalog.int4 DEFAULT NULL,
    "order_by" pg_catalog.text DEFAULT 'leverage',
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "min_count" pg_catalog.int4 DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_rules_results ROWS 1
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[3]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[4]::pg_catalog.interval[])::pg_catalog.interval
    FROM @schema@._assoc_call('assoc_rules', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'tid_col', $3, 'item_col', $4, 'input_table', $5, 'output_schema', $6, 'verbose', $7, 'max_itemset_size', $8, 'max_lhs_size', $9, 'max_rhs_size', $10, 'output_table', $11, 'algorithm', $12, 'lhs_items', $13, 'rhs_items', $14, 'include_items', $15, 'exclude_items', $16, 'min_lift', $17, 'non_redundant', $18, 'taxonomy', $19, 'item_values', $20, 'max_lhs_value', $21, 'min_rhs_value', $22, 'top_k', $23, 'order_by', $24, 'group_cols', $25, 'min_count', $26, 'input_query', $27)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_mine(
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "verbose" pg_catalog.bool DEFAULT false,
    "max_itemset_size" pg_catalog.int4 DEFAULT NULL,
    "max_lhs_size" pg_catalog.int4 DEFAULT NULL,
    "max_rhs_size" pg_catalog.int4 DEFAULT NULL,
    "algorithm" pg_catalog.text DEFAULT 'auto',
    "lhs_items" pg_catalog.text[] DEFAULT NULL,
    "rhs_items" pg_catalog.text[] DEFAULT NULL,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "min_lift" pg_catalog.float8 DEFAULT NULL,
    "non_redundant" pg_catalog.bool DEFAULT false,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "item_values" pg_catalog.regclass DEFAULT NULL,
    "max_lhs_value" pg_catalog.numeric DEFAULT NULL,
    "min_rhs_value" pg_catalog.numeric DEFAULT NULL,
    "top_k" pg_catalog.int4 DEFAULT NULL,
    "order_by" pg_catalog.text DEFAULT 'leverage',
    "min_count" pg_catalog.int4 DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_rule ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT rules.* FROM @schema@._assoc_call('assoc_mine', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'tid_col', $3, 'item_col', $4, 'input_table', $5::pg_catalog.int8, 'verbose', $6, 'max_itemset_size', $7, 'max_lhs_size', $8, 'max_rhs_size', $9, 'algorithm', $10, 'lhs_items', $11, 'rhs_items', $12, 'include_items', $13, 'exclude_items', $14, 'min_lift', $15, 'non_redundant', $16, 'taxonomy', $17::pg_catalog.int8, 'item_values', $18::pg_catalog.int8, 'max_lhs_value', $19, 'min_rhs_value', $20, 'top_k', $21, 'order_by', $22, 'min_count', $23, 'input_query', $24)) AS chunk, @schema@._assoc_rule_rows(chunk) AS rules
$$;

CREATE FUNCTION @schema@.assoc_itemsets(
    "support" pg_catalog.float8,
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "kind" pg_catalog.text DEFAULT 'frequent',
    "verbose" pg_catalog.bool DEFAULT false,
    "max_itemset_size" pg_catalog.int4 DEFAULT NULL,
    "algorithm" pg_catalog.text DEFAULT 'auto',
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "min_count" pg_catalog.int4 DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_itemset ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_itemsets', pg_catalog.json_build_object('support', $1, 'tid_col', $2, 'item_col', $3, 'input_table', $4::pg_catalog.int8, 'kind', $5, 'verbose', $6, 'max_itemset_size', $7, 'algorithm', $8, 'include_items', $9, 'exclude_items', $10, 'taxonomy', $11::pg_catalog.int8, 'min_count', $12, 'input_query', $13)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_preview(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "confidence" pg_catalog.float8 DEFAULT 0.5,
    "time_budget" pg_catalog.interval DEFAULT '5s',
    "max_itemset_size" pg_catalog.int4 DEFAULT NULL,
    "max_lhs_size" pg_catalog.int4 DEFAULT NULL,
    "max_rhs_size" pg_catalog.int4 DEFAULT NULL,
    "algorithm" pg_catalog.text DEFAULT 'auto',
    "lhs_items" pg_catalog.text[] DEFAULT NULL,
    "rhs_items" pg_catalog.text[] DEFAULT NULL,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "min_lift" pg_catalog.float8 DEFAULT NULL,
    "non_redundant" pg_catalog.bool DEFAULT false,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "item_values" pg_catalog.regclass DEFAULT NULL,
    "max_lhs_value" pg_catalog.numeric DEFAULT NULL,
    "min_rhs_value" pg_catalog.numeric DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_preview_row ROWS 20
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.int8[])::pg_catalog.int8,
        pg_catalog.unnest(chunk[4]::pg_catalog.int8[])::pg_catalog.int8
    FROM @schema@._assoc_call('assoc_preview', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'confidence', $4, 'time_budget', pg_catalog.date_part('epoch', $5), 'max_itemset_size', $6, 'max_lhs_size', $7, 'max_rhs_size', $8, 'algorithm', $9, 'lhs_items', $10, 'rhs_items', $11, 'include_items', $12, 'exclude_items', $13, 'min_lift', $14, 'non_redundant', $15, 'taxonomy', $16::pg_catalog.int8, 'item_values', $17::pg_catalog.int8, 'max_lhs_value', $18, 'min_rhs_value', $19, 'input_query', $20)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_explain(
    "pre" pg_catalog.text[],
    "post" pg_catalog.text[],
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_explanation ROWS 1
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[4]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[5]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[7]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[8]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[9]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[10]::pg_catalog.text[])::pg_catalog.text
    FROM @schema@._assoc_call('assoc_explain', pg_catalog.json_build_object('pre', $1, 'post', $2, 'rules_table', $3::pg_catalog.int8, 'input_query', $4)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_recommend(
    "basket" pg_catalog.anycompatiblearray,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL
) RETURNS SETOF @schema@.assoc_offer ROWS 5
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[3]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[4]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[5]::pg_catalog.int4[])::pg_catalog.int4
    FROM @schema@._assoc_call('assoc_recommend', pg_catalog.json_build_object('basket', @schema@._assoc_labels($1), 'rules_table', $2::pg_catalog.int8, 'k', $3, 'taxonomy', $4::pg_catalog.int8, 'group_cols', $5)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_recommend_all(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_basket_offer ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[3]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[4]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[5]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[6]::pg_catalog.int4[])::pg_catalog.int4
    FROM @schema@._assoc_call('assoc_recommend_all', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'k', $5, 'taxonomy', $6::pg_catalog.int8, 'group_cols', $7, 'input_query', $8)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_evaluate(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL,
    "strata_cols" pg_catalog.text[] DEFAULT NULL
) RETURNS SETOF @schema@.assoc_evaluation ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[4]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[7]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_evaluate', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'taxonomy', $5::pg_catalog.int8, 'group_cols', $6, 'input_query', $7, 'strata_cols', $8)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_items(
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "tid_col" pg_catalog.text DEFAULT NULL,
    "columns" pg_catalog.text[] DEFAULT NULL,
    "bins" pg_catalog.int4 DEFAULT 4,
    "bins_from" pg_catalog.regclass DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_item ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off' SET work_mem = '4MB'
AS $$
DECLARE
    -- Python only writes the query. That may have several sorts, each of which may take work_mem.
    written pg_catalog.text := (SELECT chunk[1] FROM @schema@._assoc_call('assoc_items', pg_catalog.json_build_object('input_table', $1::pg_catalog.int8, 'tid_col', $2, 'columns', $3, 'bins', $4, 'bins_from', $5::pg_catalog.int8, 'input_query', $6)) AS chunk);
BEGIN
    IF input_query IS NOT NULL THEN
        SET LOCAL transaction_read_only = on;
    END IF;
    RETURN QUERY EXECUTE written;
    -- A handler makes this block a subtransaction, and the mode ends with that.
EXCEPTION WHEN read_only_sql_transaction THEN
    RAISE;
END
$$;

CREATE FUNCTION @schema@.assoc_one_hot(
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "tid_col" pg_catalog.text DEFAULT NULL,
    "columns" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_basket ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off' SET work_mem = '4MB'
AS $$
DECLARE
    -- Python only writes the query. That may have several sorts, each of which may take work_mem.
    written pg_catalog.text := (SELECT chunk[1] FROM @schema@._assoc_call('assoc_one_hot', pg_catalog.json_build_object('input_table', $1::pg_catalog.int8, 'tid_col', $2, 'columns', $3, 'input_query', $4)) AS chunk);
BEGIN
    IF input_query IS NOT NULL THEN
        SET LOCAL transaction_read_only = on;
    END IF;
    RETURN QUERY EXECUTE written;
    -- A handler makes this block a subtransaction, and the mode ends with that.
EXCEPTION WHEN read_only_sql_transaction THEN
    RAISE;
END
$$;

CREATE FUNCTION @schema@.assoc_iceberg(
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "dimension_cols" pg_catalog.text[] DEFAULT NULL,
    "threshold" pg_catalog.numeric DEFAULT NULL,
    "measure_col" pg_catalog.text DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_cell ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.jsonb[])::pg_catalog.jsonb,
        pg_catalog.unnest(chunk[2]::pg_catalog.numeric[])::pg_catalog.numeric
    FROM @schema@._assoc_call('assoc_iceberg', pg_catalog.json_build_object('input_table', $1::pg_catalog.int8, 'dimension_cols', $2, 'threshold', $3, 'measure_col', $4, 'input_query', $5)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_prepare(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.text DEFAULT NULL,
    "output_table" pg_catalog.text DEFAULT NULL,
    "output_schema" pg_catalog.text DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "append" pg_catalog.bool DEFAULT false,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_prepare_results ROWS 1
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[3]::pg_catalog.int8[])::pg_catalog.int8,
        pg_catalog.unnest(chunk[4]::pg_catalog.interval[])::pg_catalog.interval
    FROM @schema@._assoc_call('assoc_prepare', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3, 'output_table', $4, 'output_schema', $5, 'group_cols', $6, 'append', $7, 'input_query', $8)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_related(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "min_count" pg_catalog.int4 DEFAULT 2,
    "order_by" pg_catalog.text DEFAULT 'confidence',
    "lhs_items" pg_catalog.text[] DEFAULT NULL,
    "rhs_items" pg_catalog.text[] DEFAULT NULL,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_related_item ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[4]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_related', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'k', $4, 'min_count', $5, 'order_by', $6, 'lhs_items', $7, 'rhs_items', $8, 'include_items', $9, 'exclude_items', $10, 'input_query', $11)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_substitutes(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "min_expected" pg_catalog.float8 DEFAULT 5,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_substitute ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[3]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[4]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[7]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_substitutes', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'taxonomy', $4::pg_catalog.int8, 'min_expected', $5, 'input_query', $6)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_compare(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "group_col" pg_catalog.text DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_comparison ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[2]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[3]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[4]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[7]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[8]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_compare', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'group_col', $4, 'rules_table', $5::pg_catalog.int8, 'taxonomy', $6::pg_catalog.int8, 'input_query', $7)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_backtest(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_backtest_result ROWS 1
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.int8[])::pg_catalog.int8,
        pg_catalog.unnest(chunk[2]::pg_catalog.int8[])::pg_catalog.int8,
        pg_catalog.unnest(chunk[3]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[4]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_backtest', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'k', $5, 'taxonomy', $6::pg_catalog.int8, 'group_cols', $7, 'input_query', $8)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_rule_list(
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "targets" pg_catalog.text[] DEFAULT NULL,
    "max_length" pg_catalog.int4 DEFAULT 20,
    "max_lhs_size" pg_catalog.int4 DEFAULT 4,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "min_count" pg_catalog.int4 DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_rule ROWS 20
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[2]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[3]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[4]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[7]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[8]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_rule_list', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'tid_col', $3, 'item_col', $4, 'input_table', $5::pg_catalog.int8, 'targets', $6, 'max_length', $7, 'max_lhs_size', $8, 'exclude_items', $9, 'min_count', $10, 'input_query', $11)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_predict(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_prediction ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[2]::pg_catalog.text[])::pg_catalog.text,
        pg_catalog.unnest(chunk[3]::pg_catalog.int4[])::pg_catalog.int4
    FROM @schema@._assoc_call('assoc_predict', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'taxonomy', $5::pg_catalog.int8, 'group_cols', $6, 'input_query', $7)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_sequences(
    "support" pg_catalog.float8,
    "sid_col" pg_catalog.text,
    "time_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "max_length" pg_catalog.int4 DEFAULT NULL,
    "max_gap" pg_catalog.text DEFAULT NULL,
    "min_count" pg_catalog.int4 DEFAULT NULL,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_sequence ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.jsonb[])::pg_catalog.jsonb,
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_sequences', pg_catalog.json_build_object('support', $1, 'sid_col', $2, 'time_col', $3, 'item_col', $4, 'input_table', $5::pg_catalog.int8, 'max_length', $6, 'max_gap', $7, 'min_count', $8, 'include_items', $9, 'exclude_items', $10, 'input_query', $11)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_next(
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "sid_col" pg_catalog.text,
    "time_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "within" pg_catalog.text DEFAULT NULL,
    "max_lhs_size" pg_catalog.int4 DEFAULT NULL,
    "max_rhs_size" pg_catalog.int4 DEFAULT NULL,
    "min_count" pg_catalog.int4 DEFAULT NULL,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_next_rule ROWS 1000
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[2]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[3]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[4]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[5]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[6]::pg_catalog.float8[])::pg_catalog.float8,
        pg_catalog.unnest(chunk[7]::pg_catalog.float8[])::pg_catalog.float8
    FROM @schema@._assoc_call('assoc_next', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'sid_col', $3, 'time_col', $4, 'item_col', $5, 'input_table', $6::pg_catalog.int8, 'within', $7, 'max_lhs_size', $8, 'max_rhs_size', $9, 'min_count', $10, 'include_items', $11, 'exclude_items', $12, 'input_query', $13)) AS chunk
$$;

CREATE FUNCTION @schema@.assoc_bundles(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "value_col" pg_catalog.text DEFAULT NULL,
    "top_k" pg_catalog.int4 DEFAULT NULL,
    "min_value" pg_catalog.numeric DEFAULT NULL,
    "min_itemset_size" pg_catalog.int4 DEFAULT 2,
    "max_itemset_size" pg_catalog.int4 DEFAULT 4,
    "min_count" pg_catalog.int4 DEFAULT 1,
    "include_items" pg_catalog.text[] DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_bundle ROWS 10
LANGUAGE sql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET enable_tidscan = 'on'
SET cursor_tuple_fraction = '1'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
    SELECT pg_catalog.unnest(chunk[1]::@schema@._assoc_side[])::pg_catalog.text[],
        pg_catalog.unnest(chunk[2]::pg_catalog.int4[])::pg_catalog.int4,
        pg_catalog.unnest(chunk[3]::pg_catalog.numeric[])::pg_catalog.numeric
    FROM @schema@._assoc_call('assoc_bundles', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'value_col', $4, 'top_k', $5, 'min_value', $6, 'min_itemset_size', $7, 'max_itemset_size', $8, 'min_count', $9, 'include_items', $10, 'exclude_items', $11, 'input_query', $12)) AS chunk
$$;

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
    FOR pair IN VALUES 
        ($text$@schema@._assoc_call$text$, $text$@schema@._assoc_close(pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@._assoc_in_parallel(pg_catalog.text, pg_catalog.tid[], pg_catalog.tid[], pg_catalog.oid[])$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@._assoc_is_value(pg_catalog.text, anyelement)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@._assoc_labels(anyarray)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@._assoc_set_aside(bigint, pg_catalog.bytea[])$text$),
        ($text$@schema@.assoc_rules_0_1_0$text$, $text$@schema@.assoc_rules(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.bool, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.text, pg_catalog.text, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.int4, pg_catalog.text)$text$),
        ($text$@schema@.assoc_mine_0_1_0$text$, $text$@schema@.assoc_mine(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.bool, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.int4, pg_catalog.text, pg_catalog.int4, pg_catalog.text)$text$),
        ($text$@schema@.assoc_itemsets_0_1_0$text$, $text$@schema@.assoc_itemsets(pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.bool, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.regclass, pg_catalog.int4, pg_catalog.text)$text$),
        ($text$@schema@.assoc_preview_0_1_0$text$, $text$@schema@.assoc_preview(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.float8, pg_catalog.interval, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.text)$text$),
        ($text$@schema@.assoc_explain_0_1_0$text$, $text$@schema@.assoc_explain(pg_catalog.text[], pg_catalog.text[], pg_catalog.regclass, pg_catalog.text)$text$),
        ($text$@schema@.assoc_recommend_0_1_0$text$, $text$@schema@.assoc_recommend(pg_catalog.anycompatiblearray, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[])$text$),
        ($text$@schema@.assoc_recommend_all_0_1_0$text$, $text$@schema@.assoc_recommend_all(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@.assoc_evaluate_0_1_0$text$, $text$@schema@.assoc_evaluate(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text, pg_catalog.text[])$text$),
        ($text$@schema@.assoc_items_0_1_0$text$, $text$@schema@.assoc_items(pg_catalog.regclass, pg_catalog.text, pg_catalog.text[], pg_catalog.int4, pg_catalog.regclass, pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_one_hot(pg_catalog.regclass, pg_catalog.text, pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@.assoc_iceberg_0_1_0$text$, $text$@schema@.assoc_iceberg(pg_catalog.regclass, pg_catalog.text[], pg_catalog.numeric, pg_catalog.text, pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_prepare(pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.bool, pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_related(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_substitutes(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.float8, pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_compare(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_backtest(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_rule_list(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text[], pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.int4, pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_predict(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_sequences(pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.text, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_next(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@._assoc_call$text$, $text$@schema@.assoc_bundles(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.int4, pg_catalog.numeric, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text)$text$) LOOP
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

-- Drops each old function. One that a view or the like depends on becomes a call of the new one,
-- outside the extension, so that pg_dump writes it out with that view.
DO $$
DECLARE
    callers_path pg_catalog.text := pg_catalog.current_setting('search_path');
    old pg_catalog.regprocedure;
    pair record;
BEGIN
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
    FOR pair IN VALUES 
        ($text$@schema@.assoc_evaluate_0_1_0$text$, $text$@schema@.assoc_evaluate("tid_col" => $1, "item_col" => $2, "input_table" => COALESCE(to_regclass($3), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($3) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $3::regclass), "rules_table" => COALESCE(to_regclass($4), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($4) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $4::regclass), "taxonomy" => COALESCE(to_regclass($5), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($5) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $5::regclass), "group_cols" => $6)$text$),
        ($text$@schema@.assoc_explain_0_1_0$text$, $text$@schema@.assoc_explain("pre" => $1, "post" => $2, "rules_table" => COALESCE(to_regclass($3), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($3) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $3::regclass))$text$),
        ($text$@schema@.assoc_iceberg_0_1_0$text$, $text$@schema@.assoc_iceberg("input_table" => COALESCE(to_regclass($1), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($1) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $1::regclass), "dimension_cols" => $2, "threshold" => $3, "measure_col" => $4)$text$),
        ($text$@schema@.assoc_items_0_1_0$text$, $text$@schema@.assoc_items("input_table" => COALESCE(to_regclass($1), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($1) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $1::regclass), "tid_col" => $2, "columns" => $3, "bins" => $4, "bins_from" => COALESCE(to_regclass($5), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($5) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $5::regclass))$text$),
        ($text$@schema@.assoc_itemsets_0_1_0$text$, $text$@schema@.assoc_itemsets("support" => $1, "tid_col" => $2, "item_col" => $3, "input_table" => COALESCE(to_regclass($4), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($4) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $4::regclass), "kind" => $5, "verbose" => $6, "max_itemset_size" => $7, "algorithm" => $8, "include_items" => $9, "exclude_items" => $10, "taxonomy" => COALESCE(to_regclass($11), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($11) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $11::regclass))$text$),
        ($text$@schema@.assoc_mine_0_1_0$text$, $text$@schema@.assoc_mine("support" => $1, "confidence" => $2, "tid_col" => $3, "item_col" => $4, "input_table" => COALESCE(to_regclass($5), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($5) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $5::regclass), "verbose" => $6, "max_itemset_size" => $7, "max_lhs_size" => $8, "max_rhs_size" => $9, "algorithm" => $10, "lhs_items" => $11, "rhs_items" => $12, "include_items" => $13, "exclude_items" => $14, "min_lift" => $15, "non_redundant" => $16, "taxonomy" => COALESCE(to_regclass($17), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($17) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $17::regclass), "item_values" => COALESCE(to_regclass($18), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($18) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $18::regclass), "max_lhs_value" => $19, "min_rhs_value" => $20, "top_k" => $21, "order_by" => $22)$text$),
        ($text$@schema@.assoc_preview_0_1_0$text$, $text$@schema@.assoc_preview("tid_col" => $1, "item_col" => $2, "input_table" => COALESCE(to_regclass($3), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($3) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $3::regclass), "confidence" => $4, "time_budget" => $5, "max_itemset_size" => $6, "max_lhs_size" => $7, "max_rhs_size" => $8, "algorithm" => $9, "lhs_items" => $10, "rhs_items" => $11, "include_items" => $12, "exclude_items" => $13, "min_lift" => $14, "non_redundant" => $15, "taxonomy" => COALESCE(to_regclass($16), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($16) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $16::regclass), "item_values" => COALESCE(to_regclass($17), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($17) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $17::regclass), "max_lhs_value" => $18, "min_rhs_value" => $19)$text$),
        ($text$@schema@.assoc_recommend_0_1_0$text$, $text$@schema@.assoc_recommend("basket" => $1, "rules_table" => COALESCE(to_regclass($2), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($2) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $2::regclass), "k" => $3, "taxonomy" => COALESCE(to_regclass($4), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($4) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $4::regclass), "group_cols" => $5)$text$),
        ($text$@schema@.assoc_recommend_all_0_1_0$text$, $text$@schema@.assoc_recommend_all("tid_col" => $1, "item_col" => $2, "input_table" => COALESCE(to_regclass($3), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($3) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $3::regclass), "rules_table" => COALESCE(to_regclass($4), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($4) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $4::regclass), "k" => $5, "taxonomy" => COALESCE(to_regclass($6), (
            SELECT min(oid) FROM pg_class
            WHERE ARRAY[relname::text] = parse_ident($6) AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND current_schemas(false) <@ '{pg_catalog}' AND relpersistence <> 't'
            HAVING count(*) = 1
        )::regclass, $6::regclass), "group_cols" => $7)$text$),
        ($text$@schema@.assoc_rules_0_1_0$text$, $text$@schema@.assoc_rules("support" => $1, "confidence" => $2, "tid_col" => $3, "item_col" => $4, "input_table" => $5, "output_schema" => $6, "verbose" => $7, "max_itemset_size" => $8, "max_lhs_size" => $9, "max_rhs_size" => $10, "output_table" => $11, "algorithm" => $12, "lhs_items" => $13, "rhs_items" => $14, "include_items" => $15, "exclude_items" => $16, "min_lift" => $17, "non_redundant" => $18, "taxonomy" => $19, "item_values" => $20, "max_lhs_value" => $21, "min_rhs_value" => $22, "top_k" => $23, "order_by" => $24, "group_cols" => $25)$text$) LOOP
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
