"""The partition method on Apache Spark. Needs the extra: pip install ".[spark]"

columns -> chunks (the input, read once) -> parts (whole baskets) -> the core's rules -> result
"""

from pg_assoc.spark.rules import assoc_rules

__all__ = ["assoc_rules"]
