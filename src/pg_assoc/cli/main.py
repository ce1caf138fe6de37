"""Install, check and try out pg_assoc: association-rule mining inside PostgreSQL."""

import argparse
import sys
from collections.abc import Sequence

import psycopg

from pg_assoc.cli import check, install, migration, report, sandbox, uninstall
from pg_assoc.core.errors import AssocError
from pg_assoc.version import VERSION

# Each has a docstring, add_arguments(parser) and run(args).
_COMMANDS = (install, migration, check, uninstall, sandbox, report)


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        return int(args.run(args))
    except (AssocError, psycopg.Error, OSError) as error:
        print(f"pg-assoc: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pg-assoc", description=__doc__)
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], str(module.__doc__).splitlines()[0]
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
