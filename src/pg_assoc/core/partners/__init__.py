"""This package finds related items, substitutes and families, by counting pairs item by item."""
