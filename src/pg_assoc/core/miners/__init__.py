"""This package holds the algorithms that find frequent itemsets. Each returns the same tree."""
