"""This package finds related items and substitutes, by counting pairs one item at a time."""
