CREATE TYPE @schema@.assoc_rules_results AS (
    "output_schema" pg_catalog.text,
    "output_table" pg_catalog.text,
    "total_rules" pg_catalog.int4,
    "total_time" pg_catalog.interval
);

CREATE TYPE @schema@.assoc_rule AS (
    "ruleid" pg_catalog.int4,
    "pre" pg_catalog.text[],
    "post" pg_catalog.text[],
    "count" pg_catalog.int4,
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "conviction" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_itemset AS (
    "items" pg_catalog.text[],
    "count" pg_catalog.int4,
    "support" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_preview_row AS (
    "support" pg_catalog.float8,
    "min_count" pg_catalog.int4,
    "itemsets" pg_catalog.int8,
    "rules" pg_catalog.int8
);

CREATE TYPE @schema@.assoc_explanation AS (
    "ruleid" pg_catalog.int4,
    "count" pg_catalog.int4,
    "pre_count" pg_catalog.int4,
    "post_count" pg_catalog.int4,
    "baskets" pg_catalog.int4,
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "conviction" pg_catalog.float8,
    "reason" pg_catalog.text
);

CREATE TYPE @schema@.assoc_offer AS (
    "item" pg_catalog.text,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "pre" pg_catalog.text[],
    "ruleid" pg_catalog.int4
);

CREATE TYPE @schema@.assoc_basket_offer AS (
    "tid" pg_catalog.text,
    "item" pg_catalog.text,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "pre" pg_catalog.text[],
    "ruleid" pg_catalog.int4
);

CREATE TYPE @schema@.assoc_evaluation AS (
    "ruleid" pg_catalog.int4,
    "count" pg_catalog.int4,
    "support" pg_catalog.float8,
    "confidence" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "p_value" pg_catalog.float8,
    "p_adjusted" pg_catalog.float8
);

CREATE TYPE @schema@.assoc_item AS (
    "tid" pg_catalog.text,
    "item" pg_catalog.text
);

CREATE TYPE @schema@.assoc_basket AS (
    "tid" pg_catalog.text,
    "items" pg_catalog.text[]
);

CREATE TYPE @schema@.assoc_cell AS (
    "cell" pg_catalog.jsonb,
    "total" pg_catalog.numeric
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

CREATE TYPE @schema@.assoc_family AS (
    "rank" pg_catalog.int4,
    "items" pg_catalog.text[],
    "count" pg_catalog.int4,
    "customers" pg_catalog.int4,
    "expected" pg_catalog.float8,
    "lift" pg_catalog.float8,
    "surprise" pg_catalog.float8
);

-- Tells _assoc_enter which code to run, or returns a problem. The path is written in at install
-- time and handed over in GD, which only PL/Python can reach, so no user can redirect it.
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

-- The answer in a row of _assoc_enter, unless that row is a problem to raise.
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

-- The one way into Python. An upgrade must never replace or alter it: a call re-enters it, and
-- PL/Python would then free the copy that is still running. So what changes is in _assoc_load.
-- Each row is an answer and a problem, of which one is NULL.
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

-- The kernel with nothing around it, since it runs once a rule. NULL until a call says `is_loaded`.
CREATE FUNCTION @schema@._assoc_fisher(margins bigint[], is_loaded boolean) RETURNS double precision
LANGUAGE plpython3u STABLE STRICT
AS $python$
if is_loaded and "pg_assoc" in __import__("sys").modules:
    from pg_assoc.core.apply._significance import log10_p_value
    SD["kernel"] = log10_p_value
return SD["kernel"](*margins) if SD else None
$python$;

-- Whether it is a whole number from `lowest` to 2^32, give or take what a copy as `real` loses.
CREATE FUNCTION @schema@._assoc_is_count(number double precision, lowest double precision)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    SELECT pg_catalog.float8ge(pg_catalog.round(number), lowest)
        AND pg_catalog.float8le(pg_catalog.round(number), 4294967296)
        AND pg_catalog.float8le(
            pg_catalog.abs(pg_catalog.float8mi(number, pg_catalog.round(number))),
            pg_catalog.float8mul(number, 3e-7)
        )
$$;

-- Whether the text can be read as a value of the example's type.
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

-- A value as text that is the same in every session. The settings cannot go on the calling
-- function, where they would also change what a user's view computes.
CREATE FUNCTION @schema@._assoc_label(value anyelement) RETURNS pg_catalog.text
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

-- A rule's count, n(X), n(Y) and N, from its measures. Each measure is one division of integers,
-- so rounding gives them back exactly. A count of 0 says nothing of the other three.
CREATE FUNCTION @schema@._assoc_margins(
    count bigint, support double precision, confidence double precision, lift double precision
) RETURNS bigint[]
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$
DECLARE
    x double precision;
    y double precision;
    n double precision;
BEGIN
    -- Within these bounds, which NaN fails, no division overflows.
    IF pg_catalog.float8ge(LEAST(count, support, confidence, lift), 1e-10)
        AND pg_catalog.float8le(GREATEST(support, confidence, lift), 1e10)
    THEN
        x := pg_catalog.float8div(count, confidence);
        n := pg_catalog.float8div(count, support);
        y := pg_catalog.float8div(pg_catalog.float8mul(confidence, n), lift);
        IF @schema@._assoc_is_count(x, count) AND @schema@._assoc_is_count(y, count)
            AND @schema@._assoc_is_count(n, pg_catalog.float8mi(
                pg_catalog.float8pl(pg_catalog.round(x), pg_catalog.round(y)), count))
        THEN
            RETURN ARRAY[count, x::bigint, y::bigint, n::bigint];
        END IF;
    ELSIF pg_catalog.int8eq(count, 0) AND pg_catalog.float8eq(support, 0) THEN
        RETURN '{0,NULL,NULL,NULL}';
    END IF;
    RAISE 'count %, support %, confidence % and lift % describe no 2x2 table',
        count, support, confidence, lift
    USING ERRCODE = '22023',
        HINT = 'Pass the count, support, confidence and lift of one rule, in that order and unrounded.';
END
$$;

-- The query comes as an argument, since plpy would send its text in UTF-8 to any database.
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

-- Raised from PL/pgSQL, an error has no Python prefix or traceback.
CREATE FUNCTION @schema@._assoc_raise(problem pg_catalog.json) RETURNS pg_catalog.text[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    code text := problem ->> 'sqlstate';
    summary text := problem ->> 'message';
    details text := problem ->> 'detail';
    advice text := problem ->> 'hint';
BEGIN
    -- RAISE takes no NULL option.
    IF details IS NOT NULL AND advice IS NOT NULL THEN
        RAISE USING ERRCODE = code, MESSAGE = summary, DETAIL = details, HINT = advice;
    ELSIF details IS NOT NULL THEN
        RAISE USING ERRCODE = code, MESSAGE = summary, DETAIL = details;
    ELSIF advice IS NOT NULL THEN
        RAISE USING ERRCODE = code, MESSAGE = summary, HINT = advice;
    END IF;
    RAISE USING ERRCODE = code, MESSAGE = summary;
END
$$;

-- A division in which x/0 is Infinity and 0/0 is NULL. In SQL it would not be inlined, since it uses
-- its arguments twice, and each call would then cost three times as much.
CREATE FUNCTION @schema@._assoc_ratio(above double precision, below double precision)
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

-- The rows of a cursor that Python has filled, as values of the example's type.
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

CREATE FUNCTION @schema@.assoc_log_p_value(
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

CREATE TYPE @schema@.assoc_rule_measures AS (
    baskets bigint,
    pre_count bigint,
    post_count bigint,
    leverage double precision,
    jaccard double precision,
    cosine double precision,
    kulczynski double precision,
    imbalance double precision,
    odds_ratio double precision,
    zhang double precision,
    chi_squared double precision
);

-- SETOF and not STRICT, so that it is inlined and a query pays only for the columns that it uses.
-- The cells are a (both sides), b (only X), c (only Y) and d (neither). Their products are exact
-- in bigint, which keeps the digits of a*d - b*c near independence.
CREATE FUNCTION @schema@.assoc_measures(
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

CREATE FUNCTION @schema@.assoc_p_value(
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

CREATE FUNCTION @schema@.assoc_rules(message pg_catalog.text DEFAULT NULL) RETURNS pg_catalog.text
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

CREATE FUNCTION @schema@.assoc_explain(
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

CREATE FUNCTION @schema@.assoc_iceberg(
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

CREATE FUNCTION @schema@.assoc_prepare(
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

CREATE FUNCTION @schema@.assoc_substitutes(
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

CREATE FUNCTION @schema@.assoc_predict(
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
