"""Rules that exist already, put to baskets: offers, recounts, significance and reasons."""
