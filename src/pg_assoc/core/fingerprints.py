"""Fingerprints of baskets and of rules, which depend on neither row order nor item codes."""

from collections.abc import Iterable

from pg_assoc.core.arrays import Strings
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.budget import Budget
from pg_assoc.core.kernels import fingerprints
from pg_assoc.core.rules import Rules


def spelled(total: int) -> str:
    return f"{total % 2**64:016x}"


class Fingerprinter:
    """Takes in an input one group after another, and then the rules that were found in it.

    A summary of format 1 knows of no empty basket, so `skips_empty` leaves those out.
    """

    def __init__(
        self,
        labels: Strings,
        item_values: Iterable[tuple[str, str | None]],
        budget: Budget,
        skips_empty: bool = False,
    ) -> None:
        self._budget, self._items = budget, fingerprints.of_strings(labels, budget)
        values = Strings.of(f"{item}={value}" for item, value in budget.each(item_values))
        self._total: int = fingerprints.of_all(fingerprints.of_strings(values, budget), 0, budget)
        self._skips_empty, self._groups, self.baskets = skips_empty, 0, 0

    def add_group(self, baskets: Baskets) -> None:
        self._groups += not self._skips_empty or bool(baskets.counts.any())
        items = self._items if baskets.codes is None else self._items[baskets.codes]
        for part in baskets.parts:
            each = fingerprints.of_sets(part, items, self._budget)
            if self._skips_empty:
                each = each[part.lengths > 0]
            self.baskets += len(each)
            self._total += fingerprints.of_all(each, self._groups, self._budget)
            del part, each  # Before the next part is read.

    def of_input(self) -> str:
        return spelled(self._total)

    def of_rules(self, results: Iterable[Rules]) -> str:
        total, ruleid = 0, 1
        for rules in self._budget.each(results):
            by_rank = self._items[rules.code_of]
            total += fingerprints.of_mined_rules(rules, by_rank, ruleid, self._budget)
            ruleid += len(rules)
        return spelled(total)
