"""This package gathers the answers for the page of `analyze`, which `report/` then renders."""
