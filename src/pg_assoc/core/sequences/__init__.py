"""This package finds the patterns and rules that many sequences of events have in common."""
