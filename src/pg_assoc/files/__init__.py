"""Reads CSV and Parquet files as tables, and writes results to them."""
