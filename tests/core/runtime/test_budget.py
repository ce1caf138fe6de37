import gc
import signal
import threading

import pytest

import core_calls
from fixtures.needs import unix_only
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.arrays import Coder
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.functions.assoc_mine import find_rules
from pg_assoc.workflows.options import ALGORITHMS
from testbed import brute_force

BASKETS = [set(map(str, range(start, start + 7))) for start in range(6)] * 10


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_running_out_at_any_point_gives_back_every_byte(algorithm):
    outcomes, budget = set(), Budget(threads=2)
    options = {"support": 0.1, "confidence": 1, "algorithm": algorithm}
    baskets, question = core_calls.prepare(BASKETS, options, budget)
    held = budget.memory.used
    gc.freeze()  # So that each collection looks only at what is new.
    for allowed in (int(1.5**power) for power in range(10, 40)):
        try:
            with budget.allowing(allowed):
                outcomes.add(len(find_rules(baskets, question, budget)))
        except LimitExceeded:
            outcomes.add("refused")
        gc.collect()
        assert budget.memory.used == held
    gc.unfreeze()
    assert outcomes == {"refused", len(brute_force.rules(BASKETS, 0.1, 1))}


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


@unix_only
def test_other_threads_take_no_signals_and_their_failures_arrive():
    budget, helped = Budget(), threading.Event()

    def helper(first, end):
        helped.set()
        raise LookupError(signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, []))

    with pytest.raises(LookupError, match="True"):
        budget.share([lambda first, end: helped.wait(), helper], range(2))
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_arrays_that_die_in_a_cycle_give_their_memory_back():
    budget = Budget()
    quota = budget.memory = Quota(2**20, MemoryError)
    cycle = [Coder(budget)]
    cycle.append(cycle)
    del budget, cycle
    assert quota.used > 0
    gc.collect()
    assert quota.used == 0
