"""From baskets to the frequent itemsets: a file for each algorithm, over one tree."""
