"""This package applies existing rules to baskets, to recommend, recount, test and explain."""
