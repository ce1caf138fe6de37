"""Tables with a column for each attribute, as items or as a cube."""
