"""Association-rule mining on any PostgreSQL or file, and the extension's installer."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from pg_assoc.core.errors import AssocError
from pg_assoc.version import VERSION

# These commands share one module. Each is named after a method of Baskets and a SQL function.
_QUESTIONS = {
    "itemsets": "Find the sets of items that are often bought together.",
    "families": "Find the groups of items that sell together, with no threshold.",
    "related": "List what is bought together with each item.",
    "substitutes": "Find the items that are bought instead of each other.",
    "sequences": "Find the common sequences of purchases over time.",
    "next": "Find what customers buy later, after certain items.",
    "bundles": "Find the sets of items that earn the most together.",
    "fit": "Fit a recommender, which needs no threshold.",
}
# Each command has a module with add_arguments(parser) and run(args). Only the called command's
# module is imported. The others are slow to load, and some need a database host's system calls.
_COMMANDS = {
    "analyze": "Write one offline HTML page of answers, with no threshold to choose.",
    "mine": "Find the rules of a file, a table or a query.",
    **_QUESTIONS,
    "report": "Write one offline HTML page to explore a rules table.",
    "sandbox": "Open psql on a private PostgreSQL with the extension and a sample shop.",
    "install": "Place the Python code on the database host, then create or upgrade the extension.",
    "migration": "Print the same objects as plain SQL, for Flyway, sqitch or psql -f.",
    "check": "Say what is installed, what is wrong and how to mend it.",
    "uninstall": "Remove the functions from a database. Result tables stay, and nothing cascades.",
}
_ON_A_UNIX_HOST = ("sandbox", "install", "migration", "check")


class _WithoutPandas:
    """This import hook makes pandas look absent, since Arrow would spend 0.4 s importing it."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("the command does not use pandas", name=name)


def command() -> int:
    """Run pg-assoc as a process of its own, with pandas blocked, and return the exit status."""
    sys.meta_path.insert(0, _WithoutPandas())
    if sys.platform == "win32":
        # Redirected output would be in a legacy code page, which lacks most products' letters.
        sys.stdout.reconfigure(encoding="utf-8")
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    return main()


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    called = argv[0] if argv else ""
    if sys.platform == "win32" and called in _ON_A_UNIX_HOST:
        print(f"pg-assoc: {called} runs only on Unix, such as Linux or WSL", file=sys.stderr)
        return 1
    args = _parser(called).parse_args(argv)
    try:
        return int(args.run(args))
    except BrokenPipeError:
        return 141
    except (AssocError, OSError, getattr(sys.modules.get("psycopg"), "Error", OSError)) as error:
        print(f"pg-assoc: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser(called: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pg-assoc", description=__doc__)
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == called and name in _QUESTIONS:
            from pg_assoc.cli import questions

            questions.add_arguments(command, name)
            command.set_defaults(run=questions.run)
        elif name == called:
            module = import_module(f"pg_assoc.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
