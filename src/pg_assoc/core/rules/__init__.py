"""From itemsets to rules."""
