"""The one source of the extension script and the plain migration: a function a file."""
