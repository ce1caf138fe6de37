"""Runs a function's workflow on the relations that its arguments name."""

from collections.abc import Callable, Iterable
from importlib import import_module

from pg_assoc.api.results import Batch
from pg_assoc.api.source import Options
from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import names
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.session import Session

# A function that needs more than baskets has a `run(options, session)` in one of these modules.
# Each is imported only when it is called, since every connection pays for each import.
_NEEDING_MORE = {
    "assoc_rules": "backend.writing",
    "assoc_explain": "stored.recorded_call",
    "assoc_recommend": "stored.one_basket",
    "assoc_iceberg": "wide.dimensions",
    "assoc_prepare": "stored.prepared_table",
}
# These make their rows in SQL. The module has a `query(options, session, raising)` that writes it.
MADE_IN_SQL = {"assoc_items": "wide.items", "assoc_one_hot": "wide.one_hot"}


def query_of(
    name: str, options: Options, session: Session, raising: Callable[[AssocError], str]
) -> str:
    query: str = import_module(f"pg_assoc.postgres.{MADE_IN_SQL[name]}").query(
        options, session, raising
    )
    # This locks what the query reads, before that takes its snapshot.
    session.close(*session.open([query], is_read_only=options["input_query"] is not None))
    names.require_seen_whole(session)
    return query


def run(name: str, options: Options, session: Session) -> Iterable[Batch]:
    if name in _NEEDING_MORE:
        return _run_of(f"postgres.{_NEEDING_MORE[name]}")(options, session)
    workflow = _run_of(f"api.{name}")
    if "rules_table" not in options:
        return workflow(RelationSource(options, session), options, session.budget)
    from pg_assoc.postgres.stored.rules_reader import rules_and_source

    is_tested = name in ("assoc_evaluate", "assoc_backtest")
    rules, source = rules_and_source(options, "k" in options, is_tested, session)
    return workflow(rules, source, options, session.budget)


def _run_of(module: str) -> Callable[..., Iterable[Batch]]:
    found: Callable[..., Iterable[Batch]] = import_module(f"pg_assoc.{module}").run
    return found
