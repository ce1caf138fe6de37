"""This package holds the pg-assoc command, which runs outside the database server."""
