"""Write one offline HTML page to explore a rules table."""

from pg_assoc.cli.report.command import add_arguments, run

__all__ = ["add_arguments", "run"]
