/* What Python cannot say: vector instructions, atomics, pages and a cheap clock. */
#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef unsigned long long word;

#define atomic_add(place, amount) __atomic_add_fetch(place, amount, __ATOMIC_RELAXED)
#define atomic_read(place) __atomic_load_n(place, __ATOMIC_RELAXED)

/* Without the empty statement, GCC drops a function that does nothing but prefetch. */
static inline void prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

#ifdef _WIN32
/* windows.h would define hundreds of macros, some with the names of our variables. */
__declspec(dllimport) unsigned long long GetTickCount64(void);
__declspec(dllimport) unsigned long GetCurrentThreadId(void);
#define coarse_ms() ((long long)GetTickCount64())
#define this_thread() ((size_t)GetCurrentThreadId())
#else
#include <pthread.h>
#define this_thread() ((size_t)pthread_self())

static inline long long coarse_ms(void) {
    struct timespec now;
#ifdef CLOCK_MONOTONIC_COARSE
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
#else
    clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}
#endif

/* Large blocks bypass malloc: they grow without a copy and go back to the system when freed.
 * Checked builds give every block its exact size, so that a stray write is seen. */
#ifdef PG_ASSOC_CHECKED
#define EXACT_BLOCKS 1
#else
#define EXACT_BLOCKS 0
#endif
#define LARGE_BLOCK (1LL << 20)

static inline char *block_resize(char *old, long long old_size, long long size) {
#if defined(__linux__) && !EXACT_BLOCKS
    if (size >= LARGE_BLOCK || old_size >= LARGE_BLOCK) {
        char *fresh = NULL;
        if (size >= LARGE_BLOCK && old_size >= LARGE_BLOCK) {
            fresh = mremap(old, old_size, size, MREMAP_MAYMOVE);
            return fresh == MAP_FAILED ? NULL : fresh;
        }
        if (size >= LARGE_BLOCK) {
            fresh = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (fresh == MAP_FAILED) return NULL;
            madvise(fresh, size, MADV_HUGEPAGE);
        } else if (size && !(fresh = malloc(size)))
            return NULL;
        if (old && fresh) memcpy(fresh, old, size < old_size ? size : old_size);
        if (old_size >= LARGE_BLOCK) munmap(old, old_size);
        else free(old);
        return fresh;
    }
#endif
    if (size) return realloc(old, size);
    free(old);
    return NULL;
}

static inline void keep_one_heap(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

static inline void trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* A bit for each zero among 64 bytes. */
static inline word zero_bits(const unsigned char *bytes) {
    word bits = 0;
#ifdef __x86_64__
    for (int i = 0; i < 64; i += 16) {
        __m128i are_zero = _mm_cmpeq_epi8(_mm_loadu_si128((void *)(bytes + i)), _mm_setzero_si128());
        bits |= (word)_mm_movemask_epi8(are_zero) << i;
    }
#else
    for (int i = 0; i < 64; i++) bits |= (word)!bytes[i] << i;
#endif
    return bits;
}

/* out = a AND b; returns the number of bits set. `path` is at most best_vector_path(). */
static inline int and_count_portable(word *out, const word *a, const word *b, long long words) {
    int count = 0;
    for (long long i = 0; i < words; i++) count += __builtin_popcountll(out[i] = a[i] & b[i]);
    return count;
}

#ifdef __x86_64__
__attribute__((target("avx2,popcnt"))) static inline int
and_count_avx2(word *out, const word *a, const word *b, long long words) {
    const __m256i nibble = _mm256_set1_epi8(15), zero = _mm256_setzero_si256();
    const __m256i bits_in = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i sums = zero;
    long long i = 0;
    for (; i + 4 <= words; i += 4) {
        __m256i both = _mm256_loadu_si256((void *)(a + i)) & _mm256_loadu_si256((void *)(b + i));
        _mm256_storeu_si256((void *)(out + i), both);
        __m256i low = _mm256_shuffle_epi8(bits_in, both & nibble);
        __m256i high = _mm256_shuffle_epi8(bits_in, _mm256_srli_epi16(both, 4) & nibble);
        sums += _mm256_sad_epu8(_mm256_add_epi8(low, high), zero);
    }
    int count = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < words; i++) count += __builtin_popcountll(out[i] = a[i] & b[i]);
    return count;
}

__attribute__((target("avx512f,avx512vpopcntdq"))) static inline int
and_count_avx512(word *out, const word *a, const word *b, long long words) {
    __m512i sums = _mm512_setzero_si512();
    long long i = 0;
    for (; i + 8 <= words; i += 8) {
        __m512i both = _mm512_loadu_si512(a + i) & _mm512_loadu_si512(b + i);
        _mm512_storeu_si512(out + i, both);
        sums += _mm512_popcnt_epi64(both);
    }
    int count = _mm512_reduce_add_epi64(sums);
    for (; i < words; i++) count += __builtin_popcountll(out[i] = a[i] & b[i]);
    return count;
}

static inline int best_vector_path(void) {
    return __builtin_cpu_supports("avx512vpopcntdq") ? 2 : !!__builtin_cpu_supports("avx2");
}

static inline int and_count(int path, word *out, const word *a, const word *b, long long words) {
    return path == 2   ? and_count_avx512(out, a, b, words)
           : path == 1 ? and_count_avx2(out, a, b, words)
                       : and_count_portable(out, a, b, words);
}
#else
#define best_vector_path() 0
#define and_count(path, out, a, b, words) and_count_portable(out, a, b, words)
#endif
