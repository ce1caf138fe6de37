"""This package reads CSV and Parquet files as tables, and writes results to such files."""
