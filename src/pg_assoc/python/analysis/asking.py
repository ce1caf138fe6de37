"""This module puts the questions of `analyze` to some baskets, with items named by their labels."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

from pg_assoc.core.errors import LimitExceeded
from pg_assoc.python.base_baskets import Asked, BaseBaskets, Workflow, is_of_sequences
from pg_assoc.python.limits import PythonBudget
from pg_assoc.python.result import Result
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.kept import KeptSource
from pg_assoc.workflows.source import Source

Outcome = TypeVar("Outcome")


class Asker:
    """An asker runs the workflows of `analyze` on baskets that have no display names or taxonomy.

    It adds the `excluded` items to exclude_items for every function that takes that option.
    """

    def __init__(self, baskets: BaseBaskets, excluded: Sequence[str]) -> None:
        self._baskets, self.excluded = baskets, excluded

    def result(self, function: Function, run: Workflow, **options: Any) -> Result:
        """Return the rows that a function gives with these options."""
        with self._asking(function, options) as asked:
            return self._baskets._answer(asked, run)

    def outcome(
        self, function: Function, work: Callable[[Source, Asked], Outcome], **options: Any
    ) -> Outcome:
        """Check a function's options, and return the result of calling `work` on the baskets.

        `work` receives the baskets as a source, and the checked call with its options and budget.
        """
        with self._asking(function, options) as asked:
            baskets, budget = self._baskets, asked.budget
            kept = baskets._by_customer(budget) if is_of_sequences(function) else baskets._kept
            return work(KeptSource(kept, asked.options, budget), asked)

    @contextmanager
    def _asking(self, function: Function, options: dict[str, Any]) -> Iterator[Asked]:
        if "exclude_items" in function.arguments:
            options["exclude_items"] = [*self.excluded, *options.get("exclude_items", ())] or None
        asked = self._baskets._asked(function, options)
        record = replace(asked.record, has_integer_items=False)
        try:
            yield asked._replace(record=record, budget=_QuietBudget(asked))
        except LimitExceeded as refusal:
            limits = " or ".join(map(asked.budget.option, ("memory_limit", "max_rules")))
            refusal.hint = f"Raise {limits}, or analyze fewer rows."
            raise


class _QuietBudget(PythonBudget):
    """This budget logs a workflow's notices instead of issuing them as warnings.

    The notices speak of thresholds that `analyze` chose, and that the caller did not give. The page
    of `analyze` itself says where nothing was found.
    """

    def __init__(self, asked: Asked) -> None:
        self._callers = asked.budget
        super().__init__(asked.limits)

    def option(self, name: str) -> str:
        return self._callers.option(name)

    def tell(self, message: str) -> None:
        self.log(message)
