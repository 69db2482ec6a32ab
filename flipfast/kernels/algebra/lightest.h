/* The lightest of a few solutions, for each of many boards. */
#pragma once

#include "cpu.h"

/* A board's solutions are start ^ goal ^ any sum of the basis, for each goal that sets no impossible bit. */
typedef struct {
    const uint64_t *impossible_bits, *goals, *basis;
    const uint64_t *quiet; /* for vectors of one word: every sum of the basis, in tie-break order */
    size_t words, goal_count, nullity;
    size_t width; /* of the presses that are written, in bytes */
} cosets;

/* What is not wanted is NULL. An impossible board gets distance -1, no presses and no ways. */
typedef struct {
    int32_t *distances;
    uint8_t *presses;
    int64_t *ways;
    uint8_t *hints;
} answers;

#define NONE 0xff /* heavier than any word */

INLINE void store_word(uint8_t *grids, size_t n, size_t width, uint64_t word) {
    if (width == 2) memcpy(grids + 2 * n, &word, 2);
    else memcpy(grids + 8 * n, &word, 8);
}

INLINE void count_ties(cosets of, uint64_t board, uint32_t best, size_t n, answers out) {
    uint64_t hints = 0;
    int64_t ways = 0;
    for (size_t g = 0; g < of.goal_count; g++) {
        uint64_t start = board ^ of.goals[g], solvable = !(start & *of.impossible_bits);
        if (of.nullity > 3 && !solvable) continue;
        for (size_t i = 0; i < (size_t)1 << of.nullity; i++) {
            uint64_t optimal = solvable & (count_bits(start ^ of.quiet[i]) == best);
            hints |= (start ^ of.quiet[i]) & -optimal;
            ways += (int64_t)optimal;
        }
    }
    out.ways[n] = ways;
    store_word(out.hints, n, of.width, hints);
}

/* No branch depends on the board unless it saves real work: whether a random board is solvable is a coin toss. */
INLINE void lightest_words(cosets of, const uint64_t *__restrict starts, size_t count, answers out, int with_presses) {
    for (size_t n = 0; n < count; n++) {
        uint32_t best = NONE;
        uint64_t winner = 0;
        for (size_t g = 0; g < of.goal_count; g++) {
            uint64_t start = starts[n] ^ of.goals[g];
            if (of.nullity > 3 && start & *of.impossible_bits) continue;
            uint32_t least = UINT32_MAX; /* with presses, the weight stands above the index, so the first one wins */
            for (size_t i = 0; i < (size_t)1 << of.nullity; i++) {
                uint32_t weight = count_bits(start ^ of.quiet[i]);
                uint32_t key = with_presses ? weight << 24 | (uint32_t)i : weight;
                least = key < least ? key : least;
            }
            uint32_t is_impossible = (start & *of.impossible_bits) != 0;
            uint32_t weight = (with_presses ? least >> 24 : least) | (NONE & -is_impossible);
            if (with_presses) { /* of two equally light grids, the one without the first cell they differ in wins */
                uint64_t found = start ^ of.quiet[least & 0xffffff], differ = found ^ winner;
                winner = (weight < best) | ((weight == best) & ((differ & -differ & winner) != 0)) ? found : winner;
            }
            best = weight < best ? weight : best;
        }
        out.distances[n] = (int8_t)best;
        if (with_presses) store_word(out.presses, n, of.width, winner);
        if (with_presses && out.ways) count_ties(of, starts[n], best, n, out);
    }
}

/* Whether `one` comes before an equally light `other` in the tie-break. */
INLINE int comes_first(const uint64_t *one, const uint64_t *other, size_t words) {
    for (size_t w = 0; w < words; w++) {
        uint64_t differ = one[w] ^ other[w];
        if (differ) return (differ & -differ & other[w]) != 0;
    }
    return 0;
}

/* Vectors of any length, in Gray-code order: each solution is the last one XOR one vector of the basis.
 * `scratch` has room for three vectors. */
INLINE void lightest_wide(cosets of, size_t words, const uint64_t *starts, size_t count, answers out,
                          uint64_t *__restrict scratch) {
    uint64_t *solution = scratch, *winner = scratch + words, *hints = scratch + 2 * words;
    for (size_t n = 0; n < count; n++, starts += words) {
        uint32_t best = UINT32_MAX;
        int64_t ways = 0;
        for (size_t w = 0; w < words; w++) winner[w] = hints[w] = 0;
        for (size_t g = 0; g < of.goal_count; g++) {
            uint64_t impossible_bits = 0;
            uint32_t weight = 0;
            for (size_t w = 0; w < words; w++) {
                solution[w] = starts[w] ^ of.goals[g * words + w];
                impossible_bits |= solution[w] & of.impossible_bits[w];
                weight += count_bits(solution[w]);
            }
            for (uint64_t step = 1; !impossible_bits; step++) {
                if (weight <= best) {
                    int is_lighter = weight < best, wins = is_lighter || comes_first(solution, winner, words);
                    for (size_t w = 0; w < words; w++) {
                        hints[w] = is_lighter ? solution[w] : hints[w] | solution[w];
                        winner[w] = wins ? solution[w] : winner[w];
                    }
                    ways = is_lighter ? 1 : ways + 1;
                    best = weight;
                }
                if (step >> of.nullity) break;
                const uint64_t *quiet = of.basis + lowest_bit(step) * words;
                weight = 0;
                for (size_t w = 0; w < words; w++) weight += count_bits(solution[w] ^= quiet[w]);
            }
        }
        out.distances[n] = (int32_t)best;
        if (out.presses) memcpy(out.presses + n * of.width, winner, of.width);
        if (out.ways) memcpy(out.hints + n * of.width, hints, of.width);
        if (out.ways) out.ways[n] = ways;
    }
}

/* Constant arguments let the compiler drop the tie-break, or unroll the words. */
INLINE void lightest_plain(cosets of, const uint64_t *starts, size_t count, answers out, uint64_t *scratch) {
    if (of.words == 1 && out.presses) lightest_words(of, starts, count, out, 1);
    else if (of.words == 1) lightest_words(of, starts, count, out, 0);
    else if (of.words == 2) lightest_wide(of, 2, starts, count, out, scratch);
    else lightest_wide(of, of.words, starts, count, out, scratch);
}

#ifdef HAVE_AVX2
#include "lightest_avx2.h"
#else
#define distances_avx2(...) 0
#endif

/* Vectors serve the commonest games: one word, one goal, and one solution or (as on 5x5) four. */
TARGET_AVX2 static void lightest_avx2(cosets of, const uint64_t *starts, size_t count, answers out, uint64_t *scratch) {
    size_t done = 0;
    if (!out.presses && of.words == 1 && of.goal_count == 1) {
        if (of.nullity == 0) done = distances_avx2(of, 1, starts, count, out.distances);
        if (of.nullity == 2) done = distances_avx2(of, 4, starts, count, out.distances);
    }
    out.distances += done;
    lightest_plain(of, starts + done, count - done, out, scratch);
}

static void find_lightest(int isa, cosets of, const uint64_t *starts, size_t count, answers out, uint64_t *scratch) {
    if (isa == AVX2) lightest_avx2(of, starts, count, out, scratch);
    else lightest_plain(of, starts, count, out, scratch);
}
