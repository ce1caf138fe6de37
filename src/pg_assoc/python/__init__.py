"""What `import pg_assoc` offers."""
