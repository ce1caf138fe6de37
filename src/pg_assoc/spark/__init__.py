"""This package mines association rules on Apache Spark, by the partition method.

Install it with `pip install ".[spark]"`.

The data goes through the modules in this order:
keys_and_items -> chunks (the input, read once) -> parts -> baskets -> driver -> data_frame
"""

from pg_assoc.spark.driver import assoc_rules

__all__ = ["assoc_rules"]
