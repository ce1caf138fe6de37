cdef extern from "native.h" nogil:
    const bint EXACT_BLOCKS
    const long long LARGE_BLOCK
    long long atomic_add(long long *place, long long amount)
    long long atomic_read(long long *place)
    long long coarse_ms()
    size_t this_thread()
    char *block_resize(char *old, long long old_size, long long size)
    void keep_one_heap()
    void trim_heap()
    unsigned long long zero_bits(const unsigned char *bytes)
    int best_vector_path()
    int and_count(int path, unsigned long long *out, const unsigned long long *a,
                  const unsigned long long *b, long long words)
    int lowest_bit "__builtin_ctzll"(unsigned long long bits)
    int bit_count "__builtin_popcountll"(unsigned long long bits)
    void prefetch(const void *address)
    ctypedef long long int128 "__int128"
