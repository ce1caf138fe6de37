"""One offline HTML page to explore a table of rules."""
