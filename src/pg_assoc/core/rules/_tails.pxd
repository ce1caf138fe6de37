cdef double log_chance(long long a, long long b, long long c, long long d) noexcept nogil
cdef double log_tail(long long a, long long b, long long c, long long d) noexcept nogil
cpdef bint passes_fisher_test(
    long long a, long long x, long long y, long long n, double log_level
) noexcept nogil
cdef bint passes_sign_test(long long wins, long long losses, double log_level) noexcept nogil
