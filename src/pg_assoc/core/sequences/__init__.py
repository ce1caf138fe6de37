"""Sequences of events, and the patterns that many of them hold."""
