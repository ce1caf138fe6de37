"""The partition method on Apache Spark. Needs the extra: pip install ".[spark]"

keys_and_items -> chunks (the input, read once) -> parts -> baskets -> driver -> data_frame
"""

from pg_assoc.spark.driver import assoc_rules

__all__ = ["assoc_rules"]
