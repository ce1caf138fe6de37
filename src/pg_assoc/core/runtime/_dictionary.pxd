cimport cython
from libc.string cimport memcpy
from pg_assoc.core.runtime._memory cimport Buffer, Meter

cdef struct Slot:
    unsigned long long word
    int code
    int tag

@cython.final
cdef class Dictionary:
    cdef Meter meter
    cdef Buffer slots, data, bounds
    cdef unsigned long long seed
    cdef int shift
    cdef readonly int size
    cdef int code(self, const unsigned char *key, long long length, int salt) except -1 nogil
    cdef int add(self, Slot *slot, Slot entry, const unsigned char *key,
                 long long length) except -1 nogil
    cdef int rehash(self) except -1 nogil

cdef inline unsigned long long scramble(unsigned long long word) noexcept nogil:
    word *= 0x9E3779B97F4A7C15ULL
    return (word ^ (word >> 32)) * 0xD6E8FEB86659FD93ULL

cdef inline unsigned long long fingerprint(
    const unsigned char *key, long long length, unsigned long long seed
) noexcept nogil:
    """Different for any two keys of one length up to 8 bytes, and a hash of longer ones."""
    cdef unsigned int head, tail
    cdef unsigned long long word
    if length > 8:
        while length > 8:
            memcpy(&word, key, 8)
            seed = scramble(seed ^ word)
            seed ^= seed >> 29
            key += 8
            length -= 8
        memcpy(&word, key + length - 8, 8)
        return scramble(seed ^ word) + length
    if length >= 4:
        memcpy(&head, key, 4)
        memcpy(&tail, key + length - 4, 4)
        return <unsigned long long> tail << 32 | head
    return key[0] | key[length >> 1] << 8 | key[length - 1] << 16 if length else 0
