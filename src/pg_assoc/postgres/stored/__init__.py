"""Tables of rules and their summaries: writing them, and reading them back."""
