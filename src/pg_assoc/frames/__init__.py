"""Columns in memory, from Python, NumPy or Arrow: their values as items, and results as Arrow."""
