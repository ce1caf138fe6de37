from pg_assoc.core.runtime._memory cimport Meter

cdef inline long long paced(Meter meter, long long steps) except -1 nogil:
    """Poll after enough steps, and return those that were taken since the last poll.

    A loop over baskets counts their entries, since a few baskets may hold most of the input.
    """
    if steps < 1 << 16:
        return steps
    meter.tick()
    return 0
