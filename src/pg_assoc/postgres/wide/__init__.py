"""This package turns tables with a column for each attribute into items, or into a cube."""
