"""`pg-assoc mine` finds the association rules in a file, a table or a query."""

import argparse
import sys
from typing import Any

from pg_assoc.cli.mining import flags, inputs, outputs
from pg_assoc.cli.mining.tables import ROWS_PRINTED, print_table
from pg_assoc.python import arguments
from pg_assoc.python.rules import Rules
from pg_assoc.report.wording import counted
from pg_assoc.workflows.functions import assoc_mine

_WITH_NO_THRESHOLD = {"top_k": 50, "max_itemset_size": 4, "max_rhs_size": 1}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input_flags(parser)
    flags.add_option_flags(parser, assoc_mine.FUNCTION, "assoc_rules")
    outputs.add_output_flags(parser, of_rules=True)
    inputs.add_limit_flags(parser)


def run(args: argparse.Namespace) -> int:
    inputs.require_one_input(args)
    outputs.check_output(args, of_rules=True)
    options = _search_options(args)
    with inputs.opened(args, needs_a_database=bool(args.into)) as given:
        options["item_values"] = inputs.item_values(args, given.limits)
        outputs.check_table(args, given)
        rules = given.baskets.rules(**options)
        said = outputs.written(rules, args, given, options["order_by"])
    if rules and not said:
        said.append(_printed(rules, options))
    total = rules._rule_set.record.total_baskets or 0
    print(f"{counted(len(rules), 'rule')} in {counted(total, 'basket')}.", *said)
    return 0


def _search_options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the search options from the command line, with defaults if no threshold is given.

    The options are checked here, so that a mistake is reported before the input is read.
    """
    options = flags.options_given(args, assoc_mine.FUNCTION)
    is_open = all(options[name] is None for name in ("support", "min_count", "top_k"))
    if is_open:
        options |= {
            name: value for name, value in _WITH_NO_THRESHOLD.items() if options[name] is None
        }
    unread: dict[str, Any] = {"item_values": []} if options["item_values"] else {}
    options["order_by"] = arguments.checked(assoc_mine.FUNCTION, options | unread)["order_by"]
    if is_open:
        print(
            f"With no --support, --min-count or --top-k: the {options['top_k']} best rules by"
            f" {options['order_by']}, of at most {options['max_itemset_size']} items with"
            f" {options['max_rhs_size']} on the right, at confidence {options['confidence']:g}.",
            file=sys.stderr,
        )
    return options


def _printed(rules: Rules, options: dict[str, Any]) -> str:
    """Print the best rules, and return a sentence that says which rules those are."""
    most = max(options["top_k"] or 0, ROWS_PRINTED)
    best = rules
    # Rules that top_k kept are already in order, so they are ranked only if there are too many.
    if not options["top_k"] or len(rules) > most:
        best = rules.best(most, options["order_by"])[:most]
        best = best[best._rule_set.group_of_rule.argsort(kind="stable")]
    print_table(best, rules._groups.names)
    if len(best) == len(rules):
        return f"They are in order of {options['order_by']}."
    return f"These are the best {len(best)} by {options['order_by']}; -o or --into keeps them all."
