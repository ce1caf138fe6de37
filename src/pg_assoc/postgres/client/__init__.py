"""This package implements `Session` over psycopg, for a server with no pg_assoc installed."""
