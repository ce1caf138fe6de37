-- Unpacks a RuleChunk, whose fields name the subscripts. Each side is parsed once. array_append
-- makes the sides an expanded array, in which a subscript takes constant time. Operators are spelled
-- as functions because the caller's search_path is in force.
CREATE FUNCTION @schema@._assoc_rule_rows(chunk pg_catalog.text[])
RETURNS SETOF @schema@.assoc_rule
LANGUAGE sql STABLE
AS $$
    SELECT ruleid, pre, post, count,
        pg_catalog.float8div(xy, total),
        pg_catalog.float8div(xy, x),
        pg_catalog.float8div(pg_catalog.float8mul(xy, total), pg_catalog.float8mul(x, y)),
        CASE
            WHEN pg_catalog.float8lt(xy, x) THEN pg_catalog.float8div(
                pg_catalog.float8mul(pg_catalog.float8mi(total, y), x),
                pg_catalog.float8mul(total, pg_catalog.float8mi(x, xy))
            )
            WHEN pg_catalog.float8lt(y, total) THEN 'Infinity'
            ELSE 0
        END
    FROM (
        SELECT ruleid, sides[pre]::pg_catalog.text[], sides[post]::pg_catalog.text[], count, total,
            count::double precision, counts[pre], counts[post]
        FROM (
            SELECT total, sides, counts,
                pg_catalog.generate_series(chunk[@first_id@]::integer, chunk[@last_id@]::integer) AS ruleid,
                pg_catalog.unnest(chunk[@pre@]::integer[]) AS pre,
                pg_catalog.unnest(chunk[@post@]::integer[]) AS post,
                pg_catalog.unnest(chunk[@rule_counts@]::integer[]) AS count
            FROM (
                SELECT chunk[@baskets@]::double precision AS total,
                    pg_catalog.array_append(chunk[@sides@]::@schema@._assoc_side[], NULL) AS sides,
                    chunk[@side_counts@]::integer[]::double precision[] AS counts
                OFFSET 0
            ) AS parsed
        ) AS numbered
        OFFSET 0
    ) AS rules (ruleid, pre, post, count, total, xy, x, y)
$$;
