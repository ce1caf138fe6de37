"""Runs inside the backend. The only code that touches plpy."""
