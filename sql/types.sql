CREATE TYPE @schema@.assoc_rules_results AS (
    output_schema pg_catalog.text,
    output_table pg_catalog.text,
    total_rules integer,
    total_time interval
);

CREATE TYPE @schema@.assoc_rule AS (
    ruleid integer,
    pre pg_catalog.text[],
    post pg_catalog.text[],
    count integer,
    support double precision,
    confidence double precision,
    lift double precision,
    conviction double precision
);

CREATE TYPE @schema@.assoc_itemset AS (
    items pg_catalog.text[],
    count integer,
    support double precision
);

-- What Python hands back: an error to raise, some rows as an array literal for each column, or
-- bytes for temporary storage.
CREATE TYPE @schema@._assoc_chunk AS (
    problem pg_catalog.json,
    columns pg_catalog.text[],
    payload pg_catalog.bytea
);

-- An array of this domain holds lists of different lengths, which text[][] cannot.
CREATE DOMAIN @schema@._assoc_side AS pg_catalog.text[];
