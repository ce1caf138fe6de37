"""This package renders a table of rules as one HTML page that can be explored offline."""
