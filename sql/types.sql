-- What Python hands back: an error to raise, some rows as an array literal for each column, or
-- bytes for temporary storage.
CREATE TYPE @schema@._assoc_chunk AS (
    problem pg_catalog.json,
    columns pg_catalog.text[],
    payload pg_catalog.bytea
);

-- An array of this domain holds lists of different lengths, which text[][] cannot.
CREATE DOMAIN @schema@._assoc_side AS pg_catalog.text[];
