/* The lightest of the first 2^BITS solutions of a 39x39 board, in Gray-code order: one XOR and one count each.
 * Standard input holds a solution and then the 32 quiet grids, each as 24 words. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 24, NULLITY = 32 };

int main(int argc, char **argv) {
    static uint64_t quiet[NULLITY][WORDS];
    uint64_t grid[WORDS];
    if (argc < 2 || !fread(grid, sizeof grid, 1, stdin) || !fread(quiet, sizeof quiet, 1, stdin)) return 2;
    int best = 64 * WORDS;
    for (uint64_t step = 1, steps = 1ull << atoi(argv[1]); step <= steps; step++) {
        const uint64_t *change = quiet[__builtin_ctzll(step) % NULLITY];
        int weight = 0;
#pragma GCC unroll 24
        for (int i = 0; i < WORDS; i++) weight += __builtin_popcountll(grid[i] ^= change[i]);
        best = weight < best ? weight : best;
    }
    return printf("%d\n", best) < 0;
}
