"""This package reads a relation as baskets: it scans the rows, and codes and labels the values."""
