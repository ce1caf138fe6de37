"""This package holds what the commands that read baskets share: flags, input and output."""
