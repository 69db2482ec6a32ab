/* The lightest solution modulo K, for each of many boards. A vector has a byte for each entry, in whole blocks. */
#pragma once

#include "lanes.h"
#include "lightest.h"

#define SUMMED 27 /* so many entries below 10 can be added to one before a byte overflows */
#define MAX_QUIET 32
#define SIFTED 512 /* boards that are tested at a time; those that pass are still in the cache when they are solved */
#define TESTS 4 /* as many totals as lanes.h keeps side by side */

/* modular.py says what these mean. */
typedef struct {
    const uint8_t *table, *goals, *divisors, *check_rows, *quiet, *orders;
    size_t states, cells, buttons, width, goal_count, check_count, quiet_count;
    /* The first four checks, if they have no row, test a board on their own. For each block of cells, `tests` has a
     * block of weights for each check; `goal_tests` has what each goal adds to the four. A missing check is all 0. */
    const uint8_t *tests;
    const uint32_t *goal_tests;
} residues;

/* If `every` is not NULL, it gets each solution of exactly this weight. */
typedef struct {
    uint8_t *every;
    int32_t weight;
} wanted_list;

/* One board's best so far. What is not wanted is NULL. */
typedef struct {
    int32_t weight;
    int64_t ways;
    uint8_t *presses, *hints;
    wanted_list list;
} lightest;

INLINE lightest no_solution(answers out, size_t n, size_t buttons, wanted_list list) {
    lightest best = {INT32_MAX, 0, NULL, NULL, list};
    if (out.presses) best.presses = out.presses + n * buttons;
    if (out.ways) best.hints = out.hints + n * buttons;
    return best;
}

/* For a solution that is at least as light as the best. */
static void keep_solution(lightest *best, const uint8_t *solution, int32_t weight, size_t buttons) {
    int is_tied = weight == best->weight;
    if (!is_tied || memcmp(solution, best->presses, buttons) < 0) memcpy(best->presses, solution, buttons);
    for (size_t i = 0; best->hints && i < buttons; i++) best->hints[i] = (best->hints[i] & is_tied) | !!solution[i];
    best->ways = is_tied ? best->ways + 1 : 1;
    if (best->list.every && weight == best->list.weight)
        memcpy(best->list.every + (best->ways - 1) * buttons, solution, buttons);
}

#define TARGET
#define NAMED(name) name##_plain
#include "modular_loop.h"

#ifdef HAVE_AVX2
#define TARGET TARGET_AVX2
#define NAMED(name) name##_avx2
#include "modular_loop.h"
#else
#define solve_boards_avx2 solve_boards_plain
#endif

static void solve_modulo(int isa, residues of, const uint8_t *boards, size_t count, const uint8_t *offset, answers out,
                         wanted_list list, uint8_t *scratch) {
    for (size_t n = 0; n < count; n++) out.distances[n] = -1;
    if (out.presses) memset(out.presses, 0, count * of.buttons);
    if (out.ways) memset(out.ways, 0, count * sizeof *out.ways);
    if (out.ways) memset(out.hints, 0, count * of.buttons);
    if (isa == AVX2) solve_boards_avx2(of, boards, count, offset, out, list, scratch);
    else solve_boards_plain(of, boards, count, offset, out, list, scratch);
}
