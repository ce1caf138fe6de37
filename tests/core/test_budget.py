import gc
import signal
import threading

import pytest

import core_calls
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.options import ALGORITHMS

BASKETS = [set(map(str, range(start, start + 12))) for start in range(6)] * 50


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_running_out_at_any_point_gives_back_every_byte(algorithm):
    outcomes = set()
    for allowed in (int(1.5**power) for power in range(15, 44)):
        budget = Budget(threads=2)
        baskets, _ = core_calls.prepare(BASKETS, {"support": 0.1}, budget)
        del baskets, _
        charged = budget.memory.used
        budget.memory.used, budget.memory.limit = 0, allowed
        try:
            outcomes.add(
                len(core_calls.rules(BASKETS, 0.1, 1, budget, algorithm=algorithm, max_rhs_size=1))
            )
        except LimitExceeded:
            outcomes.add("refused")
        gc.collect()
        assert budget.memory.used in (0, charged)
    assert len(outcomes) == 2
    assert "refused" in outcomes


def test_a_failed_poll_stops_every_thread():
    class Cancelled(Budget):
        def poll(self):
            assert threading.current_thread() is threading.main_thread()
            raise KeyboardInterrupt

    def spin(first, end):
        while True:
            budget.check()

    budget, threads = Cancelled(), threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        budget.share([spin, spin], range(2))
    assert threading.active_count() == threads


def test_other_threads_take_no_signals_and_their_failures_arrive():
    budget, helped = Budget(), threading.Event()

    def helper(first, end):
        helped.set()
        raise LookupError(signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, []))

    with pytest.raises(LookupError, match="True"):
        budget.share([lambda first, end: helped.wait(), helper], range(2))
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
