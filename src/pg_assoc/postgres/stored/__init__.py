"""This package writes and reads rules tables and their summaries, and writes prepared baskets."""
