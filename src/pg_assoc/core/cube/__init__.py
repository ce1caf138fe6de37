"""Iceberg cubes."""
