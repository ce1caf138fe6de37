from pg_assoc.core.runtime._memory cimport Meter, Stack
from pg_assoc.core.runtime.native cimport lowest_bit

cdef class Sorter:
    cdef Meter meter
    cdef Stack stack
    cdef bint before(self, int a, int b) noexcept nogil
    cdef int sort(self, int *values, long long length) except -1 nogil

# A NumberSet is a set of small integers that is drained in rising order, which sorts them without
# comparisons. It has one bit for each number, and one summary bit for each 64-bit word of those.
cdef struct NumberSet:
    unsigned long long *bits
    unsigned long long *summary
    int summary_words

cdef int open_set(NumberSet *numbers, int below, Stack stack) except -1 nogil

cdef inline void add_number(NumberSet *numbers, int number) noexcept nogil:
    numbers.bits[number >> 6] |= 1ULL << (number & 63)
    numbers.summary[number >> 12] |= 1ULL << ((number >> 6) & 63)

cdef inline int drain(NumberSet *numbers, int *out) noexcept nogil:
    """Move the set's numbers to `out` in rising order, and return how many there were."""
    cdef int length = 0, group, word
    cdef unsigned long long words, bits
    for group in range(numbers.summary_words):
        words = numbers.summary[group]
        numbers.summary[group] = 0
        while words:
            word = group * 64 + lowest_bit(words)
            words &= words - 1
            bits = numbers.bits[word]
            numbers.bits[word] = 0
            while bits:
                out[length] = word * 64 + lowest_bit(bits)
                length += 1
                bits &= bits - 1
    return length
