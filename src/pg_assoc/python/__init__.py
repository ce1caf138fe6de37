"""This folder implements the functions and classes that the top-level package exports."""
