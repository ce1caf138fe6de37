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


@cython.final
cdef class PendingCodes:
    cdef Dictionary dictionary
    cdef readonly object codes
    cdef object values
    cdef const unsigned char *data
    cdef const long long[::1] bounds
    cdef int[::1] out
    cdef int gap, first_code
    cdef long long done
    cdef int work(self) except -1 nogil

cdef inline unsigned long long scramble(unsigned long long word) noexcept nogil:
    word *= 0x9E3779B97F4A7C15ULL
    return (word ^ (word >> 32)) * 0xD6E8FEB86659FD93ULL

cdef inline unsigned long long fingerprint(
    const unsigned char *key, long long length, unsigned long long seed
) noexcept nogil:
    """Return a 64-bit fingerprint of a key.

    Different keys of the same length, up to 8 bytes, never share a fingerprint. A longer key gets
    a hash.
    """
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

cdef inline Slot entry_of(
    Dictionary keys, const unsigned char *key, long long length, int salt
) noexcept nogil:
    """Return a key's hash table entry, with no code yet. Its tag packs the salt and the length."""
    return Slot(fingerprint(key, length, keys.seed), -1, salt << 4 | min(length, 9))

cdef inline Slot *home_of(Dictionary keys, Slot entry) noexcept nogil:
    """Return the slot of the hash table at which the search for an entry starts."""
    cdef unsigned long long mixed = (entry.word ^ keys.seed) + entry.tag * (keys.seed | 1)
    return <Slot *> keys.slots.block.data + (scramble(mixed) >> keys.shift)

cdef inline int likely_code(Dictionary keys, Slot entry) noexcept nogil:
    """Return the code of the first key that has the entry's fingerprint, or -1 if none has."""
    cdef Slot *slots = <Slot *> keys.slots.block.data
    cdef long long place = home_of(keys, entry) - slots
    while slots[place].code >= 0 and slots[place].word != entry.word:
        place = (place + 1) & (keys.slots.size // sizeof(Slot) - 1)
    return slots[place].code
