"""This package holds the public Python interface that `import pg_assoc` offers."""
