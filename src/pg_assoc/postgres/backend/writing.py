"""This module runs assoc_rules or assoc_fit inside a backend, and writes the rules in bulk."""

from collections.abc import Iterable, Iterator

import numpy as np

from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.backend import rows
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.stored.writer import RulesWriter
from pg_assoc.postgres.types import TEXT, Type
from pg_assoc.workflows.functions import assoc_rules
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Batch, Column, TextLists, Texts, few_rows, total_time
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options


def run(options: Options, is_fitted: bool, session: Backend) -> Iterable[Batch]:
    """Mine or fit the rules, write them and their summary, and return the one row of the result."""
    source, budget = RelationSource(options, session), session.budget
    writer = RulesWriter(
        schema=options["output_schema"],
        table=options["output_table"],
        groups=source.groups,
        inputs=source.oids,
        has_taxonomy="taxonomy" in source.sides,
        session=session,
        is_fitted=is_fitted,
    )
    find = assoc_rules.mine
    if is_fitted:
        from pg_assoc.workflows.functions import assoc_fit

        find = assoc_fit.fit
    rules = find(source, options, Record(arguments=source.resolved), budget)

    def insert(table: str, is_new: bool, has_categories: bool) -> int:
        return rows.insert(_columns(rules, has_categories, budget), table, is_new, session)

    with budget.step("writing"):
        budget.poll()
        customer_type = source.customer.type if source.customer else Type(TEXT)
        writer.write(rules, source.item_type, customer_type, insert)
    row = writer.schema, writer.name, len(rules), total_time(budget)
    return few_rows([*assoc_rules.FUNCTION.columns], [row])


def _columns(rules: RuleSet, has_categories: bool, budget: Budget) -> Iterator[list[Column]]:
    """Yield the rules in batches, each as a list of the rules table's columns.

    Any group columns come first, then the rules' own columns, and then the categories if
    `has_categories` is set.
    """
    if has_categories:
        is_category = rules.labels.are_among(rules.record.categories or (), budget)
    for group_of_rule, batch in rules.batches():
        columns: list[Column] = []
        if any(rules.group_values):
            numbers, places = np.unique(group_of_rule, return_inverse=True)
            for values in zip(*(rules.group_values[n] for n in numbers.tolist()), strict=True):
                strings, indexes = Texts.of(*values)
                columns.append(Texts(strings, indexes[places]))
        columns += batch.values()
        if has_categories:
            pre, post = (
                each.lists.only(is_category) for each in columns if type(each) is TextLists
            )
            columns.append(TextLists(rules.labels, pre.merged(post)))
        yield columns
