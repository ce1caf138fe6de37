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
