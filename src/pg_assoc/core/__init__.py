"""Arrays in, arrays out. Knows nothing of PostgreSQL or Spark."""
