"""This package holds the code for PostgreSQL, which reaches a database through a `Session`."""
