/* The high points of a sparse function's Walsh-Hadamard transform:
 *
 *     score(counter) = sum over the terms of weight * (-1)^popcount(signature & counter)
 *
 * The counter's bits are  | block ... | row: 10 | lane: 4 |.  A block's bits only change the signs of the terms, the
 * lanes' come from a table, and the rows' are butterflies between whole rows: plain loops that a compiler vectorises.
 */
#pragma once

#include "cpu.h"

#define LANES 16
#define BLOCK_BITS 14
#define BLOCK (1 << BLOCK_BITS)
#define STRETCH 256 /* scores that are tested against the floor at once */
#define WALSH_SCRATCH (BLOCK * sizeof(int32_t) + 64)

typedef struct {
    const uint64_t *signatures;
    const int32_t *weights;
    size_t count;
    size_t used; /* counters in a block: fewer than BLOCK if the signatures are shorter than BLOCK_BITS */
} terms;

/* The counters that score `floor` or more, in rising order. With `only_peak`, just the first of the best. */
typedef struct {
    int32_t floor;
    int only_peak;
    int32_t *scores;
    uint64_t *counters;
    size_t count, room;
} listing;

#define SCORE int16_t
#define NAMED(name) name##_narrow
#include "walsh_block.h"

#define SCORE int32_t
#define NAMED(name) name##_wide
#include "walsh_block.h"

/* 16-bit scores fill a vector twice over, and serve while no sum can overflow them. */
INLINE uint64_t list_plain(terms of, uint64_t first, uint64_t stop, listing *out, void *scores) {
    int64_t total = 0;
    for (size_t t = 0; t < of.count; t++) total += of.weights[t] < 0 ? -of.weights[t] : of.weights[t];
    return total <= INT16_MAX ? list_narrow(of, first, stop, out, scores) : list_wide(of, first, stop, out, scores);
}

TARGET_AVX2 static uint64_t list_avx2(terms of, uint64_t first, uint64_t stop, listing *out, void *scores) {
    return list_plain(of, first, stop, out, scores);
}

/* Lists blocks `first` to `stop` - 1, while there is room for a whole one. Returns the first block that is not done. */
static uint64_t list_scores(int isa, terms of, uint64_t first, uint64_t stop, listing *out, char *scratch) {
    void *scores = scratch + -(uintptr_t)scratch % 64;
    return isa == AVX2 ? list_avx2(of, first, stop, out, scores) : list_plain(of, first, stop, out, scores);
}
