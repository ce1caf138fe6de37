"""This package reads Python, NumPy and Arrow columns as baskets, and returns Arrow results."""
