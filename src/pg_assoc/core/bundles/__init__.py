"""This package finds bundles, which are the itemsets with the highest total value."""
