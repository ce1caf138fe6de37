"""The `Session` inside a backend, and the only code that touches plpy."""
