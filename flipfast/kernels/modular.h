/* The lightest solution modulo K, for each of many boards. A vector has a byte for each entry, in whole blocks:
 * plain loops of a constant length, which a compiler turns into one or two vector instructions. */
#ifndef FLIPFAST_MODULAR_H
#define FLIPFAST_MODULAR_H

#include <stdlib.h>

#include "lightest.h"

#define LANE_BLOCK 32
#define SUMMED 27 /* so many entries below 10 can be added to one before a byte overflows */
#define MAX_QUIET 32

/* modular.py says what these mean. */
typedef struct {
    const uint8_t *table, *goals, *divisors, *check_rows, *quiet, *orders;
    size_t states, cells, buttons, width, goal_count, check_count, quiet_count;
} residues;

/* If `every` is not NULL, it gets each solution of exactly this weight. */
typedef struct {
    uint8_t *every;
    int32_t weight;
} wanted_list;

/* Below `amount`, the difference wraps round and loses. */
INLINE uint8_t take_if_there(uint8_t value, uint8_t amount) {
    uint8_t less = (uint8_t)(value - amount);
    return less < value ? less : value;
}

/* Adds a vector to another, modulo K, and returns the sum of the result's entries. */
INLINE int32_t add_vector(uint8_t *__restrict to, const uint8_t *__restrict added, size_t width, uint8_t states) {
    uint32_t weight = 0;
    for (size_t start = 0; start < width; start += LANE_BLOCK) {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1 /* unrolled first, it would not be vectorised */
#endif
        for (size_t i = 0; i < LANE_BLOCK; i++) {
            uint8_t sum = take_if_there((uint8_t)(to[start + i] + added[start + i]), states);
            to[start + i] = sum;
            weight += (uint32_t)abs(sum - 0); /* in this form it is the processor's sum of byte differences */
        }
    }
    return (int32_t)weight;
}

/* The sum of the cells' entries in the table, modulo K. */
INLINE void look_up_cells(residues of, size_t width, const uint8_t *board, uint8_t *__restrict sum) {
    for (size_t start = 0; start < width; start += LANE_BLOCK) {
        uint8_t block[LANE_BLOCK] = {0};
        for (size_t first = 0; first < of.cells; first += SUMMED) {
            size_t stop = first + SUMMED < of.cells ? first + SUMMED : of.cells;
            for (size_t cell = first; cell < stop; cell++) {
                /* Another thread may change a caller's array after it is checked, so the table has 16 entries a cell. */
                const uint8_t *entry = of.table + (cell * 16 + board[cell] % 16) * width + start;
                for (size_t i = 0; i < LANE_BLOCK; i++) block[i] += entry[i];
            }
            for (int shift = 6; shift >= 0; shift--) /* long division, a bit of the quotient at a time */
                if (of.states << shift <= 0xff)
                    for (size_t i = 0; i < LANE_BLOCK; i++) block[i] = take_if_there(block[i], (uint8_t)(of.states << shift));
        }
        memcpy(sum + start, block, LANE_BLOCK);
    }
}

/* Returns whether that can be done. */
INLINE int clear_checks(residues of, size_t width, uint8_t *vector) {
    for (size_t check = 0; check < of.check_count; check++) {
        const uint8_t *entry = vector + of.buttons + check;
        if (*entry && (of.divisors[check] == of.states || *entry % of.divisors[check])) return 0;
        while (*entry) add_vector(vector, of.check_rows + check * width, width, (uint8_t)of.states);
    }
    return 1;
}

/* `scratch` has room for two vectors. */
INLINE void solve_board(residues of, size_t width, const uint8_t *board, const uint8_t *offset, size_t n, answers out,
                        wanted_list *list, uint8_t *scratch) {
    uint8_t *start = scratch, *solution = scratch + width, states = (uint8_t)of.states;
    uint8_t *winner = out.presses ? out.presses + n * of.buttons : NULL;
    uint8_t *hints = out.ways ? out.hints + n * of.buttons : NULL;
    int32_t best = INT32_MAX;
    int64_t ways = 0;
    if (winner) memset(winner, 0, of.buttons);
    if (hints) memset(hints, 0, of.buttons);
    look_up_cells(of, width, board, start);
    for (size_t g = 0; g < of.goal_count; g++) {
        memcpy(solution, start, width);
        add_vector(solution, of.goals + g * width, width, states);
        if (!clear_checks(of, width, solution)) continue;
        /* An odometer, in which only the wheel that moves on is added: the wheels before it run through all their
         * sums from wherever they stand. */
        uint8_t wheels[MAX_QUIET + 1] = {0};
        for (const uint8_t *added = offset;;) {
            int32_t weight = add_vector(solution, added, width, states);
            if (winner && weight <= best) {
                if (weight < best || memcmp(solution, winner, of.buttons) < 0) memcpy(winner, solution, of.buttons);
                for (size_t i = 0; hints && i < of.buttons; i++) hints[i] = (hints[i] & (weight == best)) | !!solution[i];
                ways = weight < best ? 1 : ways + 1;
                if (list->every && weight == list->weight) memcpy(list->every + (ways - 1) * of.buttons, solution, of.buttons);
            }
            best = weight < best ? weight : best;
            size_t wheel = 0;
            while (wheel < of.quiet_count && ++wheels[wheel] == of.orders[wheel]) wheels[wheel++] = 0;
            if (wheel == of.quiet_count) break;
            added = of.quiet + wheel * width;
        }
    }
    out.distances[n] = best == INT32_MAX ? -1 : best;
    if (out.ways) out.ways[n] = ways;
}

INLINE void solve_boards(residues of, const uint8_t *boards, size_t count, const uint8_t *offset, answers out,
                         wanted_list list, uint8_t *scratch) {
    for (size_t n = 0; n < count; n++) {
        if (of.width == LANE_BLOCK) solve_board(of, LANE_BLOCK, boards + n * of.cells, offset, n, out, &list, scratch);
        else solve_board(of, of.width, boards + n * of.cells, offset, n, out, &list, scratch);
    }
}

TARGET_AVX2 static void solve_boards_avx2(residues of, const uint8_t *boards, size_t count, const uint8_t *offset,
                                          answers out, wanted_list list, uint8_t *scratch) {
    solve_boards(of, boards, count, offset, out, list, scratch);
}

static void solve_modulo(int isa, residues of, const uint8_t *boards, size_t count, const uint8_t *offset, answers out,
                         wanted_list list, uint8_t *scratch) {
    if (isa == AVX2) solve_boards_avx2(of, boards, count, offset, out, list, scratch);
    else solve_boards(of, boards, count, offset, out, list, scratch);
}

#endif
