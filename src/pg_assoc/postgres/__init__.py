"""All that we know of PostgreSQL, written once over a `Session`."""
