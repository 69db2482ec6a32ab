/* Joins heads with tails, for the split search. contract.py says what a side and the bounds are. */
#pragma once

#include "cpu.h"

#define VECTOR 32

typedef struct {
    const int32_t *scores;
    const uint64_t *checks, *counters;
    const uint8_t *presses;
    size_t count;
} side;

typedef struct {
    int32_t threshold, lead, third_size, fourth_size;
    size_t third_width, fourth_width;
    int32_t third_best, fourth_best;
} bounds;

/* In how many bits two rows of whole vectors differ. On AArch64 the compiler turns this into NEON's byte counts. */
INLINE int32_t differ_plain(const uint8_t *one, const uint8_t *other, size_t width) {
    uint32_t count = 0;
    for (size_t at = 0; at < width; at += 8) {
        uint64_t a, b;
        memcpy(&a, one + at, 8);
        memcpy(&b, other + at, 8);
        count += count_bits(a ^ b);
    }
    return (int32_t)count;
}

INLINE int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }

#define TARGET
#define NAMED(name) name##_plain
#include "join_loop.h"

#ifdef HAVE_AVX2
#include "bits_avx2.h"

TARGET_AVX2 INLINE int32_t differ_avx2(const uint8_t *one, const uint8_t *other, size_t width) {
    const __m256i zero = _mm256_setzero_si256();
    __m256i total = zero;
    for (size_t at = 0; at < width;) {
        __m256i counts = zero; /* a byte holds the counts of 31 vectors */
        for (size_t stop = at + 31 * VECTOR < width ? at + 31 * VECTOR : width; at < stop; at += VECTOR) {
            __m256i a = _mm256_loadu_si256((const __m256i *)(one + at));
            __m256i b = _mm256_loadu_si256((const __m256i *)(other + at));
            counts = _mm256_add_epi8(counts, bits_in_bytes(_mm256_xor_si256(a, b)));
        }
        total = _mm256_add_epi64(total, _mm256_sad_epu8(counts, zero));
    }
    return sum_of_words(total);
}

#define TARGET TARGET_AVX2
#define NAMED(name) name##_avx2
#include "join_loop.h"
#else
#define join_avx2 join_plain
#endif

/* Writes the counters of the best joins that reach the threshold, raises it to their score, and returns how many there
 * are. `found` has room for every pair, and `scratch` for the index of every tail. */
static size_t join_sides(int isa, side heads, side tails, bounds *limits, uint64_t *found, uint32_t *scratch) {
    return (isa == AVX2 ? join_avx2 : join_plain)(heads, tails, limits, found, scratch);
}
