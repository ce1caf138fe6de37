"""This package runs a call inside a PostgreSQL backend. No other package uses plpy."""
