cimport cython

@cython.final
cdef class Chance:
    cdef const int[:, ::1] counts
    cdef const double[::1] sizes
    cdef int first_item
    cpdef double expected(self, int item, int other) noexcept nogil
    cdef double surprise(self, int item, int other, int count, int customers) noexcept nogil

cdef inline int customers_in(const int *cell, Py_ssize_t width) noexcept nogil:
    """Return the customers behind a cell of PairRows. If they are not counted, each basket is one."""
    return cell[2] if width > 2 else cell[1]
