"""This module runs the workflow of an SQL function on the relations that its arguments name.

Each branch imports the modules that only it needs, because every connection pays for each import.
"""

from collections.abc import Callable, Iterable

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import names
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.workflows.functions import module_of
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.source import Options


def query_of(
    name: str, options: Options, session: Backend, raising: Callable[[AssocError], str]
) -> str:
    """Return the query that produces the rows of one of the functions in MADE_IN_SQL.

    `raising` turns an error into an SQL expression that raises that error.
    """
    from pg_assoc.postgres.wide import items, one_hot

    query = (items if name == "assoc_items" else one_hot).query(options, session, raising)
    # Opening the query once locks all that it reads, before its real run takes a snapshot.
    session.close(*session.open([query], is_read_only=options["input_query"] is not None))
    names.require_seen_whole(session)
    return str(query)


def run(name: str, options: Options, session: Backend) -> Iterable[Batch]:
    """Run the SQL function called `name`, and return the batches of its result."""
    match name:
        case "assoc_rules" | "assoc_fit":
            from pg_assoc.postgres.backend import writing

            return writing.run(options, name == "assoc_fit", session)
        case "assoc_explain":
            from pg_assoc.postgres.stored import recorded_call

            return recorded_call.run(options, session)
        case "assoc_recommend":
            from pg_assoc.postgres.stored import one_basket

            return one_basket.run(options, session)
        case "assoc_iceberg":
            from pg_assoc.postgres.wide import dimensions

            return dimensions.run(options, session)
        case "assoc_prepare":
            from pg_assoc.postgres.stored import prepared_table

            return prepared_table.run(options, session)
    workflow: Callable[..., Iterable[Batch]] = module_of(name).run
    if "rules_table" not in options:
        return workflow(RelationSource(options, session), options, session.budget)
    from pg_assoc.postgres.stored.rules_reader import rules_and_source

    rules, source = rules_and_source(
        options,
        is_ranked="k" in options,
        is_tested=name in ("assoc_evaluate", "assoc_backtest"),
        session=session,
    )
    return workflow(rules, source, options, session.budget)
