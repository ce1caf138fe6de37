"""This module builds the help text that assoc_rules() and assoc_rules('usage') return."""

from pg_assoc.core.errors import BadArgument
from pg_assoc.workflows.functions import declared
from pg_assoc.workflows.options import OPTIONS

_SUMMARY = """\
assoc_rules finds association rules in a table of (transaction id, item) rows.

    SELECT * FROM assoc_rules(0.01, 0.5, 'order_id', 'product', 'sales', NULL);
    SELECT * FROM assoc_rules ORDER BY lift DESC LIMIT 10;
"""
_RESULT = """\
It returns (output_schema, output_table, total_rules, total_time), and writes a table of
(ruleid, pre, post, count, support, confidence, lift, conviction).

Settings: pg_assoc.memory_limit, pg_assoc.max_rules, pg_assoc.threads.
"""


def help_text(message: str | None) -> str:
    if not message:
        return f"{_SUMMARY}\nFor every argument: SELECT assoc_rules('usage');\n"
    if message.lower() not in ("usage", "help", "?"):
        raise BadArgument(f'no help on "{message}"', "Use assoc_rules('usage').")
    signature = declared("assoc_rules")
    required = "\n".join(_line(name, with_default=False) for name in signature.positional)
    optional = "\n".join(_line(name, with_default=True) for name in signature.optional)
    return f"{_SUMMARY}\nArguments:\n{required}\n\nOptional:\n{optional}\n\n{_RESULT}"


def _line(name: str, with_default: bool) -> str:
    option = OPTIONS[name]
    shown = with_default and option.default is not None
    default = f" (default {str(option.default).lower()})" if shown else ""
    return f"    {name:<17}{declared('assoc_rules').sql_type(name):<8}{option.help}{default}"
