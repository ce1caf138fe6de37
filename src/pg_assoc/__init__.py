"""Association-rule mining inside PostgreSQL."""
