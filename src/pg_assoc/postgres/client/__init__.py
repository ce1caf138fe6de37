"""The Session over psycopg: for any server, with nothing of ours on it."""
