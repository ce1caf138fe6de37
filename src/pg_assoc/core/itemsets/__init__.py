"""This package holds what the miners share: the itemset tree, bitmaps and counting."""
