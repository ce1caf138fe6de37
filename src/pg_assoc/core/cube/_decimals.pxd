from pg_assoc.core.runtime._memory cimport Buffer

cdef enum:
    FLAGS = 0
    SCALE = 1
    LIMBS = 2

cdef enum:
    PRESENT = 1
    PLUS_INFINITY = 2
    MINUS_INFINITY = 4
    NOT_A_NUMBER = 6
    PASSES_ALONE = 8

cdef bint reaches(const long long *number, const long long *bound, int width) noexcept nogil
cdef int write(long long *number, int width, int point, Buffer out) except -1 nogil
