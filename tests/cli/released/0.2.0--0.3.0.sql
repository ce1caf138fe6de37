ALTER FUNCTION @schema@.assoc_next("support" pg_catalog.float8, "confidence" pg_catalog.float8, "sid_col" pg_catalog.text, "time_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "within" pg_catalog.text, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "min_count" pg_catalog.int4, "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "input_query" pg_catalog.text) RENAME TO assoc_next_0_2_0;

ALTER FUNCTION @schema@.assoc_backtest("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "rules_table" pg_catalog.regclass, "k" pg_catalog.int4, "taxonomy" pg_catalog.regclass, "group_cols" pg_catalog.text[], "input_query" pg_catalog.text) RENAME TO assoc_backtest_0_2_0;

ALTER FUNCTION @schema@.assoc_compare("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "group_col" pg_catalog.text, "rules_table" pg_catalog.regclass, "taxonomy" pg_catalog.regclass, "input_query" pg_catalog.text) RENAME TO assoc_compare_0_2_0;

ALTER FUNCTION @schema@.assoc_related("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "k" pg_catalog.int4, "min_count" pg_catalog.int4, "order_by" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "input_query" pg_catalog.text) RENAME TO assoc_related_0_2_0;

ALTER FUNCTION @schema@.assoc_recommend_all("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "rules_table" pg_catalog.regclass, "k" pg_catalog.int4, "taxonomy" pg_catalog.regclass, "group_cols" pg_catalog.text[], "input_query" pg_catalog.text) RENAME TO assoc_recommend_all_0_2_0;

ALTER FUNCTION @schema@.assoc_recommend("basket" pg_catalog.anycompatiblearray, "rules_table" pg_catalog.regclass, "k" pg_catalog.int4, "taxonomy" pg_catalog.regclass, "group_cols" pg_catalog.text[]) RENAME TO assoc_recommend_0_2_0;

ALTER FUNCTION @schema@.assoc_preview("tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "confidence" pg_catalog.float8, "time_budget" pg_catalog.interval, "max_itemset_size" pg_catalog.int4, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "algorithm" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "min_lift" pg_catalog.float8, "non_redundant" pg_catalog.bool, "taxonomy" pg_catalog.regclass, "item_values" pg_catalog.regclass, "max_lhs_value" pg_catalog.numeric, "min_rhs_value" pg_catalog.numeric, "input_query" pg_catalog.text) RENAME TO assoc_preview_0_2_0;

ALTER FUNCTION @schema@.assoc_mine("support" pg_catalog.float8, "confidence" pg_catalog.float8, "tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.regclass, "verbose" pg_catalog.bool, "max_itemset_size" pg_catalog.int4, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "algorithm" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "min_lift" pg_catalog.float8, "non_redundant" pg_catalog.bool, "taxonomy" pg_catalog.regclass, "item_values" pg_catalog.regclass, "max_lhs_value" pg_catalog.numeric, "min_rhs_value" pg_catalog.numeric, "top_k" pg_catalog.int4, "order_by" pg_catalog.text, "min_count" pg_catalog.int4, "input_query" pg_catalog.text) RENAME TO assoc_mine_0_2_0;

ALTER FUNCTION @schema@.assoc_rules("support" pg_catalog.float8, "confidence" pg_catalog.float8, "tid_col" pg_catalog.text, "item_col" pg_catalog.text, "input_table" pg_catalog.text, "output_schema" pg_catalog.text, "verbose" pg_catalog.bool, "max_itemset_size" pg_catalog.int4, "max_lhs_size" pg_catalog.int4, "max_rhs_size" pg_catalog.int4, "output_table" pg_catalog.text, "algorithm" pg_catalog.text, "lhs_items" pg_catalog.text[], "rhs_items" pg_catalog.text[], "include_items" pg_catalog.text[], "exclude_items" pg_catalog.text[], "min_lift" pg_catalog.float8, "non_redundant" pg_catalog.bool, "taxonomy" pg_catalog.text, "item_values" pg_catalog.text, "max_lhs_value" pg_catalog.numeric, "min_rhs_value" pg_catalog.numeric, "top_k" pg_catalog.int4, "order_by" pg_catalog.text, "group_cols" pg_catalog.text[], "min_count" pg_catalog.int4, "input_query" pg_catalog.text) RENAME TO assoc_rules_0_2_0;

DROP FUNCTION @schema@._assoc_set_aside(width bigint, fields pg_catalog.bytea[]);

DROP FUNCTION @schema@._assoc_rule_rows(chunk pg_catalog.text[]);

DROP AGGREGATE @schema@._assoc_pack(pg_catalog.text, pg_catalog.bytea);

DROP FUNCTION @schema@._assoc_pack_next(internal, pg_catalog.text, pg_catalog.bytea);

DROP FUNCTION @schema@._assoc_image(anyarray);

DROP FUNCTION @schema@._assoc_open(queries pg_catalog.text[]);

DROP FUNCTION @schema@._assoc_in_parallel(query pg_catalog.text, firsts pg_catalog.tid[], ends pg_catalog.tid[], tables pg_catalog.oid[]);

DROP FUNCTION @schema@._assoc_fetch(name pg_catalog.text, size integer);

DROP FUNCTION @schema@._assoc_close(name pg_catalog.text);

DROP FUNCTION @schema@._assoc_call(function pg_catalog.text, arguments pg_catalog.json);

DROP FUNCTION @schema@._assoc_python(function pg_catalog.text, arguments pg_catalog.json, problem pg_catalog.json);

DROP DOMAIN @schema@._assoc_side;

DROP TYPE @schema@._assoc_chunk;

CREATE TYPE @schema@.assoc_family AS (
    "rank" pg_catalog.int4,
    "items" pg_catalog.text[],
    "count" pg_catalog.int4,
    "customers" pg_catalog.int4,
    "expected" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "surprise" pg_catalog.float8
);

CREATE OR REPLACE FUNCTION @schema@._assoc_load() RETURNS pg_catalog.json
LANGUAGE plpython3u
AS $python$
library, version = @library@, "0.3.0"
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

CREATE FUNCTION @schema@._assoc_answer(outcome pg_catalog.text[]) RETURNS pg_catalog.text
LANGUAGE plpgsql
AS $$
BEGIN
    IF outcome[2] IS NOT NULL THEN
        PERFORM @schema@._assoc_raise(outcome[2]::pg_catalog.json);
    END IF;
    RETURN outcome[1];
END
$$;

CREATE FUNCTION @schema@._assoc_enter(
    function pg_catalog.text,
    arguments pg_catalog.json,
    problem pg_catalog.json DEFAULT @schema@._assoc_load()
)
RETURNS SETOF pg_catalog.text[]
LANGUAGE plpython3u
AS $$
if problem or "pg_assoc.call" not in GD:
    return [[None, problem]]
return GD["pg_assoc.call"](function, arguments, '@schema@')
$$;

CREATE FUNCTION @schema@._assoc_plan(explaining pg_catalog.text) RETURNS pg_catalog.text
LANGUAGE plpgsql
AS $$
DECLARE
    plan pg_catalog.text;
BEGIN
    EXECUTE explaining INTO plan;
    RETURN plan;
END
$$;

CREATE FUNCTION @schema@._assoc_rows(name pg_catalog.text, example anyelement) RETURNS SETOF anyelement
LANGUAGE plpgsql
AS $$
DECLARE
    filled pg_catalog.refcursor := name;
BEGIN
    RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
    CLOSE filled;
END
$$;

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

CREATE OR REPLACE FUNCTION @schema@.assoc_log_p_value(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS double precision
LANGUAGE plpgsql IMMUTABLE STRICT
AS $$
DECLARE
    margins bigint[] := @schema@._assoc_margins(count, support, confidence, lift);
    answer double precision;
BEGIN
    IF pg_catalog.int8eq(count, 0) THEN
        RETURN 0;
    END IF;
    answer := @schema@._assoc_fisher(margins, false);
    IF answer IS NULL THEN
        -- The cheapest call that loads the Python code, or says why it cannot.
        PERFORM @schema@._assoc_answer(@schema@._assoc_enter('help', '{"message": null}'));
        answer := @schema@._assoc_fisher(margins, true);
    END IF;
    RETURN answer;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_log_p_value(bigint, double precision, double precision, double precision)
IS 'assoc_log_p_value gives the base 10 logarithm of a rule''s p-value, which never underflows.';

CREATE OR REPLACE FUNCTION @schema@.assoc_measures(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS SETOF @schema@.assoc_rule_measures
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 1
AS $$
    SELECT n, x, y,
        pg_catalog.float8div(excess, pg_catalog.float8mul(n, n)),
        pg_catalog.float8div(a, pg_catalog.int8pl(x, c)),
        pg_catalog.float8div(a, pg_catalog.sqrt(pg_catalog.float8mul(x, y))),
        pg_catalog.float8div(
            pg_catalog.float8pl(pg_catalog.float8div(a, x), pg_catalog.float8div(a, y)), 2),
        pg_catalog.float8div(pg_catalog.abs(pg_catalog.int8mi(x, y)), pg_catalog.int8pl(x, c)),
        @schema@._assoc_ratio(pg_catalog.int8mul(a, d), pg_catalog.int8mul(b, c)),
        @schema@._assoc_ratio(excess, GREATEST(
            pg_catalog.int8mul(a, pg_catalog.int8mi(n, x)), pg_catalog.int8mul(x, c))),
        @schema@._assoc_ratio(
            pg_catalog.float8mul(n, pg_catalog.float8mul(excess, excess)),
            pg_catalog.float8mul(
                pg_catalog.int8mul(x, pg_catalog.int8mi(n, x)),
                pg_catalog.int8mul(y, pg_catalog.int8mi(n, y))))
    FROM (
        SELECT *, pg_catalog.int8mi(pg_catalog.int8mul(a, d), pg_catalog.int8mul(b, c)) AS excess
        FROM (
            SELECT m[1], m[2], m[3], m[4],
                pg_catalog.int8mi(m[2], m[1]),
                pg_catalog.int8mi(m[3], m[1]),
                pg_catalog.int8mi(pg_catalog.int8pl(m[4], m[1]), pg_catalog.int8pl(m[2], m[3]))
            FROM (SELECT @schema@._assoc_margins($1, $2, $3, $4) AS m OFFSET 0) AS margins
        ) AS cells (a, x, y, n, b, c, d)
    ) AS compared
$$;
COMMENT ON FUNCTION @schema@.assoc_measures(bigint, double precision, double precision, double precision)
IS 'assoc_measures gives further measures of a rule, such as leverage and the odds ratio.';

CREATE OR REPLACE FUNCTION @schema@.assoc_p_value(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS double precision
LANGUAGE plpgsql IMMUTABLE STRICT
AS $$
DECLARE
    exponent double precision := @schema@.assoc_log_p_value(count, support, confidence, lift);
BEGIN
    -- PostgreSQL's power raises an error where it underflows.
    RETURN CASE WHEN pg_catalog.float8lt(exponent, -307) THEN 0 ELSE pg_catalog.dpow(10, exponent) END;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_p_value(bigint, double precision, double precision, double precision)
IS 'assoc_p_value gives the chance of so high a count if a rule''s sides were independent.';

CREATE OR REPLACE FUNCTION @schema@.assoc_rules(message pg_catalog.text DEFAULT NULL) RETURNS pg_catalog.text
LANGUAGE sql
AS $$
    SELECT @schema@._assoc_answer(outcome)
    FROM @schema@._assoc_enter('help', pg_catalog.json_build_object('message', $1)) AS outcome
$$;
COMMENT ON FUNCTION @schema@.assoc_rules(pg_catalog.text)
IS 'assoc_rules with no argument, or with ''usage'', says how to mine rules.';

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
    "input_query" pg_catalog.text DEFAULT NULL,
    "significance" pg_catalog.float8 DEFAULT NULL
) RETURNS SETOF @schema@.assoc_rules_results ROWS 1
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_rules', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'tid_col', $3, 'item_col', $4, 'input_table', $5, 'output_schema', $6, 'verbose', $7, 'max_itemset_size', $8, 'max_lhs_size', $9, 'max_rhs_size', $10, 'output_table', $11, 'algorithm', $12, 'lhs_items', $13, 'rhs_items', $14, 'include_items', $15, 'exclude_items', $16, 'min_lift', $17, 'non_redundant', $18, 'taxonomy', $19, 'item_values', $20, 'max_lhs_value', $21, 'min_rhs_value', $22, 'top_k', $23, 'order_by', $24, 'group_cols', $25, 'min_count', $26, 'input_query', $27, 'significance', $28)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_rules(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.bool, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.text, pg_catalog.text, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.int4, pg_catalog.text, pg_catalog.float8)
IS 'assoc_rules finds association rules, and stores them with a record of how they were mined.';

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
    "input_query" pg_catalog.text DEFAULT NULL,
    "significance" pg_catalog.float8 DEFAULT NULL
) RETURNS SETOF @schema@.assoc_rule ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_mine', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'tid_col', $3, 'item_col', $4, 'input_table', $5::pg_catalog.int8, 'verbose', $6, 'max_itemset_size', $7, 'max_lhs_size', $8, 'max_rhs_size', $9, 'algorithm', $10, 'lhs_items', $11, 'rhs_items', $12, 'include_items', $13, 'exclude_items', $14, 'min_lift', $15, 'non_redundant', $16, 'taxonomy', $17::pg_catalog.int8, 'item_values', $18::pg_catalog.int8, 'max_lhs_value', $19, 'min_rhs_value', $20, 'top_k', $21, 'order_by', $22, 'min_count', $23, 'input_query', $24, 'significance', $25)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_mine(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.bool, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.int4, pg_catalog.text, pg_catalog.int4, pg_catalog.text, pg_catalog.float8)
IS 'assoc_mine finds the association rules of some baskets, and returns them as rows.';

CREATE OR REPLACE FUNCTION @schema@.assoc_itemsets(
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
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_itemsets', pg_catalog.json_build_object('support', $1, 'tid_col', $2, 'item_col', $3, 'input_table', $4::pg_catalog.int8, 'kind', $5, 'verbose', $6, 'max_itemset_size', $7, 'algorithm', $8, 'include_items', $9, 'exclude_items', $10, 'taxonomy', $11::pg_catalog.int8, 'min_count', $12, 'input_query', $13)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_itemsets(pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.bool, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.regclass, pg_catalog.int4, pg_catalog.text)
IS 'assoc_itemsets finds the frequent, closed or maximal itemsets.';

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
    "input_query" pg_catalog.text DEFAULT NULL,
    "significance" pg_catalog.float8 DEFAULT NULL
) RETURNS SETOF @schema@.assoc_preview_row ROWS 20
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_preview', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'confidence', $4, 'time_budget', pg_catalog.date_part('epoch', $5), 'max_itemset_size', $6, 'max_lhs_size', $7, 'max_rhs_size', $8, 'algorithm', $9, 'lhs_items', $10, 'rhs_items', $11, 'include_items', $12, 'exclude_items', $13, 'min_lift', $14, 'non_redundant', $15, 'taxonomy', $16::pg_catalog.int8, 'item_values', $17::pg_catalog.int8, 'max_lhs_value', $18, 'min_rhs_value', $19, 'input_query', $20, 'significance', $21)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_preview(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.float8, pg_catalog.interval, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.text, pg_catalog.float8)
IS 'assoc_preview counts itemsets and rules at ever lower supports, to help in choosing one.';

CREATE OR REPLACE FUNCTION @schema@.assoc_explain(
    "pre" pg_catalog.text[],
    "post" pg_catalog.text[],
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_explanation ROWS 1
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_explain', pg_catalog.json_build_object('pre', $1, 'post', $2, 'rules_table', $3::pg_catalog.int8, 'input_query', $4)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_explain(pg_catalog.text[], pg_catalog.text[], pg_catalog.regclass, pg_catalog.text)
IS 'assoc_explain says why one rule is or is not in the result of an earlier call.';

CREATE FUNCTION @schema@.assoc_recommend(
    "basket" pg_catalog.anycompatiblearray,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "customer" @schema@.assoc_customer DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL
) RETURNS SETOF @schema@.assoc_offer ROWS 5
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_recommend', pg_catalog.json_build_object('basket', @schema@._assoc_labels($1), 'rules_table', $2::pg_catalog.int8, 'k', $3, 'taxonomy', $4::pg_catalog.int8, 'group_cols', $5, 'customer', $6, 'exclude_items', $7)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_recommend(pg_catalog.anycompatiblearray, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], @schema@.assoc_customer, pg_catalog.text[])
IS 'assoc_recommend chooses the items to offer to one basket.';

CREATE FUNCTION @schema@.assoc_recommend_all(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL,
    "customer_col" pg_catalog.text DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL
) RETURNS SETOF @schema@.assoc_basket_offer ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_recommend_all', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'k', $5, 'taxonomy', $6::pg_catalog.int8, 'group_cols', $7, 'input_query', $8, 'customer_col', $9, 'exclude_items', $10)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_recommend_all(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text, pg_catalog.text, pg_catalog.text[])
IS 'assoc_recommend_all chooses the items to offer to each basket of an input.';

CREATE OR REPLACE FUNCTION @schema@.assoc_evaluate(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL,
    "strata_cols" pg_catalog.text[] DEFAULT NULL
) RETURNS SETOF @schema@.assoc_evaluation ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_evaluate', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'taxonomy', $5::pg_catalog.int8, 'group_cols', $6, 'input_query', $7, 'strata_cols', $8)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_evaluate(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text, pg_catalog.text[])
IS 'assoc_evaluate recounts rules on other baskets, and tests each rule against chance.';

CREATE OR REPLACE FUNCTION @schema@.assoc_items(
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
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off' SET work_mem = '4MB'
AS $$
DECLARE
    -- Python only writes the query. That may have several sorts, each of which may take work_mem.
    written pg_catalog.text := (SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_items', pg_catalog.json_build_object('input_table', $1::pg_catalog.int8, 'tid_col', $2, 'columns', $3, 'bins', $4, 'bins_from', $5::pg_catalog.int8, 'input_query', $6))));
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
COMMENT ON FUNCTION @schema@.assoc_items(pg_catalog.regclass, pg_catalog.text, pg_catalog.text[], pg_catalog.int4, pg_catalog.regclass, pg_catalog.text)
IS 'assoc_items turns the columns of a wide table into items.';

CREATE OR REPLACE FUNCTION @schema@.assoc_one_hot(
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "tid_col" pg_catalog.text DEFAULT NULL,
    "columns" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_basket ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off' SET work_mem = '4MB'
AS $$
DECLARE
    -- Python only writes the query. That may have several sorts, each of which may take work_mem.
    written pg_catalog.text := (SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_one_hot', pg_catalog.json_build_object('input_table', $1::pg_catalog.int8, 'tid_col', $2, 'columns', $3, 'input_query', $4))));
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
COMMENT ON FUNCTION @schema@.assoc_one_hot(pg_catalog.regclass, pg_catalog.text, pg_catalog.text[], pg_catalog.text)
IS 'assoc_one_hot turns a table that has a column for each item into baskets.';

CREATE OR REPLACE FUNCTION @schema@.assoc_iceberg(
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "dimension_cols" pg_catalog.text[] DEFAULT NULL,
    "threshold" pg_catalog.numeric DEFAULT NULL,
    "measure_col" pg_catalog.text DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_cell ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_iceberg', pg_catalog.json_build_object('input_table', $1::pg_catalog.int8, 'dimension_cols', $2, 'threshold', $3, 'measure_col', $4, 'input_query', $5)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_iceberg(pg_catalog.regclass, pg_catalog.text[], pg_catalog.numeric, pg_catalog.text, pg_catalog.text)
IS 'assoc_iceberg finds the combinations of a table''s values whose total reaches a threshold.';

CREATE OR REPLACE FUNCTION @schema@.assoc_prepare(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.text DEFAULT NULL,
    "output_table" pg_catalog.text DEFAULT NULL,
    "output_schema" pg_catalog.text DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "append" pg_catalog.bool DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_prepare_results ROWS 1
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_prepare', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3, 'output_table', $4, 'output_schema', $5, 'group_cols', $6, 'append', $7, 'input_query', $8)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_prepare(pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.bool, pg_catalog.text)
IS 'assoc_prepare reads an input once, and stores its baskets in compact pieces for later calls.';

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
    "input_query" pg_catalog.text DEFAULT NULL,
    "customer_col" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_related_item ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_related', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'k', $4, 'min_count', $5, 'order_by', $6, 'lhs_items', $7, 'rhs_items', $8, 'include_items', $9, 'exclude_items', $10, 'input_query', $11, 'customer_col', $12)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_related(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text, pg_catalog.text)
IS 'assoc_related lists, for each item, the best of the items that are bought together with it.';

CREATE OR REPLACE FUNCTION @schema@.assoc_substitutes(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "min_expected" pg_catalog.float8 DEFAULT 5,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_substitute ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_substitutes', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'taxonomy', $4::pg_catalog.int8, 'min_expected', $5, 'input_query', $6)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_substitutes(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.float8, pg_catalog.text)
IS 'assoc_substitutes finds pairs of items that seem to replace each other.';

CREATE FUNCTION @schema@.assoc_compare(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "group_col" pg_catalog.text DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL,
    "test" pg_catalog.text DEFAULT 'confidence'
) RETURNS SETOF @schema@.assoc_comparison ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_compare', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'group_col', $4, 'rules_table', $5::pg_catalog.int8, 'taxonomy', $6::pg_catalog.int8, 'input_query', $7, 'test', $8)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_compare(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text, pg_catalog.text)
IS 'assoc_compare tests whether each rule holds differently in a group than in the rest.';

CREATE FUNCTION @schema@.assoc_backtest(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 5,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL,
    "customer_col" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_backtest_result ROWS 1
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_backtest', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'k', $5, 'taxonomy', $6::pg_catalog.int8, 'group_cols', $7, 'input_query', $8, 'customer_col', $9)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_backtest(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text, pg_catalog.text)
IS 'assoc_backtest measures how often rules would have offered an item that was really bought.';

CREATE OR REPLACE FUNCTION @schema@.assoc_rule_list(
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
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_rule_list', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'tid_col', $3, 'item_col', $4, 'input_table', $5::pg_catalog.int8, 'targets', $6, 'max_length', $7, 'max_lhs_size', $8, 'exclude_items', $9, 'min_count', $10, 'input_query', $11)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_rule_list(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text[], pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.int4, pg_catalog.text)
IS 'assoc_rule_list builds a classifier, which is a short list of rules to be tried in order.';

CREATE OR REPLACE FUNCTION @schema@.assoc_predict(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "rules_table" pg_catalog.regclass DEFAULT NULL,
    "taxonomy" pg_catalog.regclass DEFAULT NULL,
    "group_cols" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_prediction ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_predict', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'rules_table', $4::pg_catalog.int8, 'taxonomy', $5::pg_catalog.int8, 'group_cols', $6, 'input_query', $7)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_predict(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text)
IS 'assoc_predict gives each basket the right side of the first rule that matches it.';

CREATE OR REPLACE FUNCTION @schema@.assoc_sequences(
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
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_sequences', pg_catalog.json_build_object('support', $1, 'sid_col', $2, 'time_col', $3, 'item_col', $4, 'input_table', $5::pg_catalog.int8, 'max_length', $6, 'max_gap', $7, 'min_count', $8, 'include_items', $9, 'exclude_items', $10, 'input_query', $11)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_sequences(pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.text, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text)
IS 'assoc_sequences finds frequent sequential patterns: items that are bought one after another.';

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
    "input_query" pg_catalog.text DEFAULT NULL,
    "significance" pg_catalog.float8 DEFAULT NULL
) RETURNS SETOF @schema@.assoc_next_rule ROWS 1000
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_next', pg_catalog.json_build_object('support', $1, 'confidence', $2, 'sid_col', $3, 'time_col', $4, 'item_col', $5, 'input_table', $6::pg_catalog.int8, 'within', $7, 'max_lhs_size', $8, 'max_rhs_size', $9, 'min_count', $10, 'include_items', $11, 'exclude_items', $12, 'input_query', $13, 'significance', $14)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_next(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text, pg_catalog.float8)
IS 'assoc_next finds sequential rules, which say what customers buy after certain items.';

CREATE OR REPLACE FUNCTION @schema@.assoc_bundles(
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
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_bundles', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'value_col', $4, 'top_k', $5, 'min_value', $6, 'min_itemset_size', $7, 'max_itemset_size', $8, 'min_count', $9, 'include_items', $10, 'exclude_items', $11, 'input_query', $12)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_bundles(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.int4, pg_catalog.numeric, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text)
IS 'assoc_bundles finds the sets of items that earn the most when bought together.';

CREATE FUNCTION @schema@.assoc_fit(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.text DEFAULT NULL,
    "output_table" pg_catalog.text DEFAULT NULL,
    "output_schema" pg_catalog.text DEFAULT NULL,
    "customer_col" pg_catalog.text DEFAULT NULL,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_rules_results ROWS 1
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_fit', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3, 'output_table', $4, 'output_schema', $5, 'customer_col', $6, 'exclude_items', $7, 'input_query', $8)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_fit(pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.text)
IS 'assoc_fit fits a recommender, which is a table of rules with weights. It needs no threshold.';

CREATE FUNCTION @schema@.assoc_families(
    "tid_col" pg_catalog.text,
    "item_col" pg_catalog.text,
    "input_table" pg_catalog.regclass DEFAULT NULL,
    "k" pg_catalog.int4 DEFAULT 20,
    "customer_col" pg_catalog.text DEFAULT NULL,
    "significance" pg_catalog.float8 DEFAULT 0.05,
    "exclude_items" pg_catalog.text[] DEFAULT NULL,
    "input_query" pg_catalog.text DEFAULT NULL
) RETURNS SETOF @schema@.assoc_family ROWS 20
LANGUAGE plpgsql
SET work_mem = '16MB'
SET hash_mem_multiplier = '1'
SET jit = 'off'
SET extra_float_digits = '3'
SET quote_all_identifiers = 'off'
AS $$
DECLARE
    answers pg_catalog.refcursor;
    filled pg_catalog.refcursor;
BEGIN
    -- Each answer is a cursor with some rows. A FOR loop would have many filled at a time.
    OPEN answers NO SCROLL FOR SELECT @schema@._assoc_answer(@schema@._assoc_enter('assoc_families', pg_catalog.json_build_object('tid_col', $1, 'item_col', $2, 'input_table', $3::pg_catalog.int8, 'k', $4, 'customer_col', $5, 'significance', $6, 'exclude_items', $7, 'input_query', $8)));
    LOOP
        FETCH answers INTO filled;
        EXIT WHEN NOT FOUND;
        RETURN QUERY EXECUTE pg_catalog.format('FETCH ALL FROM %I', filled);
        CLOSE filled;
    END LOOP;
    CLOSE answers;
END
$$;
COMMENT ON FUNCTION @schema@.assoc_families(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.text, pg_catalog.float8, pg_catalog.text[], pg_catalog.text)
IS 'assoc_families finds the strongest groups of items that sell together. It needs no threshold.';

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
        ($text$@schema@._assoc_load$text$, $text$@schema@._assoc_answer(pg_catalog.text[])$text$),
        ($text$@schema@._assoc_load$text$, $text$@schema@._assoc_enter(pg_catalog.text, pg_catalog.json, pg_catalog.json)$text$),
        ($text$@schema@._assoc_load$text$, $text$@schema@._assoc_plan(pg_catalog.text)$text$),
        ($text$@schema@._assoc_load$text$, $text$@schema@._assoc_rows(pg_catalog.text, anyelement)$text$),
        ($text$@schema@.assoc_rules_0_2_0$text$, $text$@schema@.assoc_rules(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.bool, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.text, pg_catalog.text, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.int4, pg_catalog.text, pg_catalog.float8)$text$),
        ($text$@schema@.assoc_mine_0_2_0$text$, $text$@schema@.assoc_mine(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.bool, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.int4, pg_catalog.text, pg_catalog.int4, pg_catalog.text, pg_catalog.float8)$text$),
        ($text$@schema@.assoc_preview_0_2_0$text$, $text$@schema@.assoc_preview(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.float8, pg_catalog.interval, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.float8, pg_catalog.bool, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.numeric, pg_catalog.numeric, pg_catalog.text, pg_catalog.float8)$text$),
        ($text$@schema@.assoc_recommend_0_2_0$text$, $text$@schema@.assoc_recommend(pg_catalog.anycompatiblearray, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], @schema@.assoc_customer, pg_catalog.text[])$text$),
        ($text$@schema@.assoc_recommend_all_0_2_0$text$, $text$@schema@.assoc_recommend_all(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text, pg_catalog.text, pg_catalog.text[])$text$),
        ($text$@schema@.assoc_related_0_2_0$text$, $text$@schema@.assoc_related(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.int4, pg_catalog.text, pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text[], pg_catalog.text, pg_catalog.text)$text$),
        ($text$@schema@.assoc_compare_0_2_0$text$, $text$@schema@.assoc_compare(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.text, pg_catalog.text)$text$),
        ($text$@schema@.assoc_backtest_0_2_0$text$, $text$@schema@.assoc_backtest(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.regclass, pg_catalog.int4, pg_catalog.regclass, pg_catalog.text[], pg_catalog.text, pg_catalog.text)$text$),
        ($text$@schema@.assoc_next_0_2_0$text$, $text$@schema@.assoc_next(pg_catalog.float8, pg_catalog.float8, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.text, pg_catalog.int4, pg_catalog.int4, pg_catalog.int4, pg_catalog.text[], pg_catalog.text[], pg_catalog.text, pg_catalog.float8)$text$),
        ($text$@schema@._assoc_load$text$, $text$@schema@.assoc_fit(pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text, pg_catalog.text[], pg_catalog.text)$text$),
        ($text$@schema@._assoc_load$text$, $text$@schema@.assoc_families(pg_catalog.text, pg_catalog.text, pg_catalog.regclass, pg_catalog.int4, pg_catalog.text, pg_catalog.float8, pg_catalog.text[], pg_catalog.text)$text$) LOOP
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
        ($text$@schema@.assoc_rules_0_2_0$text$, $text$@schema@.assoc_rules("support" => $1, "confidence" => $2, "tid_col" => $3, "item_col" => $4, "input_table" => $5, "output_schema" => $6, "verbose" => $7, "max_itemset_size" => $8, "max_lhs_size" => $9, "max_rhs_size" => $10, "output_table" => $11, "algorithm" => $12, "lhs_items" => $13, "rhs_items" => $14, "include_items" => $15, "exclude_items" => $16, "min_lift" => $17, "non_redundant" => $18, "taxonomy" => $19, "item_values" => $20, "max_lhs_value" => $21, "min_rhs_value" => $22, "top_k" => $23, "order_by" => $24, "group_cols" => $25, "min_count" => $26, "input_query" => $27)$text$),
        ($text$@schema@.assoc_mine_0_2_0$text$, $text$@schema@.assoc_mine("support" => $1, "confidence" => $2, "tid_col" => $3, "item_col" => $4, "input_table" => $5, "verbose" => $6, "max_itemset_size" => $7, "max_lhs_size" => $8, "max_rhs_size" => $9, "algorithm" => $10, "lhs_items" => $11, "rhs_items" => $12, "include_items" => $13, "exclude_items" => $14, "min_lift" => $15, "non_redundant" => $16, "taxonomy" => $17, "item_values" => $18, "max_lhs_value" => $19, "min_rhs_value" => $20, "top_k" => $21, "order_by" => $22, "min_count" => $23, "input_query" => $24)$text$),
        ($text$@schema@.assoc_preview_0_2_0$text$, $text$@schema@.assoc_preview("tid_col" => $1, "item_col" => $2, "input_table" => $3, "confidence" => $4, "time_budget" => $5, "max_itemset_size" => $6, "max_lhs_size" => $7, "max_rhs_size" => $8, "algorithm" => $9, "lhs_items" => $10, "rhs_items" => $11, "include_items" => $12, "exclude_items" => $13, "min_lift" => $14, "non_redundant" => $15, "taxonomy" => $16, "item_values" => $17, "max_lhs_value" => $18, "min_rhs_value" => $19, "input_query" => $20)$text$),
        ($text$@schema@.assoc_recommend_0_2_0$text$, $text$@schema@.assoc_recommend("basket" => $1, "rules_table" => $2, "k" => $3, "taxonomy" => $4, "group_cols" => $5)$text$),
        ($text$@schema@.assoc_recommend_all_0_2_0$text$, $text$@schema@.assoc_recommend_all("tid_col" => $1, "item_col" => $2, "input_table" => $3, "rules_table" => $4, "k" => $5, "taxonomy" => $6, "group_cols" => $7, "input_query" => $8)$text$),
        ($text$@schema@.assoc_related_0_2_0$text$, $text$@schema@.assoc_related("tid_col" => $1, "item_col" => $2, "input_table" => $3, "k" => $4, "min_count" => $5, "order_by" => $6, "lhs_items" => $7, "rhs_items" => $8, "include_items" => $9, "exclude_items" => $10, "input_query" => $11)$text$),
        ($text$@schema@.assoc_compare_0_2_0$text$, $text$@schema@.assoc_compare("tid_col" => $1, "item_col" => $2, "input_table" => $3, "group_col" => $4, "rules_table" => $5, "taxonomy" => $6, "input_query" => $7)$text$),
        ($text$@schema@.assoc_backtest_0_2_0$text$, $text$@schema@.assoc_backtest("tid_col" => $1, "item_col" => $2, "input_table" => $3, "rules_table" => $4, "k" => $5, "taxonomy" => $6, "group_cols" => $7, "input_query" => $8)$text$),
        ($text$@schema@.assoc_next_0_2_0$text$, $text$@schema@.assoc_next("support" => $1, "confidence" => $2, "sid_col" => $3, "time_col" => $4, "item_col" => $5, "input_table" => $6, "within" => $7, "max_lhs_size" => $8, "max_rhs_size" => $9, "min_count" => $10, "include_items" => $11, "exclude_items" => $12, "input_query" => $13)$text$) LOOP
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
