"""This package turns rows into baskets of item codes, held in memory or stored in parts."""
