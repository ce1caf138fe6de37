"""`pg-assoc analyze` writes one offline page with each analysis that the input's columns allow."""

import argparse
from pathlib import Path

from pg_assoc.cli.mining import flags, inputs, outputs
from pg_assoc.core.errors import BadArgument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input_flags(parser, with_groups=False)
    add = parser.add_argument_group("the page").add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write")
    add("--title", help="the heading (default: one with the input's name)")
    add(
        "--exclude-items",
        type=flags.split_list,
        action="extend",
        metavar="A,B",
        help="leave these items out of every answer, such as postage",
    )
    inputs.add_limit_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.group_cols:
        raise BadArgument("analyze takes no --group-cols", "Make a page from each group's rows.")
    outputs.require_a_new_file(args, [".html"])
    with inputs.opened(args) as given:
        said = given.baskets.analyze(
            args.output, title=args.title, exclude_items=args.exclude_items
        )
    print(f"Wrote {args.output}. {said}")
    return 0
