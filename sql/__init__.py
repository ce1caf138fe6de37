"""The SQL that is written by hand. cli/script.py adds the functions that workflows/ declares."""
