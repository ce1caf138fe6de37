"""From rows to baskets of item codes, in memory or in parts."""
