"""Sequential rules: what follows some items, in whatever order those came."""
