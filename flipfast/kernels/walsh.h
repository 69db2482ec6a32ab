/* The first peak of a sparse function's Walsh-Hadamard transform:
 *
 *     score(counter) = sum over the terms of weight * (-1)^popcount(signature & counter)
 *
 * The counter's bits are  | block ... | row: 10 | lane: 4 |.  A block's bits only change the signs of the terms, the
 * lanes' come from a table, and the rows' are butterflies between whole rows: plain loops that a compiler vectorises.
 */
#ifndef FLIPFAST_WALSH_H
#define FLIPFAST_WALSH_H

#include "cpu.h"

#define LANES 16
#define BLOCK_BITS 14
#define BLOCK (1 << BLOCK_BITS)

typedef struct {
    const uint64_t *signatures;
    const int32_t *weights;
    size_t count;
} terms;

typedef struct {
    int32_t score;
    uint64_t counter;
} peak;

#define SCORE int16_t
#define NAMED(name) name##_narrow
#include "walsh_block.h"

#define SCORE int32_t
#define NAMED(name) name##_wide
#include "walsh_block.h"

/* 16-bit scores fill a vector twice over, and serve while no sum can overflow them. */
INLINE peak peak_plain(terms of, uint64_t first, uint64_t stop, void *scores) {
    int64_t total = 0;
    for (size_t t = 0; t < of.count; t++) total += of.weights[t] < 0 ? -of.weights[t] : of.weights[t];
    return total <= INT16_MAX ? peak_narrow(of, first, stop, scores) : peak_wide(of, first, stop, scores);
}

TARGET_AVX2 static peak peak_avx2(terms of, uint64_t first, uint64_t stop, void *scores) {
    return peak_plain(of, first, stop, scores);
}

/* Searches blocks `first` to `stop` - 1. `scratch` has PEAK_SCRATCH bytes. */
#define PEAK_SCRATCH (BLOCK * sizeof(int32_t) + 64)
static peak find_peak(int isa, terms of, uint64_t first, uint64_t stop, char *scratch) {
    void *scores = scratch + -(uintptr_t)scratch % 64;
    return isa == AVX2 ? peak_avx2(of, first, stop, scores) : peak_plain(of, first, stop, scores);
}

#endif
