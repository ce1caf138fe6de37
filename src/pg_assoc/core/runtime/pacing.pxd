from pg_assoc.core.runtime._memory cimport Meter

cdef inline long long paced(Meter meter, long long steps) except -1 nogil:
    """Check for a cancel once enough steps have built up. Return the steps since the last check.

    A loop over baskets should count their entries as steps, because a few baskets may hold most of
    the input.
    """
    if steps < 1 << 16:
        return steps
    meter.tick()
    return 0
