"""This package computes iceberg cubes, which hold only the cells that reach a threshold."""
