"""A forced algorithm may need minutes to meet a limit that the fastest one meets in seconds.

So once it has run for a while, a trial beside it finds out whether it is going to.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from pg_assoc.core.baskets.baskets import CodedBaskets, JoinParts, LocalBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime.budget import Budget

_PATIENCE_SECONDS, _BYTES_PER_ROW = 2, 96


def with_trial(
    algorithm: str,
    baskets: CodedBaskets,
    trial: Callable[[CodedBaskets, Budget], None],
    budget: Budget,
) -> AbstractContextManager[None]:
    """`trial` gets the baskets in one part, and its own budget. It may refuse for certain."""

    def run() -> None:
        room = budget.free_memory // 3
        if _BYTES_PER_ROW * int(baskets.counts.sum()) > room:
            return
        try:
            with budget.lending(room) as lent:
                parts = [baskets.run(JoinParts(), lent)]
                sizes, counts = [baskets.total], baskets.counts
                trial(LocalBaskets(sizes, counts, parts, codes=baskets.codes), lent)
        except LimitExceeded as refusal:
            if refusal.is_certain:
                raise

    is_fast = algorithm in ("auto", "partition")
    return nullcontext() if is_fast else budget.after(_PATIENCE_SECONDS, run)
