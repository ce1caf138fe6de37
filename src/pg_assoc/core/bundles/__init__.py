"""The sets of items that earn the most."""
