"""From a relation to baskets: scanning, equality, labels and codes."""
