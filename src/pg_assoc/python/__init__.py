"""pg_assoc.mine: the core, on two columns in memory."""
