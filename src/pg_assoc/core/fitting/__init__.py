"""This folder fits a recommender: rules with weights, which are added up to score an item."""
