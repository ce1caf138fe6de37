cdef double kth_largest(const double *keys, long long length, long long k,
                        double *heap) noexcept nogil
