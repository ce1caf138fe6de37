"""Questions about every pair of items, answered one item at a time."""
