"""This module runs the commands that each ask one question, such as `pg-assoc related`.

A command is named after a method of `Baskets`. Its flags come from the declaration of the SQL
function of that name.
"""

import argparse
from typing import Any

from pg_assoc.cli.mining import flags, inputs, outputs
from pg_assoc.cli.mining.excerpts import print_excerpt
from pg_assoc.core.errors import BadArgument
from pg_assoc.python import arguments
from pg_assoc.python.result import Result
from pg_assoc.report.wording import counted
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import declared

_THRESHOLDS = ("support", "min_count", "confidence", "min_expected", "min_value")


def add_arguments(parser: argparse.ArgumentParser, question: str) -> None:
    function = declared(f"assoc_{question}")
    inputs.add_input_flags(
        parser, with_taxonomy="taxonomy" in function.arguments, with_groups=question != "fit"
    )
    flags.add_option_flags(parser, function, f"assoc_{question}")
    outputs.add_output_flags(parser, of_rules=function.writes)
    inputs.add_limit_flags(parser)
    parser.set_defaults(question=question)


def run(args: argparse.Namespace) -> int:
    function = declared(f"assoc_{args.question}")
    options = flags.options_given(args, function)
    inputs.require_one_input(args)
    _require_flags(args, function)
    arguments.checked(function, options)  # A mistake is reported before the input is read.
    outputs.check_output(args, of_rules=function.writes)
    with inputs.opened(args, needs_a_database=bool(args.into)) as given:
        outputs.check_table(args, given)
        result: Result = getattr(given.baskets, args.question)(**options)
        said = outputs.written(result, args, given)
    if result and not said:
        said = print_excerpt(result, args.question, options, given.baskets._groups.names)
    if not result:
        said += _how_to_find_some(args, function, options)
    elif args.question == "families":
        said.append("Only the strongest are kept, and --k says how many.")
    elif args.question == "bundles" and options["min_value"] is None:
        said.append("Only the best are kept, and --top-k says how many.")
    print(f"{counted(len(result), result._noun)}.", *said)
    return 0


def _how_to_find_some(
    args: argparse.Namespace, function: Function, options: dict[str, Any]
) -> list[str]:
    """Return sentences that name the flags to change after an empty result."""
    said = []
    if "time_col" in function.arguments and args.customer_col is None:
        said.append("If --tid names an order, give the column of customers as --customer.")
    if set_at := [name for name in _THRESHOLDS if options.get(name)]:
        thresholds = " or ".join(f"{flags.flag(name)} ({options[name]:g})" for name in set_at)
        said.append(f"A lower {thresholds} may find some.")
    return said


def _require_flags(args: argparse.Namespace, function: Function) -> None:
    """Raise if a column or a threshold that the question needs has not been given."""
    if args.question == "fit" and args.group_cols:
        raise BadArgument("fit takes no --group-cols", "Fit each group's rows apart.")
    needs = f"pg-assoc {args.question} needs"
    if "time_col" in function.arguments and args.time_col is None:
        raise BadArgument(
            f"{needs} --time", "Name the column of times, and that of customers as --customer."
        )
    if "value_col" in function.arguments and args.value_col is None and args.price is None:
        raise BadArgument(
            f"{needs} --value or --price",
            "Name the column of what each row is worth, or in a file those of --price and"
            " --quantity.",
        )
    if "support" in function.arguments and args.support is None and args.min_count is None:
        raise BadArgument(
            f"{needs} --support or --min-count", "Start with --support 0.01, and then lower it."
        )
