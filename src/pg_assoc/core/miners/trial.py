"""This module runs a quick trial to learn early whether a slow search will exceed a limit.

An algorithm that the caller names may need minutes to reach a limit that the fastest algorithm
reaches in seconds. So once the search has run for a while, a trial interrupts it to find out.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from pg_assoc.core.baskets.baskets import CodedBaskets, JoinParts, LocalBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime.budget import Budget

_PATIENCE_SECONDS = 2
_BYTES_PER_ROW = 96


def with_trial(
    algorithm: str,
    baskets: CodedBaskets,
    trial: Callable[[CodedBaskets, Budget], None],
    budget: Budget,
) -> AbstractContextManager[None]:
    """Return a context that calls `trial` once if a slow algorithm is still running after a wait.

    `trial` gets the baskets in one part, and a budget of its own. It ends the search if it raises a
    LimitExceeded that is marked as certain. Any other LimitExceeded is ignored. The trial is
    skipped if the baskets would take more than a third of the free memory.
    """

    def run() -> None:
        room = budget.free_memory // 3
        if _BYTES_PER_ROW * int(baskets.counts.sum()) > room:
            return
        try:
            with budget.lending(room) as lent:
                parts = [baskets.run(JoinParts(), lent)]
                whole = LocalBaskets([baskets.total], baskets.counts, parts, codes=baskets.codes)
                trial(whole, lent)
        except LimitExceeded as refusal:
            if refusal.is_certain:
                raise

    is_fast = algorithm in ("auto", "partition")
    return nullcontext() if is_fast else budget.after(_PATIENCE_SECONDS, run)
