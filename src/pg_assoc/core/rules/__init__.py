"""This package turns frequent itemsets into association rules."""
