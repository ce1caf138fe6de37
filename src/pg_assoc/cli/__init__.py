"""The pg-assoc command, which runs on the client."""
