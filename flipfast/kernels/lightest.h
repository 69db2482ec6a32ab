/* The lightest of a few solutions, for each of many boards of up to 64 cells. */
#ifndef FLIPFAST_LIGHTEST_H
#define FLIPFAST_LIGHTEST_H

#include "cpu.h"

/* A board's solutions are start ^ goal ^ quiet[i], for each goal that leaves no bit of `unmet` set. */
typedef struct {
    uint64_t unmet;
    const uint64_t *goals, *quiet; /* `quiet` is in tie-break order */
    size_t goal_count, quiet_count;
} cosets;

/* No branch depends on the board unless it saves real work: whether a random board is solvable is a coin toss. */
INLINE void lightest_loop(cosets of, const uint64_t *__restrict starts, size_t count,
                          int8_t *__restrict distances, uint64_t *__restrict presses) {
    for (size_t n = 0; n < count; n++) {
        uint32_t best = 0xff;
        uint64_t winner = 0;
        for (size_t g = 0; g < of.goal_count; g++) {
            uint64_t start = starts[n] ^ of.goals[g];
            if (of.quiet_count > 8 && start & of.unmet) continue;
            uint32_t least = UINT32_MAX;
            for (size_t i = 0; i < of.quiet_count; i++) {
                uint32_t weight = count_bits(start ^ of.quiet[i]), key = presses ? weight << 24 | (uint32_t)i : weight;
                least = key < least ? key : least;
            }
            uint32_t weight = (presses ? least >> 24 : least) | (0xff & -(uint32_t)((start & of.unmet) != 0));
            if (presses) { /* of two equally light grids, the one without the first cell they differ in wins */
                uint64_t found = start ^ of.quiet[least & 0xffffff], differ = found ^ winner;
                winner = (weight < best) | ((weight == best) & ((differ & -differ & winner) != 0)) ? found : winner;
            }
            best = weight < best ? weight : best;
        }
        distances[n] = (int8_t)best;
        if (presses) presses[n] = winner;
    }
}

INLINE void lightest_plain(cosets of, const uint64_t *starts, size_t count, int8_t *distances, uint64_t *presses) {
    if (presses) lightest_loop(of, starts, count, distances, presses);
    else lightest_loop(of, starts, count, distances, NULL); /* compiled without the tie-break */
}

#ifdef HAVE_AVX2
#include "lightest_avx2.h"
#else
#define distances_avx2(...) 0
#endif

/* Vectors serve the commonest games: one goal, and one solution or (as on 5x5) four. */
TARGET_AVX2 static void lightest_avx2(cosets of, const uint64_t *starts, size_t count, int8_t *distances,
                                      uint64_t *presses) {
    size_t done = 0;
    if (!presses && of.goal_count == 1 && of.quiet_count == 1) done = distances_avx2(of, 1, starts, count, distances);
    if (!presses && of.goal_count == 1 && of.quiet_count == 4) done = distances_avx2(of, 4, starts, count, distances);
    lightest_plain(of, starts + done, count - done, distances + done, presses);
}

/* An impossible board gets distance -1 and no presses. `presses` may be NULL. */
static void find_lightest(int isa, cosets of, const uint64_t *starts, size_t count, int8_t *distances,
                          uint64_t *presses) {
    if (isa == AVX2) lightest_avx2(of, starts, count, distances, presses);
    else lightest_plain(of, starts, count, distances, presses);
}

#endif
