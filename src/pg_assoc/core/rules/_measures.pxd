# These are the formulas for the measures of a rule X -> Y. Out of `total` baskets, `both` hold
# X and Y, `pre` hold X, and `post` hold Y.
# Each measure is one division, so it rounds as it does in SQL. 0/0 is NaN.

cdef inline double support_of(double both, double total) noexcept nogil:
    return both / total

cdef inline double confidence_of(double both, double pre) noexcept nogil:
    return both / pre

cdef inline double lift_of(double both, double pre, double post, double total) noexcept nogil:
    return both * total / (pre * post)

cdef inline double conviction_of(double both, double pre, double post, double total) noexcept nogil:
    """Return a rule's conviction.

    Conviction is infinite for a rule that never fails, but 0 if the right side is in every basket.
    """
    if pre and post == total:
        return 0
    return (total - post) * pre / (total * (pre - both))

cdef inline long long excess_of(
    long long both, long long pre, long long post, long long total
) noexcept nogil:
    """Return a rule's leverage times the square of `total`. That product is a whole number."""
    return both * total - pre * post
