"""The algorithms that find frequent itemsets. Each returns the same prefix tree."""
